import { existsSync, statSync } from "node:fs";
import { auditListings } from "@topo/audit";
import { usageError } from "../arguments";
import { defineCommand, jsonOption } from "../command";
import type { Context } from "../context";
import { listingOptions, openListings } from "../sources/listing";
import { auditView } from "../views/audit";

/**
 * In `LISTING --fail /r1 /r2`, all but the first name arrive as operands. A mistyped listing is
 * taken for such a name, and then is an error because it matches no host.
 */
function splitOperands(context: Context, operands: readonly string[], fail?: readonly string[]) {
  if (!fail) return { files: operands, fail };
  const isListing = (operand: string) => {
    const path = context.path(operand);
    return operand === "-" || (existsSync(path) && !statSync(path).isDirectory());
  };
  const files = operands.some(isListing) ? operands.filter(isListing) : operands.slice(0, 1);
  const names = [...fail, ...operands.filter((operand) => !files.includes(operand))];
  // A rack's name may hold a comma, but hardly one that a slash follows.
  return { files, fail: names.flatMap((name) => name.split(name[0] === "/" ? /,(?=\/)/ : ",")) };
}

export const command = defineCommand({
  usage: "LISTING…",
  operands: { min: 1, max: Infinity },
  description: [
    "Show what is wrong with the placement of a real cluster's blocks, and what a failure would cost.",
    "LISTING is the output of `hdfs fsck / -files -blocks -racks` or `kafka-topics --describe`,",
    "plain or gzip; - is standard input. With --table, that table's racks replace the listing's.",
    "Exit status 1: a block is mis-replicated, under-replicated or missing, or --fail is not safe.",
  ].join("\n"),
  options: {
    fail: { value: "PATH…", multiple: true, help: "May these hosts and domains be stopped now?" },
    "list-lost": { help: "Name every block that --fail would take" },
    "ignore-single-replica": { help: "Plan restarts without the files that ask for one replica" },
    all: { help: "Show every domain, host and restart batch, not just one screen" },
    ...jsonOption,
    ...listingOptions,
  },
  examples: [
    "hdfs fsck / -files -blocks -racks | topo audit -",
    "topo audit fsck.txt.gz --report report.txt --fail /dc1/rack1 dn7",
    "topo audit fsck.txt --table new-topology.data",
    "topo audit topics.txt --brokers brokers.txt",
  ],
  async run(context, values, operands) {
    if (values["list-lost"] && !values.fail) throw usageError("--list-lost needs --fail PATH.");
    const { files, fail } = splitOperands(context, operands, values.fail);
    const { open, options } = await openListings(context, values, files);
    const report = await auditListings(open(), {
      ...options,
      fail,
      listLost: values["list-lost"],
      ignoreSingleReplica: values["ignore-single-replica"],
    });
    for (const { message } of report.warnings) context.warn(message);
    if (values.json) await context.printJson(report);
    else await context.print(auditView(report, context.colors, { all: values.all }));
    return report.ok ? 0 : 1;
  },
});
