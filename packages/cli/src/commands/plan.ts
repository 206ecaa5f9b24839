import { join } from "node:path";
import {
  BALANCES,
  HDFS_PLAN_FILE,
  PLAN_FILE,
  planChange,
  planFiles,
  planView,
  readLogDirs,
  readRates,
} from "@topo/audit";
import { counted, printable } from "topo-internal";
import { choiceOption, durationOption, hostsOption, numberOption, usageError } from "../arguments";
import { defineCommand, jsonOption } from "../command";
import { fileLabel, readBytes } from "../files";
import { withFlags } from "../flags";
import { byteOption, throttleOption } from "../plan/byte-option";
import { listingOptions, openListings } from "../sources/listing";
import { namesFile, splitOperands } from "../sources/operands";
import { columns } from "../views/columns";

const itemsOf = (texts: readonly string[] | undefined) =>
  texts?.flatMap((text) => text.split(",")).map((item) => item.trim());

const hostList = { value: "HOST|PATH…", multiple: true, gathers: true } as const;

/** How `topo apply` reaches the cluster, by the file that makes a folder a plan. */
const APPLY_FLAGS: Readonly<Record<string, string>> = {
  [PLAN_FILE]: "--bootstrap-server HOST:PORT",
  [HDFS_PLAN_FILE]: "--namenode URL --hosts-file FILE",
};

