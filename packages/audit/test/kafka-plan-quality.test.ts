// What makes a plan good to run, beyond being safe and short. Each property holds on seeded clusters.
import { describe, expect, test } from "vitest";
import { planSummary } from "../src/index";
import { listingOf, plan } from "./kafka-plan-support";
import { dice } from "./random-cluster";
import { brokersIn, codeOf, repair } from "./support";

const GIB = 2 ** 30;
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const spread = (values) => Math.max(...values) - Math.min(...values);
const codes = (problems) => problems.map(({ code }) => code);
const idsFrom = (first, count) => times(count, (at) => first + at);
/** Broker 1 is in rack a, 2 in b, 3 in c, 4 in a again. */
const threeRacks = (brokers) => times(brokers, (at) => "abc"[at % 3]);
const seeds = (count) => times(count, dice);
const loads = ({ hosts }, measure, ids) =>
  ids.map((id) => hosts.find(({ name }) => name === `${id}`).after[measure]);

/** One replica in each rack, on the first `brokers` brokers, in any order. */
function topicsOn({ below, some }, brokers, sizes) {
  const partition = () => some([1, 2, 3], 3).map((id) => id + 3 * below(brokers / 3));
  return Object.fromEntries(sizes.map((size, at) => [`t${at}`, times(size, partition)]));
}

function applied(topics, ...reassignments) {
  const next = structuredClone(topics);
  for (const { topic, partition, replicas } of reassignments.flatMap((r) => r?.partitions ?? [])) {
    next[topic][partition] = replicas;
  }
  return next;
}

/** `sizes` has the bytes of each partition, by topic. */
function logDirsOf(topics, sizes, brokers, disk = () => ({})) {
  const all = Object.entries(topics).flatMap(([topic, partitions]) =>
    partitions.map((ids, at) => ({ ids, partition: `${topic}-${at}`, size: sizes[topic][at] })),
  );
  return idsFrom(1, brokers).map((broker) => {
    return {
      broker,
      failed: [],
      logs: all.filter(({ ids }) => ids.includes(broker)),
      ...disk(broker),
    };
  });
}

const sizesOf = (topics, size) =>
  Object.fromEntries(Object.entries(topics).map(([topic, all]) => [topic, all.map(size)]));
const skewed =
  ({ below }) =>
  () =>
    (10 + below(10)) * 2 ** (20 + below(8));
const ledBy = (partitions, ids) =>
  ids.map((id) => partitions.filter(([first]) => first === id).length);

describe("leaders", () => {
  test("those that must move are spread, and no other changes", async () => {
    for (const roll of seeds(20)) {
      const topics = topicsOn(roll, 3, [6 + roll.below(30), 6]);
      const moved = await plan(threeRacks(6), topics, { drain: ["1-3"] });
      expect(spread(loads(moved, "leaders", [4, 5, 6]))).toBeLessThanOrEqual(1);
      const one = await plan(threeRacks(6), topics, { drain: ["1"] });
      expect(one.leaderChanges).toBe(ledBy(Object.values(topics).flat(), [1])[0]);
    }
  });

  test("each topic's are within two, and a second plan is empty", async () => {
    for (const roll of seeds(30)) {
      const topics = topicsOn(
        roll,
        3,
        times(2 + roll.below(6), () => roll.one([3, 6, 12, 24, 50])),
      );
      const result = await plan(threeRacks(6), topics);
      const next = applied(topics, result.reassignment);
      expect(result.moves).toHaveLength(result.lowerBound);
      expect(spread(loads(result, "leaders", idsFrom(1, 6)))).toBeLessThanOrEqual(1);
      for (const partitions of Object.values(next)) {
        expect(spread(ledBy(partitions, idsFrom(1, 6)))).toBeLessThanOrEqual(2);
      }
      expect((await plan(threeRacks(6), next)).reassignment).toBeUndefined();
    }
  });

  test("one topic's are evened, though the totals were even", async () => {
    const all = (replicas) => times(12, () => replicas);
    const topics = { t: all([1, 2, 3]), u: all([2, 3, 1]), v: all([3, 1, 2]) };
    const options = { balance: ["leaders"], topics: ["t"] };
    const next = applied(topics, (await plan(threeRacks(3), topics, options)).reassignment);
    expect(spread(ledBy(next.t, [1, 2, 3]))).toBeLessThanOrEqual(2);
    expect([next.u, next.v]).toEqual([topics.u, topics.v]);
    expect((await plan(threeRacks(3), next, options)).reassignment).toBeUndefined();
  });

  test("on so many brokers that few pairs share two partitions, the bytes led end near", async () => {
    for (const roll of seeds(3)) {
      const topics = topicsOn(roll, 600, Array(300).fill(40));
      const sizes = sizesOf(topics, skewed(roll));
      const options = { logDirs: logDirsOf(topics, sizes, 600), balance: ["leaders"] };
      const next = applied(topics, (await plan(threeRacks(600), topics, options)).reassignment);
      const led = Array(600).fill(0);
      for (const [topic, partitions] of Object.entries(next))
        for (const [at, [first]] of partitions.entries()) led[first - 1] += sizes[topic][at];
      const far = led.filter((bytes) => Math.abs((600 * bytes) / sum(led) - 1) > 0.15);
      expect(far.length).toBeLessThan(30);
      expect((await plan(threeRacks(600), next, options)).reassignment).toBeUndefined();
    }
  });

  test("with sizes, the bytes led end near each other", async () => {
    for (const roll of seeds(10)) {
      const topics = topicsOn(
        roll,
        3,
        times(10, () => 24),
      );
      const sizes = sizesOf(topics, skewed(roll));
      const logDirs = logDirsOf(topics, sizes, 6);
      const next = applied(topics, (await plan(threeRacks(6), topics, { logDirs })).reassignment);
      const led = idsFrom(1, 6).map((id) =>
        sum(Object.keys(next).flatMap((t) => sizes[t].filter((_, at) => next[t][at][0] === id))),
      );
      expect(Math.max(...led) / Math.min(...led)).toBeLessThan(1.3);
    }
  });

  test("a raise from one replica spreads each broker's successors", async () => {
    for (const roll of seeds(30)) {
      const ids = idsFrom(1, roll.one([3, 6, 9]));
      const leaders = times(ids.length * 12, (at) => [ids[at % ids.length]]);
      const topics = { t: roll.one([leaders, leaders.toSorted()]) };
      const result = await plan(threeRacks(ids.length), topics, { replication: roll.one([2, 3]) });
      const { t } = applied(topics, result.reassignment);
      expect([result.moves.length, result.leaderChanges]).toEqual([result.lowerBound, 0]);
      for (const id of ids) {
        const heirs = ledBy(
          t.filter(([first]) => first === id).map((all) => all.slice(1)),
          ids,
        );
        expect(Math.max(...heirs)).toBeLessThanOrEqual(12 / ((2 * ids.length) / 3) + 1);
      }
    }
  });
});

