// What a snapshot of a cluster says, for all who read one.
import type { KafkaSnapshot, PartitionState } from "@topo/audit";
import { partitionName } from "topo-internal";

export interface LivePartition extends PartitionState {
  readonly topic: string;
  readonly topicId: string | undefined;
  readonly minIsr: number | undefined;
  readonly capsMinIsr: boolean | undefined;
}

/** By Kafka's name for each, such as `orders-3`. */
export function partitionsOf({ topics }: KafkaSnapshot): Map<string, LivePartition> {
  const partitions = new Map<string, LivePartition>();
  for (const { name: topic, id: topicId, minIsr, capsMinIsr, partitions: states } of topics) {
    for (const state of states) {
      const live = { topic, topicId, minIsr, capsMinIsr, ...state };
      partitions.set(partitionName(topic, state.partition), live);
    }
  }
  return partitions;
}

export const upIds = ({ brokers }: Pick<KafkaSnapshot, "brokers">) =>
  brokers.flatMap(({ id, fault }) => (fault ? [] : id));

/** Its preferred replica is in sync, but does not lead. */
export const awaitsElection = ({ leader, replicas: [preferred], isr }: PartitionState) =>
  leader !== preferred && isr.includes(preferred!);
