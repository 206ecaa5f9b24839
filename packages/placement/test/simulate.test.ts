import { NetworkTopology } from "@topo/core";
import { describe, expect, test } from "vitest";
import {
  assessFailure,
  generateWorkload,
  POLICY_NAMES,
  seededRandom,
  simulate,
} from "../src/index";
import { chanceOfLoss } from "../src/simulation/loss-chance";
import { distinctReplicaSets } from "../src/simulation/replica-sets";
import { racks, subsetsOf, times, withCode } from "./support";

const twoCentres = () => racks([3, 3, 3, 3], (rack) => ({ location: `/d${rack >> 1}/r${rack}` }));

describe("on two data centres", () => {
  const progress = [];
  const options = { blocks: 6000, blockSize: 1, onProgress: (done) => progress.push(done) };
  const simulation = simulate(twoCentres(), options);
  const result = (name) => simulation.policies.find(({ policy }) => policy === name);

  test("every policy runs, the baseline first, with rising progress", () => {
    const ran = simulation.policies.map(({ policy }) => policy);
    expect(ran[0]).toBe("rack-blind");
    expect(ran.toSorted()).toEqual(POLICY_NAMES.toSorted());
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(progress.at(-1)).toBe(1);
  });

  test("traffic is what the rules imply", () => {
    const { writes, reads } = result("hdfs");
    expect(writes.crossRackBytes).toBe(6000);
    expect(result("rack-fault-tolerant").writes.crossRackBytes).toBe(12_000);
    // Two of the three remote racks are in the other centre; half of the racks hold no replica.
    expect(writes.crossDataCentreBytes / 6000).toBeCloseTo(2 / 3, 1);
    expect(reads.crossRackBytes / 6000).toBeCloseTo(1 / 2, 1);
    expect(reads.crossDataCentreBytes / 6000).toBeCloseTo(1 / 6, 1);
  });

  test("the worst loss is what failing that place loses", () => {
    const topology = twoCentres();
    const workload = generateWorkload(topology, { policy: "rack-blind", blocks: 6000 });
    const { rackLoss, dataCentreLoss } = result("rack-blind");
    const losses = topology
      .racks()
      .map(({ path }) => assessFailure(topology, workload, [path]).lost);
    expect(rackLoss.blocks).toBe(Math.max(...losses));
    expect(rackLoss.blocksAtRisk).toBe(losses.reduce((a, b) => a + b));
    expect(assessFailure(topology, workload, dataCentreLoss.location).lost).toBe(
      dataCentreLoss.blocks,
    );
    expect(rackLoss.blocks).toBeGreaterThan(0);
    expect(result("hdfs").rackLoss).toEqual({ blocks: 0, blocksAtRisk: 0 });
  });

  test("load is even, and optimal assignment halves the tasks that are not local", () => {
    const { balance, locality } = result("hdfs");
    expect(balance.fullest).toBeGreaterThan(1);
    expect(balance.fullest).toBeLessThan(1.1);
    const { tasks, optimal, firstCome } = locality;
    expect(optimal.node + optimal.rack + optimal.offRack).toBe(tasks);
    expect(tasks - optimal.node).toBeLessThan((tasks - firstCome.node) / 2);
  });

  test("the seed decides the result", () => {
    const run = (seed) =>
      simulate(twoCentres(), { blocks: 300, seed, policies: ["hdfs"] }).policies;
    expect(run(1)).toEqual(run(1));
    expect(run(2)).not.toEqual(run(1));
  });
});

test("a failure's cost counts every block once", () => {
  const topology = racks([1, 1, 1]);
  const workload = structuredClone(generateWorkload(topology, { blocks: 10 }));
  const cost = (failed) => assessFailure(topology, workload, failed);
  expect(cost([])).toEqual({ failedHosts: 0, lost: 0, degraded: 0, intact: 10 });
  expect(cost(["/r0", "r1h0", "r0h0"])).toEqual({
    failedHosts: 2,
    lost: 0,
    degraded: 10,
    intact: 0,
  });
  for (const typo of ["/r9", "r9h0", "/r0/h9"]) {
    expect(() => cost([typo])).toThrow(withCode("unknown-host"));
    expect(() => simulate(topology, { exclude: [typo] })).toThrow(withCode("unknown-host"));
  }
  expect(cost(["/"])).toEqual({ failedHosts: 3, lost: 10, degraded: 0, intact: 0 });
});

test.each([
  [3, 3],
  [5, 5],
  [8, 6],
  [25, 5],
])(
  "the chance of loss for %i blocks and %i failures is that of trying every outage",
  (blocks, failing) => {
    const topology = racks([4, 4, 4]);
    const workload = generateWorkload(topology, { blocks });
    const outages = subsetsOf(workload.hosts).filter((hosts) => hosts.length === failing);
    const losing = outages.filter((hosts) => assessFailure(topology, workload, hosts).lost > 0);
    const chance = chanceOfLoss(workload, distinctReplicaSets(workload), failing, seededRandom(1));
    expect(chance / (losing.length / outages.length)).toBeCloseTo(1, 1.4);
  },
);

describe("the figures of Cidon et al. for 5,000 hosts, 3 replicas and 1% failing", () => {
  const topology = racks(times(125, () => 40));

  test.each([
    [2, 0.0015],
    [10, 0.0078],
  ])("copysets of scatter width %i lose data with a chance near %f", (scatterWidth, chance) => {
    const { policies } = simulate(topology, {
      policies: ["copyset"],
      scatterWidth,
      blocks: 100_000,
    });
    expect(Math.abs(policies[1].lossChance - chance)).toBeLessThan(0.0001);
  });
});

test("excluded hosts have no share of the load, under any policy", () => {
  const exclude = new Set(["/r3"]).values();
  const { policies } = simulate(racks([1, 1, 1, 5]), { blocks: 20, exclude, policies: ["hdfs"] });
  for (const { balance } of policies)
    expect(balance).toEqual({ fullest: 1, emptiest: 1, deviation: 0 });
});

test("blocks that fall short are counted and explained", () => {
  const [baseline] = simulate(racks([2]), { blocks: 20, policies: [] }).policies;
  expect(baseline).toMatchObject({
    shortBlocks: 20,
    shortfall: { constraint: "hosts" },
    lossChance: 1,
  });
});

test("an empty topology and a workload too large for memory are refused", () => {
  expect(() => simulate(new NetworkTopology())).toThrow(withCode("no-hosts"));
  expect(() => simulate(racks([3]), { blocks: 1e9 })).toThrow(/from 1 to 44739242/);
});