describe("bytes", () => {
  test("a huge partition is not copied to fill new brokers", async () => {
    for (const roll of seeds(20)) {
      const topics = topicsOn(roll, 6, [300]);
      const huge = roll.below(300);
      const sizes = sizesOf(topics, (_, at) => (at === huge ? 2048 : 1) * GIB);
      const result = await plan(threeRacks(9), topics, { logDirs: logDirsOf(topics, sizes, 9) });
      expect([result.lowerBound, result.moves.length, result.bytes / GIB]).toEqual([300, 300, 300]);
    }
  });

  test("with a capacity, a plan is within the tolerance or not feasible, under a true bound", async () => {
    let feasible = 0;
    for (const roll of seeds(20)) {
      const topics = topicsOn(
        roll,
        6,
        times(10, () => 24),
      );
      const sizes = sizesOf(topics, skewed(roll));
      const fair = sum(Object.values(sizes).flat()) / 3;
      const options = { logDirs: logDirsOf(topics, sizes, 9), balance: ["replicas", "bytes"] };
      const capacity = fair * roll.one([0.8, 1.15, 1.15]);
      const result = await plan(threeRacks(9), topics, { ...options, capacity });
      const off = loads(result, "bytes", idsFrom(1, 9)).map((bytes) => Math.abs(bytes / fair - 1));
      expect(result.feasible).toBe(Math.max(...off) <= 0.01);
      const unlimited = await plan(threeRacks(9), topics, options);
      expect(result.lowerBoundBytes).toBeLessThanOrEqual(unlimited.bytes);
      expect(result.lowerBound).toBeLessThanOrEqual(unlimited.moves.length);
      feasible += Number(result.feasible);
    }
    expect(feasible).toBeGreaterThan(8);
  });

  test("a second plan is empty, also when no balance was found", async () => {
    let unbalanced = 0;
    for (const roll of seeds(60)) {
      const topics = topicsOn(
        roll,
        6,
        times(1 + roll.below(4), () => 3 + roll.below(12)),
      );
      const sizes = sizesOf(topics, skewed(roll));
      const balance = roll.one([
        ["bytes"],
        ["replicas", "bytes"],
        ["replicas", "leaders", "bytes"],
      ]);
      const planFor = (now) =>
        plan(threeRacks(9), now, { balance, logDirs: logDirsOf(now, sizes, 9) });
      const first = await planFor(topics);
      expect((await planFor(applied(topics, first.reassignment))).reassignment).toBeUndefined();
      unbalanced += Number(!first.feasible);
    }
    expect(unbalanced).toBeGreaterThan(20);
  });

  test("a partition that prevents a balance is named, and the rest are evened", async () => {
    const topics = topicsOn(dice(1), 9, [300]);
    const sizes = sizesOf(topics, (_, at) => (at === 7 ? 2048 : 1) * GIB);
    const options = { logDirs: logDirsOf(topics, sizes, 9), balance: ["bytes"] };
    const result = await plan(threeRacks(9), topics, options);
    expect(result.obstacles).toMatchObject([
      { message: expect.stringContaining("t0-7 (2.0 TiB)") },
    ]);
    expect(result.obstacles[0].hosts.toSorted()).toEqual(topics.t0[7].toSorted().map(String));
    expect(planSummary(result)[0]).toContain("cannot be made");
  });

  test("too little room is told from a packing that was not found", async () => {
    const topics = { t: [[1], [1], [1], [1]] };
    const logDirs = logDirsOf(topics, { t: [4, 4, 6, 6] }, 3);
    const drain = (capacity) => plan(["a", "a", "a"], topics, { drain: ["1"], logDirs, capacity });
    expect(planSummary(await drain(9)).slice(0, 2)).toEqual([
      expect.stringContaining("cannot be made"),
      "Do not remove the brokers: 2 of their 4 listed replicas stay.",
    ]);
    const tight = await plan(["a", "a", "a"], topics, {
      drain: ["1"],
      logDirs: logDirsOf(topics, { t: [3, 3, 7, 1] }, 3),
      capacity: 7,
    });
    expect(planSummary(tight)[0]).toContain("no plan was found");
  });

  test("brokers get shares by their disks, and keep a twentieth free", async () => {
    const topics = topicsOn(dice(1), 3, [60]);
    const sizes = sizesOf(topics, () => 10);
    const planWith = (disk) =>
      plan(threeRacks(6), topics, { logDirs: logDirsOf(topics, sizes, 6, disk) });
    const unequal = await planWith((id) => ({ capacity: id > 3 ? 2000 : 1000, free: 1000 }));
    expect(loads(unequal, "replicas", idsFrom(1, 6))).toEqual([20, 20, 20, 40, 40, 40]);
    const full = await planWith(() => ({ capacity: 1000, free: 150 }));
    expect([full.feasible, loads(full, "bytes", [4, 5, 6])]).toEqual([false, [100, 100, 100]]);
  });

  test("a broker that did not report its disks gets nothing when the others did", async () => {
    const topics = { t: [[1, 2, 3]] };
    const logDirs = logDirsOf(topics, { t: [10] }, 3, () => ({ capacity: 1000, free: 900 }));
    const result = await plan(threeRacks(4), topics, { logDirs, drain: ["1"] });
    expect([result.moves, codes(result.obstacles)]).toEqual([[], ["unknown-use"]]);
  });

  test("a small trial comes first, and then stages of like size", async () => {
    for (const roll of seeds(10)) {
      const topics = topicsOn(
        roll,
        6,
        times(20, () => 40),
      );
      const logDirs = logDirsOf(topics, sizesOf(topics, skewed(roll)), 9);
      const result = await plan(threeRacks(9), topics, { logDirs });
      const [trial, ...rest] = result.stages
        .filter(({ moves }) => moves > 0)
        .map(({ bytes }) => bytes);
      expect(trial).toBeLessThan(Math.min(...rest) / 5);
      expect(Math.max(...rest) / Math.min(...rest)).toBeLessThan(1.5);
      expect(planSummary(result).at(-1)).toContain("as a trial");
    }
  });
});

