import { TopoError } from "@topo/core";
import {
  Block,
  type BlockSink,
  type HostDirectory,
  type ListingSummary,
  MAX_REPLICAS,
  PLACED,
} from "./block";
import { phrase } from "./bytes";
import type { Cursor } from "./cursor";

const KAFKA_COMMAND = "kafka-topics.sh --bootstrap-server HOST:PORT --describe";

const TOPIC_LINE = /^\s*Topic: ?([\w.-]+)\s+(?:TopicId: ?\S+\s+)?PartitionCount: ?(\d+)\s/;
const PARTITION_LINE = /^\s*Topic: ?([\w.-]+)\s+Partition: ?(\d{1,9})\s+Leader: ?(none|-?\d+)\s/;
// A list may be empty, and `Replicas:` is also the tail of two other keys.
const listAfter = (key: string) => new RegExp(`${key}:[ \\t]?(\\d+(?:,\\d+)*)?(?:\\s|$)`);
const REPLICAS = listAfter("(?<!ing )Replicas");
const IN_SYNC = listAfter("\\sIsr");
const REMOVING = listAfter("Removing Replicas");
const MIN_IN_SYNC = /[\s,:]min\.insync\.replicas=(\d+)/;

export function isKafkaListing(sample: string): boolean {
  return /^[ \t]*Topic: ?\S+\s+(?:TopicId|Partition(?:Count)?):/m.test(sample);
}

function idsAfter(key: RegExp, line: string): number[] | undefined {
  const match = key.exec(line);
  return match ? (match[1]?.split(",").map(Number) ?? []) : undefined;
}

interface Topic {
  readonly name: string;
  readonly line: number;
  readonly partitionCount: number;
  readonly partitions: Set<number>;
}

/** Reads `kafka-topics --describe`. A topic stands for a file, and a partition for a block. */
export class KafkaReader {
  readonly #cursor: Cursor;
  readonly #hosts: HostDirectory;
  readonly #sink: BlockSink;
  readonly #label: string | undefined;
  readonly #block = new Block(() => String(this.#partition));
  readonly #topicNames: Set<string>;
  #topic: Topic | undefined;
  #partition = 0;
  #topics = 0;
  #partitions = 0;

  /** `topicNames` holds the topics that other files have listed. */
  constructor(
    cursor: Cursor,
    hosts: HostDirectory,
    sink: BlockSink,
    label: string | undefined,
    topicNames: Set<string>,
  ) {
    this.#cursor = cursor;
    this.#hosts = hosts;
    this.#sink = sink;
    this.#label = label;
    this.#topicNames = topicNames;
  }

  readLines(): void {
    const cursor = this.#cursor;
    for (; cursor.at < cursor.end; cursor.nextLine()) {
      const line = cursor.textFrom(cursor.at);
      const partition = PARTITION_LINE.exec(line);
      const topic = !partition && TOPIC_LINE.exec(line);
      if (partition) this.#readPartition(partition, line);
      else if (topic) this.#beginTopic(topic[1]!, Number(topic[2]), line);
      else if (/^\s*Topic:|\sIsr:|^FSCK /.test(line))
        throw this.#damaged("The line is garbled or cut.");
      else if (line.startsWith("Error while executing topic command")) {
        throw this.#damaged("kafka-topics did not finish.");
      }
    }
  }

  finish(): ListingSummary[] {
    this.#endTopic();
    return [{ system: "kafka", file: this.#label, files: this.#topics, blocks: this.#partitions }];
  }

  #beginTopic(name: string, partitionCount: number, line: string): void {
    this.#endTopic();
    if (this.#topicNames.has(name)) throw this.#damaged(`Topic ${name} is listed twice.`);
    this.#topicNames.add(name);
    this.#topic = { name, line: this.#cursor.line, partitionCount, partitions: new Set() };
    this.#topics++;
    this.#block.writeQuorum = Number(MIN_IN_SYNC.exec(line)?.[1] ?? 0);
    const { view, length } = phrase(name);
    this.#sink.file({ view, start: 0, directoryEnd: length, end: length });
  }

  #endTopic(): void {
    if (!this.#topic) return;
    const { name, line, partitionCount, partitions } = this.#topic;
    if (partitions.size === partitionCount) return;
    const cause = `Topic ${name} has ${partitionCount} partitions, but ${partitions.size} are listed.`;
    throw this.#damaged(cause, line);
  }

  #readPartition([, name, partition, leader]: RegExpExecArray, line: string): void {
    const topic = this.#topic;
    if (!topic || topic.name !== name) {
      throw this.#damaged(`Topic ${name} has no line of its own, so partitions may be left out.`);
    }
    this.#partition = Number(partition);
    if (topic.partitions.has(this.#partition)) {
      throw this.#damaged(`Partition ${partition} of ${name} is listed twice.`);
    }
    topic.partitions.add(this.#partition);
    this.#partitions++;
    this.#readReplicas(line, leader !== "none" && leader !== "-1");
    this.#sink.block(this.#block);
  }

  #readReplicas(line: string, hasLeader: boolean): void {
    const replicas = idsAfter(REPLICAS, line) ?? [];
    const inSync = idsAfter(IN_SYNC, line);
    const removing = idsAfter(REMOVING, line) ?? [];
    const isWhole =
      replicas.length > removing.length &&
      replicas.length <= MAX_REPLICAS &&
      new Set(replicas).size === replicas.length &&
      inSync?.concat(removing).every((id) => replicas.includes(id));
    if (!isWhole) throw this.#damaged("The lists of replicas are garbled or cut.");
    const block = this.#block;
    block.count = replicas.length;
    block.target = replicas.length - removing.length;
    for (const [index, id] of replicas.entries()) {
      // An offline partition keeps its last replica in the list of those in sync.
      const isCopy = hasLeader && inSync!.includes(id);
      const host = this.#hosts.broker(id);
      const state = isCopy ? this.#hosts.replicaStates[host]! & ~PLACED : 0;
      block.hosts[index] = host;
      block.states[index] = state | (removing.includes(id) ? 0 : PLACED);
    }
  }

  #damaged(cause: string, line = this.#cursor.line): TopoError {
    const message = `${cause} Give the whole output, unfiltered, of: ${KAFKA_COMMAND}`;
    return new TopoError("damaged-listing", message, { file: this.#label, line });
  }
}
