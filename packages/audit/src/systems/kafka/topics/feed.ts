import { Block, groupName, MAX_REPLICAS, PLACED, STANDBY } from "../../../model/block";
import type { ListingSummary } from "../../../model/listing";
import type { Problem } from "../../../model/problem";
import type { Reading } from "../../../model/system";
import type { KafkaInputs } from "../hosts";

// What Kafka says of a replica, as bits of `roles`.
/** Listed under `Isr:`. A partition with no leader may still list its last replica there. */
export const IN_SYNC = 1;
/** Confluent Server keeps an observer out of the in-sync replicas on purpose. */
export const OBSERVER = 2;
export const ADDING = 4;
export const REMOVING = 8;
export const OFFLINE = 16;
/** Listed under `Elr:`: out of sync, but known to hold every committed record. */
export const ELIGIBLE = 32;

export interface TopicFacts {
  readonly name: string;
  readonly id?: string;
  /** `min.insync.replicas`, if it is stated. */
  readonly minIsr?: number;
  /** It has Confluent's placement constraints. */
  readonly constrained?: boolean;
  /** The brokers are known to be of Kafka 3.7 or later, where no write takes more replicas than exist. */
  readonly capsMinIsr?: boolean;
}

export interface PartitionFacts extends Pick<TopicFacts, "capsMinIsr"> {
  readonly partition: number;
  /** A broker's id, or -1. */
  readonly leader: number;
  readonly replicas: readonly number[];
  /** For each replica. */
  readonly roles: readonly number[];
  /** The in-sync replicas name a broker that is no replica. */
  readonly hasStray?: boolean;
}

export interface TopicsSummary extends ListingSummary {
  /** Nothing in a listing shows whether these are all of the cluster's topics. */
  readonly topics?: readonly string[];
  readonly topicIds?: readonly string[];
  /** The topics whose `min.insync.replicas` is not stated. */
  readonly topicsWithoutMinIsr?: readonly string[];
}

export class PartitionBlock extends Block {
  readonly roles = new Uint8Array(MAX_REPLICAS);
  partition = 0;
  topicId: string | undefined;
  reassigning = false;
  /** As it is set. `writeQuorum` is what the leader enforces with today's replicas. */
  minIsr: number | undefined;
  capsMinIsr = false;
}

/** Passes topics on as files and partitions as blocks, whether they come from text or from a client. */
export class TopicFeed {
  readonly #reading: Reading<KafkaInputs>;
  readonly #block: PartitionBlock = new PartitionBlock(() => String(this.#block.partition));
  readonly #topics: TopicFacts[] = [];
  #partitions = 0;

  constructor(reading: Reading<KafkaInputs>) {
    this.#reading = reading;
  }

  topic(topic: TopicFacts): void {
    this.#topics.push(topic);
    this.#block.topicId = topic.id;
    this.#block.minIsr = topic.minIsr || this.#reading.inputs.minIsr;
    this.#block.capsMinIsr = topic.capsMinIsr === true;
    this.#block.pinned = topic.constrained === true;
    this.#reading.sink.file(groupName(topic.name));
  }

  partition({ partition, leader, replicas, roles, hasStray, capsMinIsr }: PartitionFacts): void {
    const { hosts, sink } = this.#reading;
    const block = this.#block;
    block.partition = partition;
    block.count = replicas.length;
    block.leader = -1;
    block.unverified = hasStray ? 1 : 0;
    if (capsMinIsr) block.capsMinIsr = true;
    const { minIsr } = block;
    block.writeQuorum = minIsr && block.capsMinIsr ? Math.min(minIsr, replicas.length) : minIsr;
    let wanted = 0;
    let allRoles = 0;
    for (let index = 0; index < replicas.length; index++) {
      const id = replicas[index]!;
      const role = roles[index]!;
      if ((role & (REMOVING | OBSERVER)) === 0) wanted++;
      allRoles |= role;
      // An offline partition keeps its last replica in the list of those in sync.
      const isCopy = leader >= 0 && (role & (IN_SYNC | OFFLINE)) === IN_SYNC;
      const host = hosts.host(String(id));
      const state = isCopy ? hosts.replicaStates[host]! & ~PLACED : 0;
      if (id === leader) block.leader = host;
      block.hostIds[index] = host;
      block.roles[index] = role;
      const standby = role & OFFLINE ? 0 : STANDBY;
      block.states[index] = state | (role & REMOVING ? 0 : role & OBSERVER ? standby : PLACED);
    }
    block.target = Math.max(1, wanted);
    block.reassigning = (allRoles & (ADDING | REMOVING)) !== 0;
    this.#partitions++;
    sink.block(block);
  }

  summary(file: string | undefined, doubts: readonly Problem[]): TopicsSummary {
    const topics = this.#topics;
    return {
      system: "kafka",
      file,
      files: topics.length,
      blocks: this.#partitions,
      topics: topics.map(({ name }) => name),
      topicIds: topics.flatMap(({ id }) => id ?? []),
      topicsWithoutMinIsr: topics.flatMap(({ name, minIsr }) => (minIsr ? [] : name)),
      doubts,
    };
  }
}
