import { NetworkTopology } from "@topo/core";
import { simulate } from "@topo/placement";
import { expect, test } from "vitest";

// The paper's two figures for copysets are unit tests; this one needs ten million blocks.
test("random placement of a full cluster loses data 99.99% of the time, as in Cidon et al.", () => {
  const topology = new NetworkTopology();
  for (let id = 0; id < 5000; id++) topology.add({ name: `h${id}`, location: `/r${id % 125}` });
  const { failingHosts, policies } = simulate(topology, { policies: [], blocks: 10_000_000 });
  expect(failingHosts).toBe(50);
  expect(Math.abs(policies[0].lossChance - 0.9999)).toBeLessThan(0.0002);
});
