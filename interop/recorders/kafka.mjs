// Records the Kafka fixtures of packages/audit/test/fixtures from real brokers:
//
//   node interop/recorders/kafka.mjs FOLDER
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startKafka } from "../support/kafka-cluster.mjs";
import {
  createTopics,
  describeTopics,
  makeBrokerLag,
  RACKS,
  waitUntilOutOfSync,
} from "../support/unwell-kafka.mjs";

const [out] = process.argv.slice(2);
// A broker that stops says nothing to the controller, just as one that is killed.
const settings = { "controlled.shutdown.enable": false, "broker.session.timeout.ms": 20_000 };
const kafka = await startKafka(RACKS, { settings });

function record(state) {
  writeFileSync(join(out, `${state}-topics.txt`), describeTopics(kafka));
  // Each broker lists some ninety API versions. The first is enough.
  const brokers = kafka.tool("BrokerApiVersionsCommand").replace(/^(\t.*),\n(?:\t.*\n)+/gm, "$1\n");
  writeFileSync(join(out, `${state}-brokers.txt`), brokers);
}

try {
  mkdirSync(out, { recursive: true });
  createTopics(kafka);
  record("well");
  await makeBrokerLag(kafka);
  kafka.stopBroker(6);
  await waitUntilOutOfSync(kafka, 6);
  record("unwell");
} finally {
  await kafka.stop();
}
