import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { openPage } from "./demo-page";
import { recording } from "./recording";

test("a dropped listing shows its hosts, its faults and what a rack would take", async () => {
  const demo = await openPage();
  await demo.drop("fsck.txt.gz", gzipSync(recording("fsck-racks.txt")));
  await demo.shows("6 hosts in 3 racks", demo.map);
  await demo.shows(/68 blocks .* 37 mis-replicated, 2 under-replicated, 0 missing/);
  expect(await demo.chart("Lost if one rack fails")).toEqual({
    "/dc1/rack1": "41",
    "/dc1/rack2": "0",
    "/dc1/rack3": "0",
  });
  // Stopping this rack on the recorded cluster did lose 41 blocks.
  await demo.clickOnMap("rack /dc1/rack1");
  await demo.shows(/41 blocks lost .* 3 hosts down/);
  await demo.expectAccessible();
  await demo.clickOnMap("data centre /dc1");
  await demo.shows("68 blocks lost");

  await demo.press("Close the listing");
  await demo.shows("36 hosts in 6 racks", demo.map);
});

test("a listing without racks takes them from a table, opened after it or before", async () => {
  const demo = await openPage();
  await demo.drop("fsck.txt", recording("fsck-locations.txt"));
  await demo.shows("Nothing gives the rack", demo.map);
  await demo.drop("topology.data", recording("topology.data"));
  await demo.press("/dc1/rack1");
  await demo.shows("41 blocks lost");

  await demo.press("Close the listing");
  await demo.drop("again.txt", recording("fsck-locations.txt"));
  await demo.shows("37 mis-replicated");
});

test("the node groups of an example do not carry over to a listing", async () => {
  const demo = await openPage();
  await demo.choose("Example", "Node groups");
  await demo.drop("fsck.txt", recording("fsck-racks.txt"));
  await demo.shows("6 hosts in 3 racks", demo.map);
  await demo.page.getByLabel("Has node groups").check();
  await demo.shows("6 hosts in 1 rack", demo.map);
});

test("a listing that was cut short is an error, with no figures left from the last", async () => {
  const demo = await openPage();
  const whole = recording("fsck-racks.txt");
  await demo.drop("whole.txt", whole);
  await demo.shows("68 blocks");
  await demo.drop("cut.txt", whole.slice(0, whole.indexOf("Status:")));
  await demo.shows(/cut short.* hdfs fsck/, demo.map);
  expect(await demo.panel.innerText()).not.toContain("68 blocks");
});

test("a Kafka listing takes its racks from the broker list", async () => {
  const demo = await openPage();
  const brokers = [1, 2, 3].map(
    (id) => `b${id}.test:9092 (id: ${id} rack: ${id < 3 ? "a" : "b"}) -> (\n)\n`,
  );
  await demo.drop("brokers.txt", brokers.join(""));
  await demo.shows("Detected: kafka", demo.table);
  await demo.drop(
    "topics.txt",
    [
      "Topic: orders\tPartitionCount: 2\tReplicationFactor: 2\tConfigs: ",
      "\tTopic: orders\tPartition: 0\tLeader: 1\tReplicas: 1,2\tIsr: 1,2",
      "\tTopic: orders\tPartition: 1\tLeader: 2\tReplicas: 2,3\tIsr: 2,3\n",
    ].join("\n"),
  );
  await demo.press("/a");
  await demo.shows("1 partition lost in 1 topic, with 2 hosts down");
});
