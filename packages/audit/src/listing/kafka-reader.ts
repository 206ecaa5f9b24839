import { TopoError } from "@topo/core";
import {
  ADDING,
  Block,
  type BlockSink,
  type HostDirectory,
  IN_SYNC,
  type ListingSummary,
  OBSERVER,
  OFFLINE,
  PLACED,
  REMOVING,
} from "./block";
import { phrase, textIn } from "./bytes";
import type { Cursor } from "./cursor";
import { Doubts } from "./doubts";
import { type PartitionLine, readPartitionLine } from "./kafka-partition-line";

const KAFKA_COMMAND = "kafka-topics.sh --bootstrap-server HOST:PORT --describe";

const TOPIC_LINE = /^\s*Topic: ?([\w.-]+)\s+(?:TopicId: ?(\S+)\s+)?PartitionCount: ?(\d+)\s/;
const MIN_IN_SYNC = /[\s,:]min\.insync\.replicas=(\d+)/;
const CONSTRAINTS = /[\s,:]confluent\.placement\.constraints=\{/;
/** The output has no total of topics, so after any error from the tool some may be missing. */
const FAILURE = /^\s*(?:\[[\d :,-]+\] (?:ERROR|FATAL) |Exception in thread |Killed$|Terminated$)/;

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
  readonly #block: Block = new Block(() => String(this.#block.partition));
  readonly #topicNames: Set<string>;
  readonly #topics: string[] = [];
  readonly #topicIds: string[] = [];
  readonly #topicsWithoutMinIsr: string[] = [];
  readonly #doubts = new Doubts();
  #topic: Topic | undefined;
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
    for (const text of textIn(cursor.view, cursor.at, cursor.end - 1).split("\n")) {
      const line = text.trimEnd();
      const partition = readPartitionLine(line);
      const topic = !partition && TOPIC_LINE.exec(line);
      if (partition === "garbled") throw this.#damaged("The lists of replicas are garbled or cut.");
      if (partition) this.#readPartition(partition, line);
      else if (topic) this.#beginTopic(topic, line);
      else if (/^\s*Topic:|\sIsr:|^FSCK /.test(line))
        throw this.#damaged("The line is garbled or cut.");
      else if (line.startsWith("Error while executing topic command")) {
        throw this.#damaged("kafka-topics did not finish.");
      } else if (FAILURE.test(line)) this.#doubts.raiseForLine("failed-run", line, cursor.line);
      cursor.line++;
    }
  }

  finish(): ListingSummary[] {
    this.#endTopic();
    return [
      {
        system: "kafka",
        file: this.#label,
        files: this.#topics.length,
        blocks: this.#partitions,
        topics: this.#topics,
        topicIds: this.#topicIds,
        topicsWithoutMinIsr: this.#topicsWithoutMinIsr,
        doubts: this.#doubts.take(),
      },
    ];
  }

  #beginTopic([, name = "", id, count]: RegExpExecArray, line: string): void {
    const partitionCount = Number(count);
    this.#endTopic();
    if (this.#topicNames.has(name)) throw this.#damaged(`Topic ${name} is listed twice.`);
    this.#topicNames.add(name);
    this.#topic = { name, line: this.#cursor.line, partitionCount, partitions: new Set() };
    this.#topics.push(name);
    if (id) this.#topicIds.push(id);
    this.#block.writeQuorum = Number(MIN_IN_SYNC.exec(line)?.[1] ?? 0);
    if (this.#block.writeQuorum === 0) this.#topicsWithoutMinIsr.push(name);
    this.#block.constrained = CONSTRAINTS.test(line);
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

  #readPartition(listed: PartitionLine, line: string): void {
    const { topic: name, partition } = listed;
    const topic = this.#topic;
    if (!topic || topic.name !== name) {
      throw this.#damaged(`Topic ${name} has no line of its own, so partitions may be left out.`);
    }
    if (topic.partitions.has(partition)) {
      throw this.#damaged(`Partition ${partition} of ${name} is listed twice.`);
    }
    topic.partitions.add(partition);
    this.#partitions++;
    if (!listed.isUnderstood) this.#doubts.raiseForLine("unknown-line", line, this.#cursor.line);
    this.#fillBlock(listed);
    this.#sink.block(this.#block);
  }

  #fillBlock({ partition, leader, replicas, roles }: PartitionLine): void {
    const block = this.#block;
    block.partition = partition;
    block.count = replicas.length;
    block.leader = -1;
    let wanted = 0;
    let allRoles = 0;
    for (let index = 0; index < replicas.length; index++) {
      const id = replicas[index]!;
      const role = roles[index]!;
      if ((role & (REMOVING | OBSERVER)) === 0) wanted++;
      allRoles |= role;
      // An offline partition keeps its last replica in the list of those in sync.
      const isCopy = leader >= 0 && (role & (IN_SYNC | OFFLINE)) === IN_SYNC;
      const host = this.#hosts.broker(id);
      const state = isCopy ? this.#hosts.replicaStates[host]! & ~PLACED : 0;
      if (id === leader) block.leader = host;
      block.hosts[index] = host;
      block.roles[index] = role;
      block.states[index] = state | (role & REMOVING ? 0 : PLACED);
    }
    block.target = Math.max(1, wanted);
    block.reassigning = (allRoles & (ADDING | REMOVING)) !== 0;
  }

  #damaged(cause: string, line = this.#cursor.line): TopoError {
    const message = `${cause} Give the whole output, unfiltered, of: ${KAFKA_COMMAND}`;
    return new TopoError("damaged-listing", message, { file: this.#label, line });
  }
}
