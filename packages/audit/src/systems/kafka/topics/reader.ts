import { TopoError } from "@topo/core";
import { textIn } from "../../../bytes/bytes";
import type { Cursor } from "../../../bytes/cursor";
import { Problems } from "../../../model/problem";
import type {
  ClusterOptions,
  ListingFormat,
  ListingPlace,
  ListingReader,
  Reading,
} from "../../../model/system";
import { type Cause, LINE_DOUBTS, quotedLine, takeDoubts } from "../../../sources/doubts";
import { TopicFeed, type TopicsSummary } from "./feed";
import { type PartitionLine, readPartitionLine } from "./partition-line";

const KAFKA_COMMAND = "kafka-topics.sh --bootstrap-server HOST:PORT --describe";

const TOPIC_LINE = /^\s*Topic: ?([\w.-]+)\s+(?:TopicId: ?(\S+)\s+)?PartitionCount: ?(\d+)\s/;
/** What Kafka prints for a topic that has no id. */
const NO_ID = "A".repeat(22);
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
class TopicsReader implements ListingReader<TopicsSummary> {
  readonly #cursor: Cursor;
  readonly #feed: TopicFeed;
  readonly #label: string | undefined;
  readonly #topicNames: Set<string>;
  readonly #doubts = new Problems<keyof typeof LINE_DOUBTS, Cause>();
  #topic: Topic | undefined;

  constructor(cursor: Cursor, reading: Reading, { file, earlier }: ListingPlace<TopicsSummary>) {
    this.#cursor = cursor;
    this.#feed = new TopicFeed(reading);
    this.#label = file;
    this.#topicNames = new Set(earlier.flatMap(({ topics = [] }) => topics));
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
      } else if (FAILURE.test(line)) this.#doubts.add("failed-run", quotedLine(line, cursor.line));
      cursor.line++;
    }
  }

  finish(): TopicsSummary[] {
    if (!this.#topic) return [];
    this.#endTopic();
    return [this.#feed.summary(this.#label, takeDoubts(this.#doubts, LINE_DOUBTS))];
  }

  #beginTopic([, name = "", id, count]: RegExpExecArray, line: string): void {
    const partitionCount = Number(count);
    this.#endTopic();
    if (this.#topicNames.has(name)) throw this.#damaged(`Topic ${name} is listed twice.`);
    this.#topicNames.add(name);
    this.#topic = { name, line: this.#cursor.line, partitionCount, partitions: new Set() };
    const minIsr = Number(MIN_IN_SYNC.exec(line)?.[1] ?? 0);
    this.#feed.topic({
      name,
      id: id === NO_ID ? undefined : id,
      minIsr,
      constrained: CONSTRAINTS.test(line),
    });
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
    if (!listed.isUnderstood) this.#doubts.add("unknown-line", quotedLine(line, this.#cursor.line));
    this.#feed.partition(listed);
  }

  #damaged(cause: string, line = this.#cursor.line): TopoError {
    const message = `${cause} Give the whole output, unfiltered, of: ${KAFKA_COMMAND}`;
    return new TopoError("damaged-listing", message, { file: this.#label, line });
  }
}

export const TOPICS_LISTING: ListingFormat<ClusterOptions, TopicsSummary> = {
  title: "Kafka",
  command: "kafka-topics.sh --describe",
  sureLine:
    /^[ \t]*(?:Topic: ?\S+\s+(?:TopicId|Partition(?:Count)?):|Error while executing topic)/m,
  reader: (...context) => new TopicsReader(...context),
};
