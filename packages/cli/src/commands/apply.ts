import { readPlanFolder } from "@topo/audit";
import { applyPlan, controlKafka, previewPlan } from "@topo/connect";
import { durationOption, usageError } from "../arguments";
import { defineCommand, jsonOption, section, type Values } from "../command";
import { confirm, yesOption } from "../confirm";
import type { Context } from "../context";
import { throttleOption } from "../plan/byte-option";
import { throttlesIn, withFolderToRun } from "../plan/run-folder";
import { connectOptionsOf, kafkaOptions } from "../sources/kafka";
import { nameNodeOptions } from "../sources/namenode";
import { applyVerdict, applyViews, previewLines } from "../views/apply";

const THROTTLES_MAY_STAY =
  "This plan's throttles may still be set. To restore what was there, run topo apply on this folder again.";

const hdfsOptions = section("HDFS", {
  namenode: {
    ...nameNodeOptions.namenode,
    gathers: false,
    help: "A NameNode's web address, or a name service of --conf",
  },
  conf: { value: "DIR", help: "Hadoop's configuration folder" },
  "hosts-file": {
    value: "FILE",
    help: "The exclude or JSON hosts file to edit. Without it, only watch",
  },
  exec: { value: "COMMAND", help: "Copies $TOPO_FILE to $TOPO_TARGET on the NameNode $TOPO_HOST" },
});

const options = {
  ...yesOption,
  rollback: { help: "Undo the stages that have begun; for HDFS, return the hosts to service" },
  throttle: { value: "RATE", help: "In place of the plan's throttle: such as 100MB, or none" },
  "allow-new-topics": { help: "Go on although there are partitions that the plan does not know" },
  wait: { value: "DURATION", help: "Stop after this long with no headway. Default 2m; HDFS 10m" },
  ...jsonOption,
  ...kafkaOptions,
  ...hdfsOptions,
  timeout: { value: "DURATION", help: "The longest wait for one answer. Default 30s; HDFS 1m" },
} as const;

export const command = defineCommand({
  usage: "DIR",
  operands: { min: 1, max: 1 },
  description: [
    "Carry out the Kafka or HDFS plan that `topo plan --out DIR` wrote, stage by stage, and read",
    "the cluster back. You can stop it at any time, and run it again to go on or to roll back.",
    "Exit status 0: the whole change holds. 1: it stopped short.",
  ].join("\n"),
  options,
  examples: [
    "topo apply drain-3 --bootstrap-server k1:9092",
    "topo apply drain-3 --bootstrap-server k1:9092 --rollback",
    "topo apply retire --namenode prod --hosts-file /etc/hadoop/conf/dfs.exclude",
  ],
  async run(context, values, [name]) {
    const foreign = values.namenode
      ? (["bootstrap-server", "command-config", "throttle", "allow-new-topics"] as const)
      : (["conf", "hosts-file", "exec"] as const);
    const stray = foreign.find((flag) => values[flag] !== undefined);
    if (stray)
      throw usageError(`--${stray} ${values.namenode ? "does not go with" : "needs"} --namenode.`);
    const { result, lines } = await (values.namenode
      ? (await import("../decommission/apply")).applyToHdfs(context, values, name!)
      : applyToKafka(context, values, name!));
    for (const { message } of result.warnings) context.warn(message);
    for (const { message } of result.obstacles) context.error(message);
    await (values.json ? context.printJson(result) : context.print(lines));
    return result.done ? 0 : 1;
  },
});

function applyToKafka(context: Context, values: Values<typeof options>, folder: string) {
  const { "bootstrap-server": server, rollback = false } = values;
  if (!server) throw usageError("Give the cluster with --bootstrap-server or --namenode.");
  const throttle = throttleOption(values.throttle);
  const wait = durationOption("wait", values.wait, { bare: "s" });
  const connection = connectOptionsOf(context, values);
  return withFolderToRun(context, folder, readPlanFolder, async (plan) => {
    const { record, save } = await throttlesIn(context, folder);
    const choices = { rollback, throttle, record, allowNewTopics: values["allow-new-topics"] };
    const cluster = await controlKafka(connection);
    try {
      const preview = await previewPlan(cluster, plan, choices);
      for (const line of previewLines(preview, plan, { ...choices, server })) context.note(line);
      for (const { message } of preview.warnings) context.warn(message);
      await confirm(context, "Go ahead?", values.yes);
      const signal = context.interruption(() => context.warn(THROTTLES_MAY_STAY));
      const views = applyViews(context, plan, rollback);
      const result = await applyPlan(cluster, plan, { ...choices, ...views, wait, save, signal });
      return { result, lines: applyVerdict(result, rollback) };
    } finally {
      await cluster.close();
    }
  });
}
