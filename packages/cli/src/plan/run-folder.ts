import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { readPlanFolder } from "@topo/audit";
import { readThrottleRecord, type ThrottleRecord } from "@topo/connect";
import type { Context } from "../context";
import { fileSize, readBytes, replaceFile } from "../files";
import { EARLIER, STARTED, THROTTLES } from "./folder";
import { withLock } from "./lock";

/** Reads a plan's folder, and lets `work` run it as the only topo there. */
export async function withFolderToRun<Result>(
  context: Context,
  folder: string,
  work: (opened: Awaited<ReturnType<typeof open>>) => Promise<Result>,
): Promise<Result> {
  // A plan that was set aside shares its lock and its throttles with the one that replaced it.
  const isEarlier = new RegExp(`^${EARLIER}\\w{6}$`).test(basename(context.path(folder)));
  const home = isEarlier ? join(folder, "..") : folder;
  // Read first too, so that a folder with no plan is told apart from one that cannot be written.
  await open(context, folder, home);
  return withLock(context.path(home), async () => work(await open(context, folder, home)));
}

async function open(context: Context, folder: string, home: string) {
  const read = async (file: string) =>
    fileSize(context, file) === undefined ? undefined : Buffer.from(await readBytes(context, file));
  const file = join(home, THROTTLES);
  const saved = await read(file);
  return {
    plan: await readPlanFolder((name) => read(join(folder, name)), { folder }),
    record: saved && readThrottleRecord(`${saved}`, { file }),
    async save(record: ThrottleRecord) {
      await replaceFile(context, join(folder, STARTED), "");
      if (record.settings.length === 0) await rm(context.path(file), { force: true });
      else await replaceFile(context, file, `${JSON.stringify(record, null, 2)}\n`);
    },
  };
}
