import type { BrokerState, Problem } from "@topo/audit";
import { remembered } from "topo-internal";
import type { BrokerDisks, KafkaReader, Throttles } from "../kafka/cluster";
import { type LivePartition, partitionsOf } from "../kafka/state";

/** The cluster's metadata at one poll. */
export interface View {
  readonly clusterId: string | undefined;
  /** Those that are up. */
  readonly brokers: ReadonlyMap<number, BrokerState>;
  /** By Kafka's name for each, such as `orders-3`. */
  readonly partitions: ReadonlyMap<string, LivePartition>;
  readonly doubts: readonly Problem[];
}

/** All that one poll reads. Disks and throttles are read only where the work at hand needs them. */
export interface Seen {
  readonly view: View;
  readonly dirs: ReadonlyMap<number, BrokerDisks>;
  /** By `broker 1` or `topic orders`. */
  readonly throttles: ReadonlyMap<string, Throttles>;
  /** The topics with a throttle to restore that the account may not describe. */
  readonly hiddenTopics: readonly string[];
  /** Some topic names are forbidden to the account. Asked only when a drained broker or disk has failed. */
  readonly isRestricted?: boolean;
}

export async function viewOf(cluster: KafkaReader): Promise<View> {
  const snapshot = await cluster.snapshot();
  const { clusterId, brokers, doubts } = snapshot;
  const partitions = partitionsOf(snapshot);
  const up = brokers.filter(({ fault }) => fault === undefined);
  return { clusterId, brokers: new Map(up.map((each) => [each.id, each])), partitions, doubts };
}

type Log = BrokerDisks["logs"][number];

/** Finds a broker's log of a partition, or the future one that is on its way to another disk. */
export function logFinder({ dirs }: Pick<Seen, "dirs">) {
  const indexes = new Map<string, Map<string, Log>>();
  return (broker: number, name: string, isFuture = false) =>
    remembered(indexes, `${broker} ${isFuture}`, () => {
      const logs = dirs.get(broker)?.logs.filter((log) => Boolean(log.isFuture) === isFuture);
      return new Map(logs?.map((log) => [log.partition, log]));
    }).get(name);
}

export const without = (ids: readonly number[], others: readonly number[]) =>
  ids.filter((id) => !others.includes(id));
