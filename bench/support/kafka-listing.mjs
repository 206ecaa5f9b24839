// Writes what Kafka's tools print for a made-up cluster that has just been given new brokers.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@topo/placement";

const RACKS = 3;

/** The last sixth of the brokers hold nothing. Topics have 1 to 100 partitions of 3 replicas. */
export function writeKafkaListing(folder, { partitions, brokers }) {
  const random = seededRandom(1);
  const below = (limit) => Math.floor(random() * limit);
  const oldInRack = Math.floor((brokers * 5) / 6 / RACKS);
  const lines = [];
  for (let topic = 0, left = partitions; left > 0; topic++) {
    const count = Math.min(left, 1 + below(100));
    left -= count;
    lines.push(
      `Topic: topic-${topic}\tPartitionCount: ${count}\tReplicationFactor: 3\tConfigs: min.insync.replicas=2\n`,
    );
    for (let partition = 0; partition < count; partition++) {
      const first = below(RACKS);
      const ids = [0, 1, 2].map((at) => 1 + ((first + at) % RACKS) + RACKS * below(oldInRack));
      lines.push(
        `\tTopic: topic-${topic}\tPartition: ${partition}\tLeader: ${ids[0]}\tReplicas: ${ids}\tIsr: ${ids}\n`,
      );
    }
  }
  const brokerLines = Array.from(
    { length: brokers },
    (_, at) => `k${at + 1}.example:9092 (id: ${at + 1} rack: rack${at % RACKS}) -> (\n)\n`,
  );
  const files = { topics: join(folder, "topics.txt"), brokers: join(folder, "brokers.txt") };
  writeFileSync(files.topics, lines.join(""));
  writeFileSync(files.brokers, brokerLines.join(""));
  return files;
}
