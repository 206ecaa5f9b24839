import { once } from "node:events";
import type { Inventory } from "@topo/inventory";
import { openTable } from "@topo/resolvers";
import { counted } from "topo-internal";
import { usageError } from "../arguments";
import type { Context } from "../context";
import { readOptionsOf } from "../sources/table";
import { type ScriptFiles, type ScriptValues, writeScriptFiles } from "./write-files";

const DAY_MS = 86_400_000;

/** Writes the files, and again after each good edit, until the run is stopped. */
export async function watchTable(
  context: Context,
  values: ScriptValues,
  files: ScriptFiles,
  writeFirst: (inventory: Inventory) => Promise<void>,
): Promise<void> {
  const { table: file } = values;
  if (file === undefined || file === "-" || values.hosts === "-") {
    throw usageError("--watch needs files it can read again: give --table FILE, and no -.");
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
      await first;
      const admitted = await writeScriptFiles(context, values, inventory, files);
      context.note(
        `Wrote ${files.script} and ${files.includeFile} (${counted(admitted, "address", "addresses")}). Now run: hdfs dfsadmin -refreshNodes`,
      );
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
