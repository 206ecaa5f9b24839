import { dirname, join } from "node:path";
import type { Inventory } from "@topo/inventory";
import { usageError } from "../arguments";
import { defineCommand, jsonOption } from "../command";
import { writeScriptFiles } from "../script/write-files";
import { dnsOptions } from "../sources/source";
import { readTable, tableOptions } from "../sources/table";
import { scriptInstructions, scriptSettings } from "../views/script";

export const scriptOptions = {
  ...tableOptions,
  out: { value: "FILE", help: "The script to write" },
  "include-file": {
    value: "FILE",
    help: "The dfs.hosts file to write (dfs.hosts beside the script)",
  },
  hosts: { value: "FILE", help: "The DataNodes that dfs.hosts admits (all hosts of the table)" },
  lookup: { help: "Look up now the addresses that the table lacks" },
  ...dnsOptions,
  watch: { help: "Keep running, and write both files again after each good edit of the table" },
  force: { help: "Replace a dfs.hosts file that topo did not write" },
  ...jsonOption,
} as const;

export const command = defineCommand({
  usage: "",
  operands: { min: 0, max: 0 },
  description:
    "Writes a topology script that needs only a POSIX shell, and the dfs.hosts file that keeps\nunlisted DataNodes off a false rack. A table with errors is refused and the old files stay.",
  options: scriptOptions,
  examples: [
    "topo script --table topology.data --out /etc/hadoop/conf/topology.sh",
    "topo script --table racks.csv --hosts workers --lookup --out topology.sh",
    "topo script --table topology.data --out topology.sh --watch",
  ],
  async run(context, values) {
    const { out: script } = values;
    if (script === undefined || script === "-") {
      throw usageError("Name the script's file with --out FILE; dfs.hosts is written beside it.");
    }
    const files = {
      script,
      includeFile: values["include-file"] ?? join(dirname(script), "dfs.hosts"),
    };
    const writeFirst = async (inventory: Inventory) => {
      const admitted = await writeScriptFiles(context, values, inventory, files);
      const settings = scriptSettings(context.path(script), context.path(files.includeFile));
      const report = { ...files, admitted, fallback: inventory.fallback, settings };
      await (values.json ? context.printJson(report) : context.print(scriptInstructions(report)));
    };
    if (values.watch) {
      const { watchTable } = await import("../script/watch");
      await watchTable(context, values, files, writeFirst);
    } else await writeFirst(await readTable(context, values));
    return 0;
  },
});
