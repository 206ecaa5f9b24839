import { listOffsetsV6, listOffsetsV8 } from "@platformatic/kafka";
import { partitionName } from "topo-internal";
import type { Offsets } from "../cluster";
import type { Brokers } from "./brokers";

/** Kafka's codes, in place of a time. With tiered storage, the earliest offset may be far away. */
const [LATEST, EARLIEST, EARLIEST_LOCAL] = [-1n, -2n, -4n];
const [CONSUMER, UNCOMMITTED, ANY_EPOCH] = [-1, 0, -1];

/** Asks each leader. That takes only the right to describe the topics. */
export async function offsetsOf(cluster: Brokers): Promise<Map<string, Offsets>> {
  const { brokers, topics } = await cluster.metadata(null);
  const all = new Map<string, Offsets>();
  async function ask(member: (typeof brokers)[number]): Promise<void> {
    const link = cluster.to(member);
    const led = topics.flatMap(({ name, partitions }) => {
      const own = partitions.filter(({ leaderId }) => leaderId === member.nodeId);
      return own.length > 0 ? { name: name!, own } : [];
    });
    await link.exchange(async (send) => {
      const hasTiers = link.knows(listOffsetsV8.api);
      const { api } = hasTiers ? listOffsetsV8 : listOffsetsV6;
      async function at(timestamp: bigint) {
        const asked = led.map(({ name, own }) => ({
          name,
          partitions: own.map(({ partitionIndex }) => ({
            partitionIndex,
            currentLeaderEpoch: ANY_EPOCH,
            timestamp,
          })),
        }));
        const found = new Map<string, number>();
        for (const { name, partitions } of (await send(api, CONSUMER, UNCOMMITTED, asked)).topics) {
          for (const { partitionIndex, errorCode, offset } of partitions) {
            if (errorCode === 0) found.set(partitionName(name, partitionIndex), Number(offset));
          }
        }
        return found;
      }
      const ends = await at(LATEST);
      for (const [name, start] of await at(hasTiers ? EARLIEST_LOCAL : EARLIEST)) {
        if (ends.has(name)) all.set(name, { start, end: ends.get(name)! });
      }
    });
  }
  await Promise.allSettled(brokers.map(ask));
  return all;
}
