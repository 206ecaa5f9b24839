import { planRepair, REPAIR_METHODS, type RepairPlan } from "@topo/audit";
import { choiceOption, numberOption, usageError } from "../arguments";
import { defineCommand, jsonOption } from "../command";
import { replaceFile } from "../files";
import { refuseOverlap } from "../outputs";
import { listingOptions, openListings } from "../sources/listing";
import { planSummary, planView, reassignmentText, scriptText } from "../views/repair";

function fileText({ commands, reassignment }: RepairPlan): string | undefined {
  return commands ? scriptText(commands) : reassignment && reassignmentText(reassignment);
}

export const command = defineCommand({
  usage: "LISTING…",
  operands: { min: 1, max: Infinity },
  description: [
    "Plan the fewest replica moves that restore the policy. Nothing in the cluster is changed.",
    "For HDFS it prints the moves and the commands that have the NameNode re-replicate the files;",
    "for Kafka, the JSON that kafka-reassign-partitions takes. LISTING is as for `topo audit`.",
    "Exit status 1: some fault would remain after the plan.",
  ].join("\n"),
  options: {
    out: { value: "FILE", help: "Write the shell script (HDFS) or the reassignment (Kafka) here" },
    limit: { value: "N", help: "Plan at most this many moves. Default 1000000" },
    method: { value: "NAME", help: "replicate (fsck -replicate, Hadoop 3.3 on) or setrep" },
    ...jsonOption,
    ...listingOptions,
  },
  examples: [
    "topo repair fsck.txt --report report.txt --out repair.sh",
    "topo repair topics.txt --brokers brokers.txt > reassignment.json",
  ],
  async run(context, values, files) {
    const { out, table, report, brokers } = values;
    if (out === "-") throw usageError("Give --out a file. Without it, the plan is printed.");
    refuseOverlap(context, [...files, table, report, brokers], [out]);
    const options = {
      limit: numberOption("limit", values.limit, { min: 1, max: 2_000_000 }),
      method: choiceOption("method", values.method, REPAIR_METHODS),
    };
    const input = await openListings(context, values, files, { rereads: true });
    const plan = await planRepair(input.open, { ...input.options, ...options });
    const text = fileText(plan);
    // With nothing to move the file is emptied, so that an older plan cannot be run by mistake.
    if (out !== undefined) await replaceFile(context, out, text ?? "");
    for (const { message } of plan.warnings) context.warn(message);
    if (values.json) await context.printJson(plan);
    else if (out !== undefined) await context.print(planSummary(plan));
    else if (plan.system === "hdfs") await context.print(planView(plan));
    else {
      await context.write(text ?? "");
      for (const line of planSummary(plan)) context.note(line);
    }
    return plan.complete ? 0 : 1;
  },
});
