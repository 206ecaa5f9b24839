import { join } from "node:path";
import { readHdfsPlanFolder } from "@topo/audit";
import {
  applyHdfsPlan,
  checkHdfsPlan,
  controlHdfs,
  type HostsFileAccess,
  hostCommand,
} from "@topo/connect";
import { durationOption, usageError } from "../arguments";
import type { ExitCode } from "../command";
import { confirm } from "../confirm";
import type { Context } from "../context";
import { fileSize, readBytes, replaceFile } from "../files";
import { STARTED } from "../plan/folder";
import { withLock } from "../plan/lock";
import { openNameNode } from "../sources/namenode";
import { decommissionViews, intent, lastWords } from "./views";

type HdfsApplyValues = Parameters<typeof openNameNode>[1] & {
  readonly "hosts-file"?: string;
  readonly exec?: string;
  readonly wait?: string;
  readonly yes?: boolean;
  readonly rollback?: boolean;
  readonly json?: boolean;
};

function hostsFileOf(context: Context, values: HdfsApplyValues): HostsFileAccess | undefined {
  const { "hosts-file": name, exec } = values;
  if (name === undefined) {
    if (exec !== undefined)
      throw usageError("--exec delivers the file of --hosts-file. Give both.");
    return undefined;
  }
  if (name === "-") throw usageError("--hosts-file is edited in place, so it cannot be -.");
  const { cwd, env } = context;
  const run = exec && hostCommand(exec, { cwd, env, onLine: (line) => context.note(line) });
  const file = context.path(name);
  return {
    name,
    read: () => readBytes(context, name),
    write: (text) => replaceFile(context, name, text),
    deliver: run
      ? (host, path, signal) => run(host, { TOPO_FILE: file, TOPO_TARGET: path || file }, signal)
      : undefined,
  };
}

/** `topo apply DIR --namenode …` */
export async function applyToHdfs(
  context: Context,
  values: HdfsApplyValues,
  folder: string,
): Promise<ExitCode> {
  const { rollback = false } = values;
  const wait = durationOption("wait", values.wait, { bare: "s" });
  const hostsFile = hostsFileOf(context, values);
  async function read(name: string) {
    const file = join(folder, name);
    return fileSize(context, file) === undefined ? undefined : readBytes(context, file);
  }
  const plan = await readHdfsPlanFolder(read, { folder });
  const control = controlHdfs((await openNameNode(context, values)).cluster, plan);
  const result = await withLock(context.path(folder), async () => {
    const options = { hostsFile, rollback, wait };
    const hosts = await checkHdfsPlan(control, plan, options);
    for (const line of intent(plan, hosts, options)) context.note(line);
    if (hostsFile) await confirm(context, "Go ahead?", values.yes);
    await replaceFile(context, join(folder, STARTED), "");
    const views = decommissionViews(context, hostsFile?.name);
    return applyHdfsPlan(control, plan, { ...options, ...views, signal: context.interruption() });
  });
  for (const { message } of result.warnings) context.warn(message);
  for (const { message } of result.obstacles) context.error(message);
  if (values.json) await context.printJson(result);
  else await context.print(lastWords(plan, result, rollback));
  return result.done ? 0 : 1;
}
