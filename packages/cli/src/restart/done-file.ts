import { existsSync, statSync } from "node:fs";
import { decodeText, readHostList } from "@topo/inventory";
import { usageError } from "../arguments";
import type { Context } from "../context";
import { readBytes, replaceFile } from "../files";

const DAY = 86_400_000;
/** A restart may rest over a weekend. */
const LONGEST_REST = 3 * DAY;
const RESTARTED = /^[^#\n]+# \S+ restarted \d{4}-.*$/gm;
const FINISHED = /^# This restart was finished at (\S+)/m;

export type DoneFile = Awaited<ReturnType<typeof openDoneFile>>;

/** The file of `--done`, which serves one restart only. `--exec` starts it if there is none. */
export async function openDoneFile(
  context: Context,
  { done: file, exec }: { readonly done?: string; readonly exec?: string },
) {
  const stats = file && existsSync(context.path(file)) ? statSync(context.path(file)) : undefined;
  const isRead = file !== undefined && (stats !== undefined || exec === undefined);
  let text = isRead ? decodeText(await readBytes(context, file)).replace(/[^\n]$/, "$&\n") : "";
  const hosts = readHostList(text);
  const restarted = readHostList(text.match(RESTARTED)?.join("\n") ?? "");

  const finishedAt = FINISHED.exec(text)?.[1];
  const rest = stats?.isFile() && hosts.length > 0 ? Date.now() - stats.mtimeMs : 0;
  const anew = "For a new restart, delete it or name another file.";
  let staleness: string | undefined;
  if (finishedAt) staleness = `${file} is of a restart that was finished at ${finishedAt}. ${anew}`;
  else if (rest > LONGEST_REST)
    staleness = `${file} was last written ${Math.floor(rest / DAY)} days ago. ${anew} To go on with that one, touch it.`;
  if (staleness && exec !== undefined) throw usageError(staleness);
  if (staleness) context.warn(staleness);

  async function append(line: string): Promise<void> {
    text += line;
    if (file !== undefined) await replaceFile(context, file, text);
  }
  const now = () => new Date().toISOString().replace(/\.\d+/, "");
  return {
    hosts,
    /** The servers that topo itself noted. */
    restarted,
    /** A restart that topo left open may lack only its last check. Any other must have work to do. */
    refuseIfSpent(leavesNothing: boolean): void {
      if (leavesNothing && hosts.length > 0 && restarted.length === 0)
        throw usageError(`${file} names every running host, so none would be restarted. ${anew}`);
    },
    save: () => append(""),
    add: ({ servers, name }: { servers: readonly string[]; name: string }) =>
      append(`${servers.join(" ")} # ${name} restarted ${now()}\n`),
    finish: () => append(`# This restart was finished at ${now()}\n`),
  };
}
