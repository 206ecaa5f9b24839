import { planRepair, REPAIR_METHODS, repairFile, repairSummary, repairView } from "@topo/audit";
import { choiceOption, numberOption, usageError } from "../arguments";
import { defineCommand, jsonOption } from "../command";
import { withFlags } from "../flags";
import { refuseOverlap, writeOutput } from "../outputs";
import { inputFiles } from "../sources/input-files";
import { listingOptions, openListings } from "../sources/listing";

export const command = defineCommand({
  usage: "LISTING…",
  operands: { min: 0, max: Infinity },
  description: [
    "Plan the fewest replica moves that restore the placement policy. The cluster is not changed.",
    "For HDFS it prints the moves, and --out writes a script that has the NameNode make them.",
    "For Kafka it prints the JSON that kafka-reassign-partitions takes.",
    "LISTING is as for `topo audit`.",
    "Exit status 1: some fault would remain after the plan.",
  ].join("\n"),
  options: {
    out: { value: "FILE", help: "Write the shell script (HDFS) or the reassignment (Kafka) here" },
    limit: { value: "N", help: "Plan at most this many moves. Default 1000000" },
    method: { value: "NAME", help: "HDFS: replicate (the default from Hadoop 3.3 on) or setrep" },
    ...jsonOption,
    ...listingOptions,
  },
  examples: [
    "topo repair fsck.txt --report report.txt --out repair.sh",
    "topo repair topics.txt --brokers brokers.txt > reassignment.json",
  ],
  async run(context, values, files) {
    const { out } = values;
    if (out === "-" && values.json) throw usageError("Give --json or --out -, not both.");
    refuseOverlap(context, [...files, ...(await inputFiles(context, values))], [out]);
    const options = {
      limit: numberOption("limit", values.limit, { min: 1, max: 2_000_000 }),
      method: choiceOption("method", values.method, REPAIR_METHODS),
    };
    const opened = await openListings(context, values, files, { command: "repair", rereads: true });
    const plan = await planRepair(opened.input, { ...opened.options, ...options });
    for (const { message } of plan.warnings) context.warn(message);
    const moves = repairView(plan);
    const summary = repairSummary(plan).map(withFlags);
    const target = out ?? (values.json || moves ? undefined : "-");
    if (target !== undefined) {
      // With nothing to move the file is still replaced, so that an older plan cannot be run by mistake.
      const file = repairFile(plan);
      const mode = file?.executable ? 0o755 : undefined;
      await writeOutput(context, target, file?.pieces ?? file?.text ?? "", { mode });
    }
    if (values.json) await context.printJson(plan);
    else if (target === "-") for (const line of summary) context.note(line);
    else {
      if (target === undefined) await context.print(moves!);
      await context.print(summary);
    }
    return plan.complete ? 0 : 1;
  },
});
