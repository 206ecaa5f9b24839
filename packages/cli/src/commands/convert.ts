import { TopoError } from "@topo/core";
import { WRITE_FORMATS, writeInventory } from "@topo/inventory";
import { choiceOption, usageError } from "../arguments";
import { defineCommand } from "../command";
import { refuseOverlap, writeOutput } from "../outputs";
import { clusterOptions } from "../sources/cluster";
import { inputFiles } from "../sources/input-files";
import { loadSourceInventory, sourceOptions } from "../sources/source";

export const command = defineCommand({
  usage: "--to FORMAT",
  operands: { min: 0, max: 0 },
  description:
    "Writes the same hosts in another format, and warns about anything that format cannot hold.",
  options: {
    to: { value: "FORMAT", help: `One of ${WRITE_FORMATS.join(", ")}` },
    out: { value: "FILE", help: "Write to this file, replacing it atomically" },
    labels: { value: "A,B", help: "With --to kubernetes, the label of each level, widest first" },
    ...sourceOptions,
    ...clusterOptions,
    hosts: { value: "FILE", help: "The hosts to write, as in a workers file; a script needs it" },
  },
  examples: [
    "topo convert --table inventory.csv --to hadoop-table --out topology.table",
    "topo convert --table topology.data --to slurm",
    "kubectl get nodes -o json | topo convert --table - --to table",
    "topo convert --script ./topology.sh --hosts workers --to csv",
  ],
  async run(context, values) {
    const format = choiceOption("to", values.to, WRITE_FORMATS);
    if (!format) throw usageError(`Name the format with --to: ${WRITE_FORMATS.join(", ")}.`);
    if (values.labels !== undefined && format !== "kubernetes") {
      throw usageError(`--labels is for --to kubernetes, and has no effect on ${format}.`);
    }
    refuseOverlap(context, await inputFiles(context, values), [values.out]);
    const inventory = await loadSourceInventory(context, values, values.hosts);
    // An export that failed leaves an empty file, which must not replace a good one.
    if (inventory.hosts.length + inventory.networks.length === 0) {
      const message = "There are no hosts to convert. Check the export.";
      throw new TopoError("empty-table", message, { file: inventory.file });
    }
    const labels = values.labels?.split(",").map((label) => label.trim());
    const { text, losses } = await writeInventory(inventory, format, { labels });
    for (const loss of losses) context.warn(loss);
    await writeOutput(context, values.out, text);
    return 0;
  },
});
