import { describe, expect, test } from "vitest";
import { auditListing } from "../src/index";
import { audit, brokersIn, codeOf, fixture, repair, restart, table, topicText } from "./support";

const TOPICS = fixture("kafka/topics.txt");
const brokers = await brokersIn(["east-r1", "east-r1", "east-r2", "east-r2", "west-r1", "west-r1"]);

test("only replicas in sync are copies, and a move is judged by where it ends", async () => {
  expect(await audit(TOPICS, { brokers })).toMatchObject({
    system: "kafka",
    blocks: 4,
    files: 2,
    misReplicated: 1,
    underReplicated: 1,
    missing: 1,
    lostIfRackFails: { "/east-r1": 1, "/east-r2": 0, "/west-r1": 0 },
  });
});

test("an offline partition is left as it is, and reported as not mended", async () => {
  const inSync = TOPICS.replace("Isr: 1,2\t", "Isr: 1,2,4\t");
  const { reassignment, lowerBound, leftovers } = await repair(inSync, { brokers });
  expect(reassignment.partitions).toMatchObject([
    { topic: "orders", partition: 1, replicas: [1, expect.toBeOneOf([5, 6]), 4] },
  ]);
  expect([lowerBound, leftovers[0].code]).toEqual([1, "missing"]);
});

test.each([
  ["pasted with blanks", (text) => text.replaceAll("\t", "    ")],
  [
    "from an old release",
    (text) => text.replace(/^Topic.*/gm, (line) => line.replaceAll(": ", ":")),
  ],
  ["with a vendor's fields", (text) => text.replaceAll("\tElr", "\tOffline: \tObservers: 9\tElr")],
  ["with log lines", (text) => text.replaceAll("\n", "\r\n[2027-01-03] WARN slow\r\n")],
])("%s it reads the same", async (_, edit) => {
  expect(await audit(edit(TOPICS), { brokers })).toEqual(await audit(TOPICS, { brokers }));
});

test.each([
  ["cut within a topic", TOPICS.slice(0, TOPICS.indexOf("\tTopic: orders\tPartition: 2"))],
  ["cut within a line", TOPICS.slice(0, TOPICS.lastIndexOf("\tIsr"))],
  ["filtered", TOPICS.replace(/^Topic.*\n/gm, "")],
  ["given twice", TOPICS + TOPICS],
  ["with a partition twice", TOPICS.replace("Partition: 1", "Partition: 0")],
  ["ended by an error", `${TOPICS}Error while executing topic command : Timed out\n`],
])("a listing %s is refused with the right command", async (_, text) => {
  await expect(audit(text, { brokers })).rejects.toThrow(
    /^listing.txt:\d+: .*kafka-topics.sh .* --describe/,
  );
});

describe("the broker list", () => {
  test("is needed, and may be given as the table", async () => {
    await expect(audit(TOPICS)).rejects.toThrow("Add `brokers`");
    expect(await audit(TOPICS, { inventory: brokers })).toEqual(await audit(TOPICS, { brokers }));
  });

  test("links ids to the hosts of a table, whose racks then count", async () => {
    const inventory = await table(
      [1, 2, 3, 4, 5, 6].map((id) => `k${id} /d${id % 2}/r${id}\n`).join(""),
    );
    expect(await audit(TOPICS, { brokers, inventory })).toMatchObject({ misReplicated: 0 });
    expect(await audit(TOPICS, { brokers, inventory, spreadDepth: 1 })).toMatchObject({
      misReplicated: 1,
    });
  });

  test("lacks a broker that is down, which is reported and takes no replica", async () => {
    const plan = await repair(topicText([[[1, 2]], [[3, 9], [3]]]), { brokers });
    expect(plan.warnings).toMatchObject([{ code: "unusable-brokers" }, { code: "unverified" }]);
    expect(plan.moves.map(({ to }) => to)).toEqual(["4"]);
  });
});

describe("stopping brokers", () => {
  const text = topicText([[[1, 3, 5]]], { configs: "retention.ms=1,min.insync.replicas=2" });

  test("takes ids, names and racks", async () => {
    expect((await audit(text, { brokers, fail: ["1", "k3", "/west-r1"] })).lost).toBe(1);
    expect(await codeOf(audit(text, { brokers, fail: ["7"] }))).toBe("unknown-host");
  });

  test("does not rely on a broker that the broker list lacks", async () => {
    const { failure } = await audit(topicText([[[1, 9]]]), { brokers, fail: ["1"] });
    expect(failure).toMatchObject({ safe: false, doubts: [{ code: "undependable-hosts" }] });
  });

  test("must leave min.insync.replicas", async () => {
    expect((await audit(text, { brokers, fail: ["1"] })).ok).toBe(true);
    const { ok, failure } = await audit(text, { brokers, fail: ["1", "3"] });
    expect([ok, failure.doubts[0].code]).toEqual([false, "below-min-isr"]);
    expect((await restart(text, { brokers })).batches).toHaveLength(3);
  });
});

test("a further listing that has no topic is refused, since its export failed", async () => {
  const listings = [{ chunks: topicText([[[1, 2]]]) }, { chunks: "", file: "second.txt" }];
  await expect(auditListing(listings)).rejects.toMatchObject({
    code: "not-a-listing",
    file: "second.txt",
  });
});

test("a dead broker of unknown rack may hold an offline partition, in any rack", async () => {
  const text = topicText([[[1, 2]], [[7]]], { configs: "min.insync.replicas=1" }).replace(
    "Leader: 7",
    "Leader: none",
  );
  const doubtsOf = async (name) => (await audit(text, { brokers, fail: [name] })).failure.doubts;
  expect(await doubtsOf("/west-r1")).toMatchObject([{ code: "missing", hosts: ["7"] }]);
  expect(await doubtsOf("5")).toEqual([]);
});
