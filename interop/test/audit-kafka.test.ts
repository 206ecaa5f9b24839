import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { waitFor } from "../support/hdfs-cluster.mjs";
import { startKafka } from "../support/kafka-cluster.mjs";
import { topoJson } from "../support/topo-json.mjs";

let kafka;
let brokers;

const describeTopics = (...filter) => kafka.tool("TopicCommand", "--describe", ...filter);
const topo = (command, listing, ...args) =>
  topoJson([command, "-", "--brokers", brokers, ...args], listing);
const partitionsIn = (text) =>
  [...text.matchAll(/Topic: (\S+)\tPartition: (\d+)/g)]
    .map(([, topic, id]) => `${topic} ${id}`)
    .sort();
const leadersIn = (text) =>
  [...text.matchAll(/Topic: (\S+)\tPartition: (\d+)\t.*?\tReplicas: (\d+)/g)]
    .map((match) => match.slice(1).join(" "))
    .sort();

beforeAll(async () => {
  kafka = await startKafka(["a", "a", "b", "b", "c"]);
  const settings = ["min.insync.replicas=2", "cleanup.policy=compact,delete"];
  kafka.createTopic("orders", "1:2:3,3:4:5,1:3:5", ...settings);
  kafka.createTopic("audit.log", "3:4,2:1,5:1");
  kafka.createTopic("scratch", "4,2");
  brokers = join(kafka.folder, "brokers.txt");
  writeFileSync(brokers, kafka.tool("BrokerApiVersionsCommand"));
});

afterAll(() => kafka?.stop());

test("Kafka takes the reassignment, which mends every partition and keeps its leader", async () => {
  const before = describeTopics();
  expect(topo("audit", before)).toMatchObject({
    exit: 1,
    blocks: 8,
    misReplicated: 4,
    underReplicated: 0,
    missing: 0,
    lostIfRackFails: { "/a": 2, "/b": 2, "/c": 0 },
  });

  const file = join(kafka.folder, "reassignment.json");
  const plan = topo("repair", before, "--out", file);
  expect([plan.exit, plan.moves.length, plan.lowerBound]).toEqual([0, 4, 4]);
  const reassign = (action) =>
    kafka.tool("reassign.ReassignPartitionsCommand", action, "--reassignment-json-file", file);
  expect(reassign("--execute")).toContain("Successfully started partition reassignments");
  await waitFor("the moves", () => reassign("--verify").match(/is completed/g)?.length === 4);

  const after = describeTopics();
  expect(topo("audit", after)).toMatchObject({ exit: 0, blocks: 8, misReplicated: 0 });
  expect(leadersIn(after)).toEqual(leadersIn(before));
  expect(leadersIn(after)).toHaveLength(8);
  expect(topo("repair", after).reassignment).toBeUndefined();
});

test("stopping a rack takes offline exactly the partitions predicted", async () => {
  const { failure } = topo("audit", describeTopics(), "--fail", "/b", "--list-lost");
  const predicted = failure.lostBlocks.map(({ file, block }) => `${file} ${block}`).sort();
  expect(predicted).toContain("scratch 0");

  kafka.stopBroker(3);
  kafka.stopBroker(4);
  const listing = await waitFor("rack b to leave", () => {
    const text = describeTopics();
    return !/Leader: [34]|Isr: [\d,]*[34],|Isr: [\d,]*,[34]/.test(text) && text;
  });

  expect(partitionsIn(describeTopics("--unavailable-partitions"))).toEqual(predicted);
  const short = partitionsIn(describeTopics("--under-replicated-partitions"));
  writeFileSync(brokers, kafka.tool("BrokerApiVersionsCommand"));
  expect(topo("audit", listing)).toMatchObject({
    missing: predicted.length,
    underReplicated: short.filter((partition) => !predicted.includes(partition)).length,
  });
});
