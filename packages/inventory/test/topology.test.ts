import { NetworkTopology } from "@topo/core";
import { expect, it } from "vitest";
import { buildTopology, readInventory } from "../src/index";

const TABLE = "192.0.2.1 a1.example /r1/g1\n192.0.2.2 a2.example /r1/g2\n";

it("builds a tree with node groups when the inventory has them", async () => {
  const inventory = await readInventory(TABLE, { nodeGroups: true });
  expect(buildTopology(inventory).rackCount).toBe(1);
  expect(buildTopology(inventory, { random: () => 0 }).rackCount).toBe(1);
  expect(buildTopology(await readInventory(TABLE)).rackCount).toBe(2);
  expect(() => buildTopology(inventory, new NetworkTopology())).toThrow("count as racks");
});

it("leads from any spelling to the host in the tree", async () => {
  const inventory = await readInventory(TABLE);
  const tree = buildTopology(inventory);
  for (const spelling of ["192.0.2.2", "A2", "a2.example.:9866"]) {
    expect(tree.require(inventory.require(spelling)).path).toBe("/r1/g2/a2.example");
  }
  expect(() => inventory.require("192.0.2.3")).toThrow("No single host of the table matches");
});
