// Plans and repairs are made from what the listings show, and judged in the true cluster.
import { expect, test } from "vitest";
import { planChange, planRepair } from "../src/index";
import { forEachCase, hostsNamed, isLive, racksOf, SEEDS } from "./truth/truth";

const TIMEOUT = 30_000 + SEEDS.length * 20;
const listing = (text) => () => [{ chunks: text }];

/** Applies a reassignment to the true cluster, and checks each partition that it changes. */
function apply({ hosts, blocks }, reassignment, { drained = [], replication } = {}) {
  const showsRacks = hosts.some(
    ({ showsRack, condition }) => showsRack && !condition.endsWith("down"),
  );
  for (const { topic, partition, replicas: ids } of reassignment?.partitions ?? []) {
    const block = blocks.find((each) => each.topic.name === topic && each.number === partition);
    const before = block.replicas;
    const after = ids.map((id) => {
      const host = hosts[id - 1];
      return before.find((replica) => replica.host === host) ?? { host, lags: false };
    });
    const gone = before.filter((replica) => !after.includes(replica));
    expect(new Set(ids).size).toBe(ids.length);
    expect(block.topic.hasObserver).toBe(false);
    expect(before.some(isLive) || before.some(({ host }) => host.condition === "error")).toBe(true);
    // Kafka refuses a broker that is down, and one that did not answer may be down.
    expect(after.filter(({ host }) => host.condition !== "up")).toEqual([]);
    expect(
      after.filter((replica) => !before.includes(replica) && drained.includes(replica.host)),
    ).toEqual([]);
    if (gone.some(({ lags, host }) => !lags && host.condition === "up")) {
      expect(after.every(isLive)).toBe(true);
    }
    if (after[0] !== before[0] && after.includes(before[0])) expect(isLive(after[0])).toBe(true);
    const live = (replicas) => replicas.filter(isLive).length;
    expect(live(after)).toBeGreaterThanOrEqual(Math.min(live(before), replication ?? Infinity));
    if (after.length < before.length) expect(after.length).toBeGreaterThanOrEqual(block.minIsr);
    // No plan can keep a rack that it is told to leave without being told which rack that is.
    const known = before.filter(({ host }) => {
      const isUnplaced = !host.showsRack || host.condition.endsWith("down");
      return !(drained.includes(host) && (isUnplaced || drained.isRack));
    });
    if (showsRacks) {
      const wanted = Math.min(racksOf(known), after.length, replication ?? Infinity);
      expect(racksOf(after)).toBeGreaterThanOrEqual(wanted);
    }
    block.replicas = after;
  }
}

function randomChange({ roll: { below, one }, hosts }) {
  const { name, location } = one(hosts);
  return {
    drain: one([undefined, undefined, [name], [name], [location]]),
    replication: one([undefined, undefined, undefined, 1, 2, 3]),
    balance: one([undefined, ["leaders"], ["replicas"], ["replicas", "leaders"]]),
    batchMoves: 1 + below(4),
  };
}

test("no repair does harm", { timeout: TIMEOUT }, async () => {
  let moves = 0;
  await forEachCase("kafka", {}, async (cluster) => {
    const plan = await planRepair(listing(cluster.text), cluster.options);
    const racksBefore = cluster.blocks.map(({ replicas }) => racksOf(replicas));
    apply(cluster, plan.reassignment);
    const gained = cluster.blocks.reduce(
      (sum, { replicas }, at) => sum + racksOf(replicas) - racksBefore[at],
      0,
    );
    if (cluster.hosts.every(({ showsRack, condition }) => showsRack && condition === "up")) {
      expect(gained).toBe(plan.moves.length);
    }
    moves += plan.moves.length;
  });
  expect(moves).toBeGreaterThan(SEEDS.length / 40);
});

test("no stage does harm, and a feasible plan makes the change", { timeout: TIMEOUT }, async () => {
  let feasible = 0;
  await forEachCase("kafka", {}, async (cluster) => {
    const change = randomChange(cluster);
    const plan = await planChange(listing(cluster.text), { ...cluster.options, ...change });
    // A failure prints the view, and should show what was asked.
    Object.assign(cluster.view, { change, planned: plan.reassignment });
    const drained = hostsNamed(cluster, change.drain ?? []);
    drained.isRack = change.drain?.[0].startsWith("/");
    // All of a partition's replicas that are down must be replaced at once.
    const down = cluster.hosts.filter(({ condition }) => condition !== "up");
    for (const { reassignment, moves } of plan.stages) {
      expect(moves).toBeLessThanOrEqual(Math.max(change.batchMoves, down.length));
      apply(cluster, reassignment, { drained, replication: change.replication });
    }
    if (!plan.feasible) return;
    feasible++;
    for (const { replicas } of cluster.blocks) {
      expect(replicas.filter(({ host }) => drained.includes(host))).toEqual([]);
      expect(replicas).toHaveLength(change.replication ?? replicas.length);
    }
  });
  expect(feasible).toBeGreaterThan(SEEDS.length / 4);
});

test("a healthy cluster can always give up a broker that has a twin in its rack", {
  timeout: TIMEOUT,
}, async () => {
  let drains = 0;
  await forEachCase("kafka", { clean: true }, async (cluster) => {
    const { hosts, text, options } = cluster;
    const twin = hosts.find((host) =>
      hosts.some((other) => other !== host && other.location === host.location),
    );
    if (!twin) return;
    const plan = await planChange(listing(text), { ...options, drain: [twin.name] });
    const held = cluster.blocks.filter(({ replicas }) =>
      replicas.some(({ host }) => host === twin),
    );
    expect([plan.obstacles, plan.moves.length]).toEqual([[], held.length]);
    drains++;
  });
  expect(drains).toBeGreaterThan(SEEDS.length / 2);
});