describe("choosing brokers", () => {
  test("copies go only to the destinations", async () => {
    for (const roll of seeds(20)) {
      const topics = topicsOn(roll, 6, [30, 12]);
      const to = roll.one([["7"], ["7", "8"], ["7", "8", "9"]]);
      const result = await plan(threeRacks(12), topics, {
        to,
        drain: roll.one([undefined, ["1"]]),
      });
      expect([result.obstacles, result.moves.length]).toEqual([[], result.lowerBound]);
      expect(to).toEqual(expect.arrayContaining([...new Set(result.moves.map((move) => move.to))]));
      expect(result.moves.length).toBeGreaterThan(0);
    }
  });

  test("one new broker is filled from topics of several factors, and a second plan is empty", async () => {
    for (const roll of seeds(30)) {
      const { t0, t1 } = topicsOn(roll, 6, [30, 20]);
      const topics = { t0, t1: t1.map((replicas) => replicas.slice(1)) };
      const result = await plan(threeRacks(9), topics, { to: ["7"] });
      expect([result.feasible, loads(result, "replicas", [8, 9])]).toEqual([true, [0, 0]]);
      expect(loads(result, "replicas", [7])[0]).toBeGreaterThan(13);
      const second = await plan(threeRacks(9), applied(topics, result.reassignment), { to: ["7"] });
      expect(second.reassignment).toBeUndefined();
    }
  });

  test("a destination in the wrong rack is an obstacle, and a drained one an error", async () => {
    const drain = (to) => plan(threeRacks(6), { t: [[1, 2, 3]] }, { drain: ["1"], to });
    expect(await drain(["5"])).toMatchObject({
      moves: [],
      obstacles: [{ message: expect.stringContaining("`to`") }],
    });
    expect(await codeOf(drain(["1"]))).toBe("invalid-option");
  });

  test("a demoted broker leads nothing, and nothing is copied, even to repair racks", async () => {
    for (const roll of seeds(20)) {
      const topics = { ...topicsOn(roll, 6, [30]), crowded: [[1, 4, 2]] };
      const result = await plan(threeRacks(6), topics, { demote: ["1"] });
      expect([result.feasible, result.moves, loads(result, "leaders", [1])]).toEqual([
        true,
        [],
        [0],
      ]);
      expect(result.reassignment.partitions.map(({ replicas }) => replicas[2])).toEqual(
        times(ledBy(Object.values(topics).flat(), [1])[0], () => 1),
      );
    }
  });

  test.each([
    ["no-leader", [1]],
    ["no-leader", "Leader: 1, Replicas: 1,2, Isr: 1"],
    ["leaders-not-preferred", "Leader: 1, Replicas: 2,1, Isr: 1,2"],
  ])("a broker that would go on leading is %s: %s", async (code, partition) => {
    const result = await plan(threeRacks(3), { t: [partition, [2, 3]] }, { demote: ["1"] });
    expect([result.feasible, codes(result.obstacles)]).toEqual([false, [code]]);
  });

  test("the summary counts the copies that only repair racks", async () => {
    const result = await plan(
      threeRacks(6),
      {
        t: [
          [1, 2, 3],
          [2, 5, 3],
        ],
      },
      { drain: ["1"] },
    );
    expect(planSummary(result)).toContain("Copies that repair the spread over racks: 1.");
  });
});

