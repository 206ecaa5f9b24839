import { buildTopology, readInventory } from "@topo/inventory";
import { assessFailure, generateWorkload, POLICY_NAMES, simulate } from "@topo/placement";
import { expect, test } from "vitest";
import { EXAMPLES } from "../src/examples";
import { findOnMap } from "./browser.mjs";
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
  // Polling could miss the bar on a fast machine.
  await demo.page.evaluate(() => {
    globalThis.progressed = new Promise((resolve) => {
      const bar = 'progress[aria-label="Simulating the policies"][value]';
      const observer = new MutationObserver(() => document.querySelector(bar) && resolve(true));
      observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    });
  });
  await demo.step("Compare");
  await demo.page.evaluate("progressed");
  await demo.choose("Example", "Node groups");
  await demo.shows("10,000 blocks of 3 replicas each");
});

test("a picked host whose row is deleted is not replaced by another", async () => {
  const demo = await openPage();
  await demo.clickOnMap("dn3");
  await demo.clickOnMap("dn30");
  await demo.deleteLine("dn3,");
  await demo.shows("Pick A again dn3 is no longer in the table");
  await demo.clickOnMap("dn29");
  await demo.shows(/Distance 2 .* A dn29 .* B dn30/);

  await demo.step("Write");
  await demo.shows("W dn2 ");
  await demo.deleteLine("dn2,");
  await demo.shows("Pick the writer again dn2 is no longer in the table");
  await demo.step("Read");
  await demo.shows("No block to read");
});

test("a failed host stays down when the table moves it, and a double click fails once", async () => {
  const demo = await openPage();
  await demo.step("Fail");
  await demo.page.mouse.dblclick(...(await findOnMap(demo.page, "dn2")));
  await demo.shows(/✕ dn2 .* 1 host down/);
  await demo.goToLine("dn2,");
  await demo.page.keyboard.type("0");
  await demo.shows("36 hosts in 7 racks", demo.map);
  await demo.settled();
  await demo.shows(/✕ dn2 .* 1 host down/);

  await demo.deleteLine("dn2,");
  await demo.shows(/No longer on the map.* dn2.* 0 hosts down/);
  await demo.page.getByRole("button", { name: "Fail a rack" }).dblclick();
  await demo.shows("5 hosts down");
});

test("two levels above the racks are told apart", async () => {
  const demo = await openPage();
  await demo.paste("a /eu/fra/r1\nb /eu/fra/r2\nc /eu/ams/r1\nd /us/nyc/r1\n");
  await demo.shows("4 hosts", demo.map);
  await demo.search("/eu/fra/r1/a");
  await demo.search("/eu/ams/r1/c");
  await demo.shows(/Distance 6 same level-1 domain .* fra level-2 domain/);
  await demo.step("Write");
  await demo.choose("Policy", "rack-fault-tolerant");
  await demo.page.getByLabel("Spread over level-2 domains").check();
  await demo.shows(/to another level-2 domain/);
  for (const step of ["Write", "Fail", "Compare"]) {
    await demo.step(step);
    await demo.settled();
    expect(await demo.panel.innerText()).not.toContain("data centre");
  }
});

test("a spread that is not shown is not in force", async () => {
  const demo = await openPage();
  await demo.step("Fail");
  await demo.press("Fail a data centre");
  await demo.shows("18 hosts down");
  const unspread = await demo.chart("Blocks lost");
  await demo.choose("Policy", "rack-fault-tolerant");
  await demo.page.getByLabel("Spread over data centres").check();
  await expect.poll(() => demo.chart("Blocks lost")).not.toEqual(unspread);
  await demo.choose("Policy", "hdfs");
  await expect.poll(() => demo.chart("Blocks lost")).toEqual(unspread);
});
