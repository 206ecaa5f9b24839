import {
  type KafkaOptions,
  type KafkaPlan,
  type Load,
  planSummary,
  readLogDirs,
} from "@topo/audit";
import { MEASURES } from "@topo/placement";
import { byteSize, grouped, printable } from "topo-internal";
import { choiceOption, numberOption } from "../arguments";
import type { Values } from "../command";
import type { Context } from "../context";
import { fileLabel, readBytes } from "../files";
import { withFlags } from "../flags";
import { columns } from "../views/columns";
import { byteOption } from "./byte-option";

export const kafkaOptions = {
  replication: { value: "N", help: "Kafka: change the replication factor to this" },
  balance: {
    value: "LIST",
    multiple: true,
    help: "What to rebalance: any of replicas,leaders,bytes. For HDFS, only bytes",
  },
  "log-dirs": { value: "FILE", help: "Kafka: partition sizes, from kafka-log-dirs --describe" },
  topics: { value: "LIST", multiple: true, help: "Kafka: change only these topics; * is any text" },
  except: { value: "LIST", multiple: true, help: "Kafka: leave these topics as they are" },
  capacity: { value: "SIZE", help: "Kafka: the most that a broker may hold, such as 4TB" },
} as const;

const itemsOf = (texts: readonly string[] | undefined) =>
  texts?.flatMap((text) => text.split(",")).map((item) => item.trim());

export async function kafkaOptionsOf(
  context: Context,
  values: Values<typeof kafkaOptions>,
): Promise<KafkaOptions> {
  const file = values["log-dirs"];
  return {
    replication: numberOption("replication", values.replication, { min: 1, max: 32_767 }),
    balance: itemsOf(values.balance)?.map((item) => choiceOption("balance", item, MEASURES)!),
    topics: itemsOf(values.topics),
    except: itemsOf(values.except),
    capacity: byteOption("capacity", values.capacity),
    logDirs:
      file === undefined
        ? undefined
        : readLogDirs(await readBytes(context, file), { file: fileLabel(file) }),
  };
}

/** Each rack's load before and after, with its brokers below it, and then the summary. */
export function kafkaView(plan: KafkaPlan): string[] {
  const { hosts, racks, hasSizes, reassignment } = plan;
  const change = (before: string, after: string) =>
    before === after ? before : `${before} -> ${after}`;
  const row = (label: string, { before, after }: { before: Load; after: Load }) => [
    printable(label),
    change(grouped(before.replicas), grouped(after.replicas)),
    change(grouped(before.leaders!), grouped(after.leaders!)),
    ...(hasSizes ? [change(byteSize(before.bytes), byteSize(after.bytes))] : []),
  ];
  const rows = [["Rack and broker", "Replicas", "Leaders", ...(hasSizes ? ["Size"] : [])]];
  const unshown = new Set(racks);
  for (const host of hosts) {
    const rack = racks.find(({ path }) => `${host.location}/`.startsWith(`${path}/`));
    if (rack && unshown.delete(rack)) rows.push(row(rack.path, rack));
    const note = rack || racks.length === 0 ? "" : " (rack unknown)";
    rows.push(row(`${rack ? "  " : ""}${host.name} ${host.hostname ?? ""}`.trimEnd() + note, host));
  }
  const summary = planSummary(plan).map((line) => printable(withFlags(line)));
  return reassignment ? [...columns(rows, { right: [1, 2, 3] }), "", ...summary] : summary;
}
