import { mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { PlanFile } from "@topo/audit";
import { TopoError } from "@topo/core";
import type { Context } from "../context";
import { replaceFile } from "../files";

/** Names the files of the plan in a folder, so that the next plan removes those and no others. */
const CONTENTS = "plan-files.txt";
/** What a Kafka plan's script writes: the first before it changes anything. */
const MARKS = ["started", "throttled"];

/** Puts a plan in a folder in place of any earlier one, whose files could be run by mistake. */
export async function writePlanFolder(
  context: Context,
  folder: string,
  files: readonly PlanFile[],
): Promise<void> {
  const names = files.map(({ name }) => name);
  await clear(context, folder, new Set(names)).catch((cause: Error) => {
    if (cause instanceof TopoError) throw cause;
    const message = `Cannot use it as the plan's folder: ${cause.message}`;
    throw new TopoError("cannot-write", message, { file: folder, cause });
  });
  if (files.length > 0) await replaceFile(context, join(folder, CONTENTS), `${names.join("\n")}\n`);
  for (const { name, text, executable } of files) {
    await replaceFile(context, join(folder, name), text, { mode: executable ? 0o755 : undefined });
  }
}

async function clear(context: Context, folder: string, wanted: ReadonlySet<string>): Promise<void> {
  const path = context.path(folder);
  await mkdir(path, { recursive: true });
  const present = new Set(await readdir(path));
  const listed = present.has(CONTENTS) ? await readFile(join(path, CONTENTS), "utf8") : undefined;
  // The script is last in a plan. It goes first and comes last, so it never meets half a plan.
  const own = listed === undefined ? [] : [...listed.split(/\r?\n/).reverse(), ...MARKS, CONTENTS];
  const earlier = own.filter((name) => present.delete(name));
  const stray = [...present].find(
    (name) => wanted.has(name) || /^(stage|rollback)-\d+\./.test(name),
  );
  if (stray !== undefined) {
    const message =
      "It could be taken for part of the plan. Move it, or give --out another folder.";
    throw new TopoError("file-exists", message, { file: join(folder, stray) });
  }
  if (!earlier.includes(MARKS[0]!)) {
    for (const name of earlier) await rm(join(path, name));
    return;
  }
  const kept = await mkdtemp(join(path, "earlier-"));
  for (const name of earlier) await rename(join(path, name), join(kept, name));
  const place = join(folder, basename(kept));
  context.note(
    `The plan that was here has been run. It is now in ${place}, for its rollback files.`,
  );
}
