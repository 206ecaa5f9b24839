import type { Problem } from "../../../model/problem";
import type { TopicFacts } from "../topics/feed";

/** A broker that the cluster counts as a member. One that is fenced or stopped is not listed. */
export interface BrokerState {
  readonly id: number;
  readonly host: string;
  readonly port: number;
  readonly rack?: string;
  /** Why it did not answer. Absent for a broker that is up. */
  readonly fault?: string;
}

export interface PartitionState {
  readonly partition: number;
  /** A broker's id, or -1. */
  readonly leader: number;
  /** In Kafka's order. During a reassignment it has both the old and the new ones. */
  readonly replicas: readonly number[];
  readonly isr: readonly number[];
  readonly adding: readonly number[];
  readonly removing: readonly number[];
}

export interface TopicState extends TopicFacts {
  readonly partitions: readonly PartitionState[];
}

/** A Kafka cluster at one moment, with every topic that the account may describe. */
export interface KafkaSnapshot {
  readonly clusterId?: string;
  readonly brokers: readonly BrokerState[];
  /** The ids of registered brokers that are down, which Kafka tells from 4.0 on. */
  readonly fenced?: readonly number[];
  readonly topics: readonly TopicState[];
  /** What could not be read, such as the running reassignments. With any, nothing is safe. */
  readonly doubts: readonly Problem[];
}
