import { existsSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { decodeText, readHostList } from "@topo/inventory";
import { usageError } from "../arguments";
import type { Context } from "../context";
import { readBytes, replaceFile } from "../files";
import { isRunning } from "../plan/lock";

const DAY = 86_400_000;
/** A restart may rest over a weekend. */
const LONGEST_REST = 3 * DAY;
const RESTARTED = /^[^#\n]+# \S+ restarted \d{4}-.*$/gm;
const BEGUN = /^# The command for (\S+) began as process (\d+) on (.*)\r?\n/gm;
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

  // A command outlives the topo that began it, and may yet stop its host during another batch.
  for (const [, host, pid, machine] of exec === undefined ? [] : text.matchAll(BEGUN)) {
    if (machine !== hostname() || !isRunning(Number(pid))) continue;
    throw usageError(
      `The command for ${host} is still running, as process ${pid}. Wait for it, or end it. If that is another process by now, delete its line from ${file}.`,
    );
  }

  let saved: Promise<void> = Promise.resolve();
  function append(line: string): Promise<void> {
    text += line;
    const save = async () => (file === undefined ? undefined : replaceFile(context, file, text));
    saved = saved.then(save, save);
    return saved;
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
    /** Drops the notes of commands that have ended, before their process ids are used again. */
    save() {
      text = text.replace(BEGUN, (line, _, pid) => (isRunning(Number(pid)) ? line : ""));
      return append("");
    },
    begin: (host: string, pid: number) =>
      append(`# The command for ${host} began as process ${pid} on ${hostname()}\n`),
    add: ({ servers, name }: { servers: readonly string[]; name: string }) =>
      append(`${servers.join(" ")} # ${name} restarted ${now()}\n`),
    finish: () => append(`# This restart was finished at ${now()}\n`),
  };
}
