import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { waitFor } from "./hdfs-cluster.mjs";

export const RACKS = ["a", "a", "b", "b", "c", "c"];

/** Each topic's replicas and its `min.insync.replicas`. */
const TOPICS = {
  orders: ["1:3:5,2:4:6,3:6:1", 2],
  events: ["2:3:5,4:5:1", 1],
  scratch: ["6,2", 1],
};

export const describeTopics = (kafka) => kafka.tool("TopicCommand", "--describe");

export function waitUntilOutOfSync(kafka, ...ids) {
  const inSync = new RegExp(`Leader: \\d+\\t.*\\tIsr: (?:\\d+,)*(?:${ids.join("|")})\\b`);
  return waitFor(`brokers ${ids} to fall out of sync`, () => !inSync.test(describeTopics(kafka)));
}

export function createTopics(kafka) {
  for (const [topic, [replicas, minInSync]] of Object.entries(TOPICS)) {
    const config = `min.insync.replicas=${minInSync}`;
    kafka.tool(
      "TopicCommand",
      "--create",
      "--topic",
      topic,
      "--replica-assignment",
      replicas,
      "--config",
      config,
    );
  }
}

/** Leaves broker 4 up but far behind on these topics. Gives the `stop` of their producer. */
export async function makeBrokerLag(kafka, ...topics) {
  kafka.stopBroker(4);
  await waitUntilOutOfSync(kafka, 4);
  const stopProducer = await kafka.produce(...topics);
  // It comes back fetching one batch of records in 25 seconds.
  const slow = ["max.bytes=1", "min.bytes=1000000000", "wait.max.ms=25000"];
  const lines = slow.map((setting) => `replica.fetch.${setting}\n`);
  appendFileSync(join(kafka.folder, "4.properties"), lines.join(""));
  kafka.startBroker(4);
  await waitFor("broker 4", () => kafka.tool("BrokerApiVersionsCommand").includes("(id: 4 "));
  return stopProducer;
}
