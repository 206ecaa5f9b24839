import { batchList, planRestart, type Quorum } from "@topo/audit";
import { hostsOption, numberOption, usageError } from "../arguments";
import { defineCommand, jsonOption } from "../command";
import { withFlags } from "../flags";
import { openDoneFile } from "../restart/done-file";
import { execOptions, refuseMisfits, runRestart } from "../restart/exec";
import { liveRestart } from "../restart/live";
import { listingOptions, openListings } from "../sources/listing";
import { splitOperands } from "../sources/operands";
import { namesLiveCluster } from "../sources/options";
import { formatOption } from "../views/format-option";
import { restartView } from "../views/restart";

const FORMATS = ["text", "json", "ansible", "pdsh"] as const;

// A restart is judged by the replicas that stay up, and not by a placement policy.
const { policy: _policy, spread: _spread, ...inputOptions } = listingOptions;

/** `--quorum a b c` is one quorum, and so is each `--quorum a,b,c`. */
function quorumsOf(given: readonly string[], more: readonly string[]): Quorum[] {
  const areLists = given.every((text) => text.includes(","));
  if (given.length > 1 && (more.length > 0 || (!areLists && given.join("").includes(",")))) {
    throw usageError("Give each of several quorums as one list: --quorum a,b,c --quorum d,e,f.");
  }
  const groups =
    areLists && more.length === 0 ? given.map((text) => [text]) : [[...given, ...more]];
  return groups.map((texts) => {
    const hosts = [...new Set(hostsOption(texts))];
    return { name: `the quorum ${hosts.join(",")}`, hosts };
  });
}

export const command = defineCommand({
  usage: "LISTING…",
  operands: { min: 0, max: Infinity },
  description: [
    "Plan a rolling restart: batches of hosts that may be down together, one batch at a time.",
    "While a batch is down, every block stays readable and every partition keeps its",
    "min.insync.replicas. LISTING is the output of `hdfs fsck` or `kafka-topics --describe`, as for",
    "topo audit. With a live cluster in its place, --exec carries the restart out.",
    "Exit status 1: a running host cannot be stopped safely, or --exec stopped short.",
  ].join("\n"),
  options: {
    "max-hosts": { value: "N", help: "Put at most this many hosts in a batch" },
    keep: { value: "N", help: "Keep at least this many replicas of every block live (default 1)" },
    done: { value: "FILE", help: "Leave out the hosts named in this file, as already restarted" },
    quorum: {
      value: "HOST…",
      multiple: true,
      help: "Keep a majority of these hosts up, as for ZooKeeper",
    },
    except: { value: "LIST", multiple: true, help: "Leave out these topics or paths" },
    "mix-racks": {
      help: "Let a batch span racks where that takes fewer; safe only for the blocks listed",
    },
    "by-rack": {
      help: "Never let a batch span racks: where none is known, take one host at a time",
    },
    "ignore-single-replica": {
      help: "Accept that files with one replica are unavailable for a while",
    },
    "ignore-open-files": { help: "Accept the risk to open files that the listing does not show" },
    format: {
      value: "NAME",
      help: "text, json, ansible (an inventory) or pdsh (one batch on each line)",
    },
    ...jsonOption,
    ...execOptions,
    ...inputOptions,
  },
  examples: [
    `topo restart --namenode prod --done done.txt --exec 'ssh "$TOPO_HOST" restart-datanode'`,
    "topo restart fsck.txt --report report.txt --max-hosts 20",
    "topo restart fsck.txt --keep 2 --done patched.txt --format pdsh",
    "topo restart topics.txt --brokers brokers.txt --format ansible > batches.ini",
  ],
  async run(context, values, operands) {
    const format = formatOption(values, FORMATS);
    const isForTool = format === "ansible" || format === "pdsh";
    const isLive = namesLiveCluster(values);
    refuseMisfits(values, { isLive, isForTool });
    if (values["mix-racks"] && values["by-rack"])
      throw usageError("Give --mix-racks or --by-rack, not both.");
    const { exec, quorum = [] } = values;
    const { files } = splitOperands(context, operands, values.quorum, values);
    const done = await openDoneFile(context, values);
    const limits = {
      maxHosts: numberOption("max-hosts", values["max-hosts"], { min: 1 }),
      keep: numberOption("keep", values.keep, { min: 1 }),
      done: done.hosts,
      quorums: quorumsOf(
        quorum,
        operands.filter((operand) => !files.includes(operand)),
      ),
      except: values.except && hostsOption(values.except),
      mixRacks: values["mix-racks"],
      byRack: values["by-rack"],
      machines: isForTool || (exec !== undefined && !values["each-server"]),
      eachServer: values["each-server"],
      ignoreSingleReplica: values["ignore-single-replica"],
      ignoreOpenFiles: values["ignore-open-files"],
    };
    const opened = await openListings(context, values, files, { command: "restart" });
    const batching = { ...opened.options, ...limits };
    const live = isLive ? await liveRestart(context, values, opened.hdfs, batching) : undefined;
    try {
      const plan = await planRestart(opened.input, live?.options ?? batching);
      const notices = isForTool
        ? [...plan.warnings, ...plan.obstacles, ...plan.advice]
        : plan.warnings;
      for (const { message } of notices) context.warn(message);
      if (live && exec !== undefined)
        return await runRestart(context, values, { ...live, plan, batching, done });
      if (isForTool) await context.write(batchList(plan, format));
      else if (format === "json")
        await context.printJson({ ...plan, promise: withFlags(plan.promise) });
      else await context.print(restartView(plan));
      return plan.blocked.length > 0 ? 1 : 0;
    } finally {
      await live?.close?.();
    }
  },
});
