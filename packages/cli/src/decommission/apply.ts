import { readHdfsPlanFolder } from "@topo/audit";
import {
  applyHdfsPlan,
  checkHdfsPlan,
  controlHdfs,
  type HostsFileAccess,
  hostCommand,
} from "@topo/connect";
import { durationOption, usageError } from "../arguments";
import { confirm } from "../confirm";
import type { Context } from "../context";
import { readBytes, replaceFile } from "../files";
import { markStarted, withFolderToRun } from "../plan/run-folder";
import { openNameNode } from "../sources/namenode";
import { decommissionViews, intent, lastWords } from "./views";

type HdfsApplyValues = Parameters<typeof openNameNode>[1] & {
  readonly "hosts-file"?: string;
  readonly exec?: string;
  readonly wait?: string;
  readonly yes?: boolean;
  readonly rollback?: boolean;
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
export function applyToHdfs(context: Context, values: HdfsApplyValues, folder: string) {
  const { rollback = false } = values;
  const wait = durationOption("wait", values.wait, { bare: "s" });
  const hostsFile = hostsFileOf(context, values);
  return withFolderToRun(context, folder, readHdfsPlanFolder, async (plan) => {
    const control = controlHdfs((await openNameNode(context, values)).cluster, plan);
    const options = { hostsFile, rollback, wait };
    const hosts = await checkHdfsPlan(control, plan, options);
    for (const line of intent(plan, hosts, options)) context.note(line);
    if (hostsFile) await confirm(context, "Go ahead?", values.yes);
    await markStarted(context, folder);
    const views = decommissionViews(context, hostsFile?.name);
    const signal = context.interruption();
    const result = await applyHdfsPlan(control, plan, { ...options, ...views, signal });
    return { result, lines: lastWords(plan, result, rollback) };
  });
}
