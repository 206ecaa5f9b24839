import { once } from "node:events";
import type { Inventory } from "@topo/inventory";
import { openTable } from "@topo/resolvers";
import { usageError } from "../arguments";
import type { Context } from "../context";
import { isFile } from "../outputs";
import { readOptionsOf } from "../sources/table";
import { changeLines, type ScriptReport } from "../views/script";
import type { ScriptValues } from "./options";
import { type ScriptFiles, writeScriptFiles } from "./write-files";

const DAY_MS = 86_400_000;

/** Writes the files, and again after each good edit, until the run is stopped. */
export async function watchTable(
  context: Context,
  values: ScriptValues,
  files: ScriptFiles,
  writeFirst: (inventory: Inventory) => Promise<ScriptReport>,
): Promise<void> {
  const { table: file } = values;
  if (!isFile(file) || values.hosts === "-") {
    throw usageError("--watch needs files it can read again: give --table FILE, and no -.");
  }
  if (values.remove) {
    throw usageError(
      "--watch never removes a host. Run topo script --remove once, without --watch.",
    );
  }
  const table = await openTable(context.path(file), {
    ...readOptionsOf(values),
    file,
    onError: ({ message }) => context.error(`${message} The last good script stays.`),
  });
  // The table's own timer lets the process end.
  const keepAlive = setInterval(() => {}, DAY_MS);
  try {
    const first = writeFirst(table.inventory);
    table.onChange(async (inventory) => {
      // Half a table can look complete, so an edit never starts a dfs.hosts.
      const scriptAlone = (await first).includeFile === undefined;
      const report = await writeScriptFiles(context, values, inventory, { ...files, scriptAlone });
      for (const line of changeLines(report)) context.note(line);
    });
    await first;
    context.note(`Watching ${file}. Stop with Ctrl-C.`);
    const { signal = new AbortController().signal } = context;
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    clearInterval(keepAlive);
    table.close();
  }
}
