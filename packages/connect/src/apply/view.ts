import type { BrokerState, PartitionState, Problem } from "@topo/audit";
import { partitionName, someOf } from "topo-internal";
import type { KafkaReader } from "../kafka/cluster";

export interface LivePartition extends PartitionState {
  readonly topic: string;
  readonly minIsr: number | undefined;
  readonly capsMinIsr: boolean | undefined;
}

/** The cluster at one poll. */
export interface View {
  readonly clusterId: string | undefined;
  /** Those that are up. */
  readonly brokers: ReadonlyMap<number, BrokerState>;
  /** By Kafka's name for each, such as `orders-3`. */
  readonly partitions: ReadonlyMap<string, LivePartition>;
  readonly doubts: readonly Problem[];
}

export async function viewOf(cluster: KafkaReader): Promise<View> {
  const { clusterId, brokers, topics, doubts } = await cluster.snapshot();
  const partitions = new Map<string, LivePartition>();
  for (const { name: topic, minIsr, capsMinIsr, partitions: states } of topics) {
    for (const state of states)
      partitions.set(partitionName(topic, state.partition), {
        ...state,
        topic,
        minIsr,
        capsMinIsr,
      });
  }
  const up = brokers.filter(({ fault }) => fault === undefined);
  return { clusterId, brokers: new Map(up.map((each) => [each.id, each])), partitions, doubts };
}

export const without = (ids: readonly number[], others: readonly number[]) =>
  ids.filter((id) => !others.includes(id));

/** One problem for all the cases of a kind, or none. */
export function problemOf(code: string, cases: readonly string[], advice: string): Problem[] {
  if (cases.length === 0) return [];
  return [
    { code, message: `${someOf([...new Set(cases)]).replace(/^broker/, "Broker")}. ${advice}` },
  ];
}
