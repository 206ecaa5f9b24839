import { existsSync } from "node:fs";
import {
  type AuditReport,
  auditListings,
  compareWithBaseline,
  nagiosUnknown,
  passes,
  readBaseline,
} from "@topo/audit";
import { TopoError } from "@topo/core";
import { decodeText } from "@topo/inventory";
import { counted, duration } from "topo-internal";
import { asksForNagios, durationOption, hostsOption, usageError } from "../arguments";
import { defineCommand, jsonOption, type Values } from "../command";
import type { Context } from "../context";
import { fileLabel, readBytes } from "../files";
import { isFile, isSameFile, refuseOverlap, writeOutput } from "../outputs";
import { inputFiles } from "../sources/input-files";
import { listingOptions, openListings } from "../sources/listing";
import { splitOperands } from "../sources/operands";
import { AUDIT_FORMATS, formatAudit, formatFailure } from "../views/audit-formats";
import { formatOption } from "../views/format-option";

const options = {
  fail: {
    value: "PATH…",
    multiple: true,
    help: "Ask whether these hosts, racks or data centres can be stopped now",
  },
  "list-lost": { help: "List every block that would be lost with the hosts of --fail" },
  "ignore-single-replica": {
    help: "Let files with replication 1 stand in the way of no --fail, restart or baseline",
  },
  except: { value: "LIST", multiple: true, help: "Leave out these topics or paths; * is any text" },
  all: { help: "Show every domain and host; with prometheus, series for each host" },
  format: { value: "NAME", help: "text, json, prometheus, nagios or html" },
  ...jsonOption,
  out: { value: "FILE", help: "Write the report to this file, replacing it atomically" },
  baseline: { value: "FILE", help: "Compare with an earlier --json; exit 1 only if worse" },
  "max-age": { value: "DURATION", help: "Refuse a listing that is older than this, such as 26h" },
  cluster: { value: "NAME", help: "The cluster's name, for the metrics' label and the HTML title" },
  ...listingOptions,
} as const;

async function loadBaseline(context: Context, file: string) {
  return readBaseline(decodeText(await readBytes(context, file)), { file: fileLabel(file) });
}

function refuseOld({ listedAt }: AuditReport, maxAge: number): void {
  const age = Date.now() - Date.parse(listedAt!);
  if (age <= maxAge) return;
  const message = `The listing was made ${counted(Math.round(age / 3_600_000), "hour")} ago, at ${listedAt}, and --max-age is ${duration(maxAge / 1000)}. Check the job that records it.`;
  throw new TopoError("failed-listing", message);
}

async function audit(
  context: Context,
  values: Values<typeof options>,
  { files, names: fail }: ReturnType<typeof splitOperands>,
) {
  if (values["list-lost"] && !fail) throw usageError("--list-lost needs --fail PATH.");
  const maxAge = durationOption("max-age", values["max-age"], { bare: "h", max: "36500d" });
  const baseline =
    values.baseline === undefined ? undefined : await loadBaseline(context, values.baseline);
  const inputs = await openListings(context, values, files, { command: "audit" });
  const report = await auditListings(inputs.input, {
    ...inputs.options,
    fail,
    except: values.except && hostsOption(values.except),
    listLost: values["list-lost"],
    ignoreSingleReplica: values["ignore-single-replica"],
  });
  if (maxAge !== undefined) refuseOld(report, maxAge);
  return { report, comparison: baseline && compareWithBaseline(report, baseline) };
}

export const command = defineCommand({
  usage: "LISTING…",
  operands: { min: 0, max: Infinity },
  description: [
    "Show what is wrong with the placement of a real cluster's blocks, and what a failure would cost.",
    "LISTING is the output of `hdfs fsck / -files -blocks -racks` or `kafka-topics --describe`,",
    "plain or gzip; - is standard input. With --table, that table's racks replace the listing's.",
    "Exit status 1: the verdict is not HEALTHY, or --fail is not safe. With --baseline, only a",
    "change for the worse or an unsafe --fail gives 1. With --format nagios the statuses are 0 OK,",
    "1 WARNING, 2 CRITICAL and 3 UNKNOWN.",
  ].join("\n"),
  options,
  examples: [
    "hdfs fsck / -files -blocks -racks | topo audit -",
    "topo audit fsck.txt.gz --report report.txt --fail /dc1/rack1 dn7",
    "topo audit fsck.txt --table new-topology.data",
    "topo audit topics.txt --brokers brokers.txt",
    "topo audit fsck.txt --format prometheus --out topo.prom",
    "topo audit fsck.txt --baseline yesterday.json --format html --out audit.html",
  ],
  async run(context, values, operands) {
    const { out, all, cluster } = values;
    const format = formatOption(values, AUDIT_FORMATS);
    const split = splitOperands(context, operands, values.fail, values);
    // Tonight's JSON may take the place of the baseline, which the first night does not have.
    const isRolling = format === "json" && isSameFile(context, values.baseline, out);
    const baseline = isRolling && !existsSync(context.path(out!)) ? undefined : values.baseline;
    const { table, report, brokers, script } = values;
    const sideFiles = [table, report, brokers, script].filter(isFile);
    const inputs = [...split.files, ...(await inputFiles(context, values))];
    refuseOverlap(context, isRolling ? inputs : [...inputs, baseline], [out]);
    const found = await audit(context, { ...values, baseline }, split).catch(async (error) => {
      const system = values.namenode ? "hdfs" : values["bootstrap-server"] && "kafka";
      const text = formatFailure(format, error, { system, cluster });
      if (text && isFile(out)) await writeOutput(context, out, text);
      throw error;
    });
    const colors = isFile(out) ? undefined : context.colors;
    // A fault that entered the baseline would be accepted from the next night on.
    const keepsBaseline = isRolling && !passes(found.report, found.comparison);
    const shown = keepsBaseline ? "text" : format;
    const { lines, warnings, status } = formatAudit(shown, {
      ...found,
      all,
      cluster,
      sideFiles,
      colors,
    });
    for (const message of warnings) context.warn(message);
    if (isFile(out) && !keepsBaseline)
      await writeOutput(context, out, `${[...lines].join("\n")}\n`);
    else await context.print(lines);
    if (keepsBaseline) {
      context.note(`${out} was not written. To accept these faults, run once without --baseline.`);
    }
    return status;
  },
  async reportFailure(context, args, message) {
    if (!asksForNagios(args)) return undefined;
    const { line, status } = nagiosUnknown(message);
    await context.print([line]);
    return status;
  },
});
