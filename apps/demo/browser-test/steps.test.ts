import { buildTopology, readInventory } from "@topo/inventory";
import { assessFailure, generateWorkload, POLICY_NAMES, simulate } from "@topo/placement";
import { expect, test } from "vitest";
import { EXAMPLES } from "../src/examples";
import { openPage } from "./demo-page";

const topology = buildTopology(await readInventory(EXAMPLES[0].text()));
const figure = (count) => count.toLocaleString("en-US");

const hostsIn = (demo, name) =>
  demo.panel.getByRole("list", { name }).locator("strong").allInnerTexts();

test("two clicks give the path and the distance", async () => {
  const demo = await openPage();
  const before = await demo.picture();
  await demo.clickOnMap("dn1");
  await demo.clickOnMap("dn3");
  await demo.shows("Distance 2 same rack A dn1 /east/rack1 rack1 rack B dn3");
  expect(await demo.picture()).not.toBe(before);
  await demo.clickOnMap("dn7");
  await demo.shows(
    /Distance 4 same data centre A dn7 \S+ rack2 rack east data centre rack1 rack B/,
  );
  await demo.clickOnMap("dn36");
  await demo.shows("Distance 6 different data centres");
  await demo.expectAccessible();
});

test("node groups are a level of the path", async () => {
  const demo = await openPage();
  await demo.choose("Example", "Node groups");
  await demo.shows("18 hosts in 3 racks", demo.map);
  await demo.clickOnMap("vm1");
  await demo.clickOnMap("vm2");
  await demo.shows("Distance 2 same node group");
  await demo.clickOnMap("vm4");
  await demo.shows("Distance 4 same rack");
});

test("a write follows the writer and the policy, and names each cross-rack hop", async () => {
  const demo = await openPage();
  await demo.step("Write");
  await demo.clickOnMap("dn20");
  await demo.shows(
    /1 cross-rack hop for 3 replicas W dn20 .* to its own disk 1 dn20 .* to another/,
  );
  await demo.shows("within the rack, distance 2");
  await demo.expectAccessible();

  await demo.choose("Policy", "rack-fault-tolerant");
  await demo.choose("Replicas", "5");
  await demo.shows("4 cross-rack hops for 5 replicas");
  const [, ...replicas] = await hostsIn(demo, "Pipeline");
  expect(new Set(replicas.map((name) => topology.rackOf(name))).size).toBe(5);
  await demo.press("Write another block");
  await expect.poll(async () => (await hostsIn(demo, "Pipeline")).slice(1)).not.toEqual(replicas);
});

test("a write that falls short says why", async () => {
  const demo = await openPage();
  await demo.paste("a /r1\nb /r2\n");
  await demo.step("Write");
  await demo.shows(/for 2 replicas .* ▲ .*hosts/);
});

test("a reader gets the written block's replicas, nearest first", async () => {
  const demo = await openPage();
  await demo.step("Write");
  await demo.shows("for 3 replicas");
  const [, first, second, third] = await hostsIn(demo, "Pipeline");
  await demo.press("Next: Read →");
  await demo.clickOnMap(third);
  await expect.poll(() => hostsIn(demo, "Order")).toEqual([third, second, first]);
  await demo.shows(/distance 0 same host .* distance 2 same rack/);
  await demo.expectAccessible();
});

test("a failed host, rack or data centre loses what the library says", async () => {
  const demo = await openPage();
  async function expectLosses(...failed) {
    const losses = ["rack-blind", "hdfs", "rack-fault-tolerant"].map((policy) => {
      const { lost } = assessFailure(topology, generateWorkload(topology, { policy }), failed);
      return [policy, figure(lost)];
    });
    await expect.poll(() => demo.chart("Blocks lost")).toEqual(Object.fromEntries(losses));
  }
  await demo.step("Fail");
  await demo.clickOnMap("rack /east/rack2");
  await demo.shows(/0 blocks lost of 10,000 .* 6 hosts down/);
  await expectLosses("/east/rack2");
  expect((await demo.chart("Blocks lost"))["rack-blind"]).not.toBe("0");
  await demo.clickOnMap("dn19");
  await expectLosses("/east/rack2", "dn19");
  await demo.clickOnMap("data centre /east");
  await demo.shows("19 hosts down");
  await expectLosses("/east", "dn19");
  await demo.expectAccessible();

  await demo.press("Restore dn19");
  await demo.choose("Policy", "rack-fault-tolerant");
  await demo.page.getByLabel("Spread over data centres").check();
  await demo.shows(/ 0 blocks lost .* 18 hosts down/);
  await demo.clickOnMap("dn1");
  await demo.shows(" 0 hosts down");
});

test("the charts set every policy beside rack-blind placement", async () => {
  const demo = await openPage();
  await demo.step("Compare");
  const { policies } = simulate(topology);
  const losses = policies.map(({ policy, rackLoss }) => [policy, figure(rackLoss.blocks)]);
  await expect.poll(() => demo.chart("lost with a rack")).toEqual(Object.fromEntries(losses));
  const hops = await demo.chart("Cross-rack hops");
  expect(Object.keys(hops).sort()).toEqual([...POLICY_NAMES].sort());
  expect(hops).toMatchObject({ hdfs: "1.00", "rack-fault-tolerant": "2.00" });
  await demo.expectAccessible();
});

test("long work shows progress, and gives way to the next request", async () => {
  const demo = await openPage();
  await demo.choose("Example", "100,000 hosts");
  await demo.shows("100,000 hosts in 2,500 racks", demo.map);
  await demo.step("Compare");
  await demo.page.locator('progress[aria-label="Simulating the policies"][value]').waitFor();
  await demo.choose("Example", "Node groups");
  await demo.shows("10,000 blocks of 3 replicas each");
});