test("a factor is not raised into two racks while the third's only broker is unusable", async () => {
  const topics = { t: [[1, 2]] };
  const logDirs = logDirsOf(topics, { t: [1] }, 4, (id) => ({ failed: id === 3 ? ["/data"] : [] }));
  const result = await plan(threeRacks(4), topics, { logDirs, replication: 3 });
  expect([result.moves, codes(result.obstacles)]).toEqual([[], ["rack-down"]]);
});

describe("min.insync.replicas", () => {
  test.each([
    [[..."aaabbb"], [1, 2, 3, 4], 2],
    [[..."aaabbc"], [1, 2, 3, 4, 6], 3],
  ])("on %s, one move mends %s with a minimum of %i", async (racks, replicas, minimum) => {
    const configs = `min.insync.replicas=${minimum}`;
    for (const policy of [undefined, "hdfs"]) {
      const result = await plan(racks, { t: [replicas] }, { configs, policy, balance: [] });
      const mended = await repair(listingOf({ t: [replicas] }, configs), {
        brokers: await brokersIn(racks),
        policy,
      });
      for (const { moves } of [result, mended]) expect(moves).toMatchObject([{ toLocation: "/b" }]);
    }
  });

  test("a drain that would let one rack stop writes is refused", async () => {
    const options = { configs: "min.insync.replicas=2", drain: ["5"] };
    const result = await plan([..."aaabb"], { t: [[1, 2, 4, 5]] }, options);
    expect([result.moves, codes(result.obstacles)]).toEqual([[], ["stops-writes"]]);
  });

  test("no stage makes a spread that one rack stops", async () => {
    let checked = 0;
    for (const { below, one, some } of seeds(150)) {
      const racks = times(6 + below(5), () => one([..."aabbc"]));
      const ids = idsFrom(1, racks.length);
      const [factor, minimum] = one([
        [3, 2],
        [4, 2],
        [5, 3],
        [6, 3],
      ]);
      const survives = (replicas) =>
        racks.every((rack) => replicas.filter((id) => racks[id - 1] !== rack).length >= minimum);
      let topics = { t: times(8, () => some(ids, factor)) };
      const { stages } = await plan(racks, topics, {
        configs: `min.insync.replicas=${minimum}`,
        drain: some(ids, below(3)).map(String),
        balance: one([[], ["replicas"]]),
        batchMoves: 1,
      });
      for (const { reassignment } of stages) {
        for (const { partition, replicas } of reassignment.partitions) {
          if (!survives(topics.t[partition])) continue;
          expect(survives(replicas), `${racks}: ${topics.t[partition]} to ${replicas}`).toBe(true);
          checked++;
        }
        topics = applied(topics, reassignment);
      }
    }
    expect(checked).toBeGreaterThan(100);
  });
});