export const command = defineCommand({
  usage: "LISTING…",
  operands: { min: 0, max: Infinity },
  description: [
    "Plan a change with the fewest moves: add or drain hosts, rebalance, or change the replication",
    "factor. Nothing in the cluster is changed. LISTING is as for `topo audit`.",
    "For Kafka it prints the JSON that kafka-reassign-partitions takes, and a summary on standard",
    "error. By default it rebalances replicas and leaders, which fills new brokers.",
    "Brokers get equal shares, unless --table has a weight column or a live cluster tells their",
    "disks' sizes.",
    "For HDFS it says whether the other hosts can hold the data, or stand in for those in maintenance.",
    "Exit status 1: the change cannot be made in full.",
  ].join("\n"),
  options: {
    drain: {
      value: "HOST|PATH…",
      multiple: true,
      help: "Decommission: move everything off these hosts, broker ids or racks, or a disk, as 4:/data2",
    },
    maintain: { ...hostList, help: "HDFS: stop these hosts or racks for a while" },
    for: { value: "DURATION", help: "How long their maintenance lasts, such as 2h" },
    to: { ...hostList, help: "Kafka: put new replicas only on these brokers or racks" },
    demote: { ...hostList, help: "Kafka: take leadership off these brokers, and copy nothing" },
    replication: { value: "N", help: "Kafka: change the replication factor to this" },
    balance: {
      value: "LIST",
      multiple: true,
      help: "What to rebalance: any of replicas,leaders,bytes,disks,traffic. For HDFS, only bytes",
    },
    "log-dirs": { value: "FILE", help: "Kafka: partition sizes, from kafka-log-dirs --describe" },
    rates: {
      value: "FILE",
      help: "Kafka: write rates, as a CSV of topic,partition,bytes_per_second",
    },
    topics: {
      value: "LIST",
      multiple: true,
      help: "Kafka: change only these topics; * is any text",
    },
    except: { value: "LIST", multiple: true, help: "Kafka: leave these topics as they are" },
    capacity: {
      value: "SIZE",
      help: "Kafka: the most that a broker may hold. HDFS: the size of a host that only --table lists",
    },
    "batch-hosts": {
      value: "N",
      help: "HDFS: the most hosts to decommission in a stage. Default 100",
    },
    tolerance: {
      value: "PERCENT",
      help: "How far from its fair share a host may end. Default 1 for bytes and disks, 2 for traffic",
    },
    throttle: {
      value: "RATE",
      help: "Bytes a second that each host may copy. For Kafka, default 50MB, or none",
    },
    "batch-moves": {
      value: "N",
      help: "The most replicas to copy in one stage. For Kafka, default 10 for each broker",
    },
    "batch-size": { value: "SIZE", help: "The most to copy in one stage, such as 500GB" },
    out: { value: "DIR", help: "Write the stages to this folder, for topo apply" },
    ...jsonOption,
    ...listingOptions,
  },
  examples: [
    "topo plan topics.txt --brokers brokers.txt > reassignment.json",
    "topo plan --bootstrap-server k1:9092 --drain 3 --throttle 100MB --out drain-3",
    "topo plan topics.txt --brokers brokers.txt --drain 1 2 3 --to 7 8 9 --out migrate",
    "topo plan fsck.txt --report report.txt --drain /dc1/rack2 --out retire-rack2",
    "topo plan --namenode prod --maintain dn4 dn5 --for 2h --out patch",
  ],
  async run(context, values, operands) {
    const { out, rates, "log-dirs": logDirs } = values;
    // In `--to 7 8 LISTING`, the flag has gathered the listing too.
    const gathered = [values.to, values.demote, values.maintain].flatMap((words = []) =>
      words.slice(1),
    );
    const listings = gathered.filter((word) => namesFile(context, word));
    const hostsIn = (words?: string[]) =>
      words && hostsOption(words.filter((word) => !listings.includes(word)));
    const all = [...operands, ...listings];
    const { files, names: drain } = splitOperands(context, all, values.drain, values);
    if (out === "-" || out === "") {
      throw usageError("Give --out a folder. Without it, the plan is printed.");
    }
    const lasts = durationOption("for", values.for, { max: "365d" });
    const change = {
      drain,
      maintain: hostsIn(values.maintain),
      maintenanceSeconds: lasts && Math.ceil(lasts / 1000),
      to: hostsIn(values.to),
      demote: hostsIn(values.demote),
      tolerance: numberOption("tolerance", values.tolerance?.replace(/%$/, ""), {
        max: 100,
        whole: false,
      }),
      throttle: throttleOption(values.throttle),
      batchMoves: numberOption("batch-moves", values["batch-moves"], { min: 1 }),
      batchSize: byteOption("batch-size", values["batch-size"]),
      replication: numberOption("replication", values.replication, { min: 1, max: 32_767 }),
      balance: itemsOf(values.balance)?.map((item) => choiceOption("balance", item, BALANCES)!),
      topics: itemsOf(values.topics),
      except: itemsOf(values.except),
      capacity: byteOption("capacity", values.capacity),
      batchHosts: numberOption("batch-hosts", values["batch-hosts"], { min: 1 }),
      ...(rates !== undefined && {
        rates: await readRates(await readBytes(context, rates), { file: fileLabel(rates) }),
      }),
      ...(logDirs !== undefined && {
        logDirs: readLogDirs(await readBytes(context, logDirs), { file: fileLabel(logDirs) }),
      }),
    };
    // For a topology script, the other commands take a count of hosts under this name.
    if (/^\d{1,5}$/.test(values["batch-size"] ?? "")) {
      context.warn(`--batch-size ${change.batchSize} is in bytes. For a count, use --batch-moves.`);
    }
    const { input, options } = await openListings(context, values, files, {
      command: "plan",
      rereads: true,
    });
    const plan = await planChange(input, { ...options, ...change });
    const written = out === undefined ? [] : planFiles(plan);
    if (out !== undefined)
      await (await import("../plan/folder")).writePlanFolder(context, out, written);
    for (const { message } of plan.warnings) context.warn(message);
    // `listed` repeats the whole listing, for `topo apply` alone.
    if (values.json) await context.printJson({ ...plan, listed: undefined });
    else {
      const { table, lines, data } = planView(plan);
      const rows = table.length > 0 ? [...columns(table, { right: [1, 2, 3, 4, 5] }), ""] : [];
      const text = [...rows, ...lines.map((line) => printable(withFlags(line)))];
      // Someone who has the stages in a folder does not want them on the screen too.
      if (data && (out === undefined || !context.isTerminal)) await context.write(data);
      if (data === undefined) await context.print(text);
      else for (const line of text) context.note(line);
    }
    if (written.length > 0) {
      const script = written.find(({ executable }) => executable);
      const [flags] = written.flatMap(({ name }) => APPLY_FLAGS[name] ?? []);
      const start = flags
        ? ` Run it with: topo apply ${out} ${flags}`
        : script && ` Start with ${join(out!, script.name)}.`;
      context.note(`Wrote ${counted(written.length, "file")} to ${out}.${start ?? ""}`);
    }
    return plan.feasible ? 0 : 1;
  },
});
