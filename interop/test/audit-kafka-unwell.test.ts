import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startKafka } from "../support/kafka-cluster.mjs";
import { topoJson } from "../support/topo-json.mjs";
import {
  createTopics,
  describeTopics,
  makeBrokerLag,
  RACKS,
  waitUntilOutOfSync,
} from "../support/unwell-kafka.mjs";

let kafka;

beforeAll(async () => {
  // A broker can only register again once its last session has timed out.
  kafka = await startKafka(RACKS, { settings: { "broker.session.timeout.ms": 20_000 } });
  createTopics(kafka);
});

afterAll(() => kafka?.stop());

test("with a broker down, one lagging and a partition offline, a yes loses no record", async () => {
  const stopProducer = await makeBrokerLag(kafka);
  kafka.stopBroker(6);
  await waitUntilOutOfSync(kafka, 6);

  const listing = describeTopics(kafka);
  const brokers = join(kafka.folder, "brokers.txt");
  writeFileSync(brokers, kafka.tool("BrokerApiVersionsCommand"));
  const audit = (...args) => topoJson(["audit", "-", "--brokers", brokers, ...args], listing);
  expect(audit()).toMatchObject({ exit: 1, missing: 1, underReplicated: 3 });
  // The lagging broker is the third replica of events-1.
  expect(audit("--fail", "1", "5", "--list-lost").failure.lostBlocks).toContainEqual(
    expect.objectContaining({ file: "events", block: "1" }),
  );

  // Broker 1 is the controller, so it stays.
  const allowed = [];
  for (const id of [2, 3, 5, 4]) {
    if (audit("--fail", ...[...allowed, id].map(String)).failure.safe) allowed.push(id);
  }
  expect(allowed).toEqual([5, 4]);
  const short = (kind) =>
    kafka.tool("TopicCommand", "--describe", kind).match(/Topic: \S+\tPartition: \d+/g);
  const before = ["--unavailable-partitions", "--under-min-isr-partitions"].map(short);
  expect(audit().belowMinIsr).toBe(before[1].length);
  for (const id of allowed) kafka.stopBroker(id);
  await waitUntilOutOfSync(kafka, ...allowed);
  expect(["--unavailable-partitions", "--under-min-isr-partitions"].map(short)).toEqual(before);

  const { acknowledged, ...faults } = await stopProducer();
  expect(acknowledged).toBeGreaterThan(0);
  expect(faults).toEqual({ refused: 0, lost: 0 });
});
