import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { waitFor } from "./hdfs-cluster.mjs";

export const RACKS = ["a", "a", "b", "b", "c", "c"];

export const describeTopics = (kafka) => kafka.tool("TopicCommand", "--describe");

export function waitUntilOutOfSync(kafka, ...ids) {
  const inSync = new RegExp(`Leader: \\d+\\t.*\\tIsr: (?:\\d+,)*(?:${ids.join("|")})\\b`);
  return waitFor(`brokers ${ids} to fall out of sync`, () => !inSync.test(describeTopics(kafka)));
}

export function createTopics(kafka) {
  kafka.createTopic("orders", "1:3:5,2:4:6,3:6:1", "min.insync.replicas=2");
  kafka.createTopic("events", "2:3:5,4:5:1", "min.insync.replicas=1");
  kafka.createTopic("scratch", "6,2", "min.insync.replicas=1");
}

/** Leaves broker 4 up but far behind on all its partitions. Gives the `stop` of a producer to `events`. */
export async function makeBrokerLag(kafka) {
  kafka.stopBroker(4);
  await waitUntilOutOfSync(kafka, 4);
  // Writes to `orders` end here, because it refuses them once a second broker is down.
  const stopOrders = await kafka.produce("orders");
  await stopOrders();
  const stopProducer = await kafka.produce("events");
  // It comes back fetching one batch of records in 25 seconds.
  const slow = ["max.bytes=1", "min.bytes=1000000000", "wait.max.ms=25000"];
  const lines = slow.map((setting) => `replica.fetch.${setting}\n`);
  appendFileSync(join(kafka.folder, "4.properties"), lines.join(""));
  kafka.startBroker(4);
  await waitFor("broker 4", () => kafka.tool("BrokerApiVersionsCommand").includes("(id: 4 "));
  return stopProducer;
}
