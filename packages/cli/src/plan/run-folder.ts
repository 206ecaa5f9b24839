import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { readThrottleRecord, type ThrottleRecord } from "@topo/connect";
import type { Context } from "../context";
import { fileSize, readBytes, replaceFile } from "../files";
import { EARLIER, STARTED, THROTTLES } from "./folder";
import { withLock } from "./lock";

type PlanReader<Plan> = (
  read: (name: string) => Promise<Uint8Array | undefined>,
  options: { folder: string },
) => Promise<Plan>;

/** A plan that was set aside shares its lock and its throttles with the one that replaced it. */
function homeOf(context: Context, folder: string): string {
  const isEarlier = new RegExp(`^${EARLIER}\\w{6}$`).test(basename(context.path(folder)));
  return isEarlier ? join(folder, "..") : folder;
}

async function readIfThere(context: Context, file: string) {
  return fileSize(context, file) === undefined ? undefined : readBytes(context, file);
}

/** Reads a plan's folder, and lets `work` run it as the only topo there. */
export async function withFolderToRun<Plan, Result>(
  context: Context,
  folder: string,
  readPlan: PlanReader<Plan>,
  work: (plan: Plan) => Promise<Result>,
): Promise<Result> {
  const open = () => readPlan((name) => readIfThere(context, join(folder, name)), { folder });
  // Read first too, so that a folder with no plan is told apart from one that cannot be written.
  await open();
  return withLock(context.path(homeOf(context, folder)), async () => work(await open()));
}

export const markStarted = (context: Context, folder: string) =>
  replaceFile(context, join(folder, STARTED), "");

/** The throttles that an earlier run has yet to restore, and how this one keeps its own. */
export async function throttlesIn(context: Context, folder: string) {
  const file = join(homeOf(context, folder), THROTTLES);
  const saved = await readIfThere(context, file);
  return {
    record: saved && readThrottleRecord(`${Buffer.from(saved)}`, { file }),
    async save(record: ThrottleRecord) {
      await markStarted(context, folder);
      if (record.settings.length === 0) await rm(context.path(file), { force: true });
      else await replaceFile(context, file, `${JSON.stringify(record, null, 2)}\n`);
    },
  };
}
