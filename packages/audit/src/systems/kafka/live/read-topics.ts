import { textIn } from "../../../bytes/bytes";
import { listingSource } from "../../../sources/listings";
import { kafka } from "../system";
import {
  ADDING,
  IN_SYNC,
  OFFLINE,
  type PartitionBlock,
  REMOVING,
  type TopicsSummary,
} from "../topics/feed";
import type { KafkaSnapshot, PartitionState } from "./snapshot";

/** The output of `kafka-topics --bootstrap-server … --describe`, as a client would have it. */
export async function readTopics(text: string): Promise<Pick<KafkaSnapshot, "topics" | "doubts">> {
  if (text.trim() === "") return { topics: [], doubts: [] };
  const topics: { name: string; partitions: PartitionState[] }[] = [];
  const ids: number[] = [];
  const host = (name: string) => {
    const known = ids.indexOf(Number(name));
    return known < 0 ? ids.push(Number(name)) - 1 : known;
  };
  function block({ count, hostIds, roles, partition, leader, ...rest }: PartitionBlock): void {
    const replicas = Array.from(hostIds.subarray(0, count), (at) => ids[at]!);
    const having = (role: number, mask = role) =>
      replicas.filter((_, at) => (roles[at]! & mask) === role);
    // The tool shows only settings that differ from Kafka's defaults, whoever set them.
    const facts = {
      id: rest.topicId,
      minIsr: rest.minIsr ?? 1,
      capsMinIsr: rest.capsMinIsr,
      constrained: rest.pinned,
    };
    Object.assign(topics.at(-1)!, facts).partitions.push({
      partition,
      leader: ids[leader] ?? -1,
      replicas,
      // No broker has the id -1, so it stands for one that is in sync but is no replica.
      isr: having(IN_SYNC, IN_SYNC | OFFLINE).concat(rest.unverified ? -1 : []),
      adding: having(ADDING),
      removing: having(REMOVING),
    });
  }
  const source = await listingSource([{ chunks: text, file: "kafka-topics" }], [kafka]);
  const [summary] = await source.read({
    hosts: { host, noteState() {}, replicaStates: new Uint8Array() },
    sink: {
      file: ({ view, start, end }) =>
        topics.push({ name: textIn(view, start, end), partitions: [] }),
      block,
    },
    inputs: {},
  });
  const { doubts } = summary as TopicsSummary;
  return { topics: topics.sort((a, b) => (a.name < b.name ? -1 : 1)), doubts };
}
