// Plans for brokers with several disks, replayed stage by stage on a plain model of those disks.
import { describe, expect, test } from "vitest";
import { planChange, planRepair, planSummary, planView, roomOn } from "../src/index";
import { listingOf, plan } from "./kafka-plan-support";
import { dice } from "./random-cluster";
import { brokersIn, codeOf } from "./support";

const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const codes = (problems) => problems.map(({ code }) => code);

/** Each partition is its size and its replicas, as `1:/a`. Each disk is `total` and `foreign`, or nothing. */
function clusterOf(partitions, disks) {
  const held = (disk, all = partitions) => all.filter(({ on }) => on.includes(disk));
  const used = (disk, all) => sum(held(disk, all).map(({ size }) => size));
  const spaceOf = (disk, all) => {
    const { total, foreign = 0 } = disks[disk];
    return total && { total, usable: total - foreign - used(disk, all) };
  };
  const brokerOf = (disk) => Number(disk.split(":")[0]);
  const logDirs = [...new Set(Object.keys(disks).map(brokerOf))].map((broker) => {
    const own = Object.keys(disks).filter((disk) => brokerOf(disk) === broker);
    const working = own.filter((disk) => !disks[disk].failed);
    const pathOf = (disk) => disk.split(":")[1];
    const all = (field) => sum(working.map((disk) => spaceOf(disk)?.[field] ?? 0));
    return {
      broker,
      failed: own.filter((disk) => disks[disk].failed).map(pathOf),
      disks: working.map((disk) => ({ path: pathOf(disk), ...spaceOf(disk) })),
      logs: working.flatMap((disk) =>
        held(disk).map((each) => ({
          partition: `t-${partitions.indexOf(each)}`,
          size: each.size,
          dir: pathOf(disk),
        })),
      ),
      ...(all("total") > 0 && { capacity: all("total"), free: all("usable") }),
    };
  });

  /** Runs reassignments as Kafka would, and checks that each fits before it frees anything. */
  function replay(reassignments, now = structuredClone(partitions), checksRoom = true) {
    for (const reassignment of reassignments) {
      const [before, written] = [structuredClone(now), {}];
      for (const { partition, replicas, log_dirs = [] } of reassignment.partitions) {
        const { on, size } = before[partition];
        now[partition].on = replicas.map((id, at) => {
          const own = Object.keys(disks).filter((disk) => brokerOf(disk) === id);
          const anywhere = on.find((disk) => own.includes(disk)) ?? (own.length === 1 && own[0]);
          const disk = (log_dirs[at] ?? "any") === "any" ? anywhere : `${id}:${log_dirs[at]}`;
          expect(own, "a disk that the plan chose").toContain(disk);
          if (!on.includes(disk)) written[disk] = size + (written[disk] ?? 0);
          return disk;
        });
      }
      for (const [disk, bytes] of Object.entries(checksRoom ? written : {})) {
        const space = spaceOf(disk, before);
        expect(bytes, disk).toBeLessThanOrEqual(space ? roomOn(space) : Infinity);
      }
    }
    return now;
  }
  const topics = { t: partitions.map(({ on }) => on.map(brokerOf)) };
  const after = ({ stages }) => replay(stages.map(({ reassignment }) => reassignment));
  return { topics, logDirs, replay, after, used };
}

function randomCluster({ below, one, some }, count, isSized) {
  const disks = {};
  for (const broker of times(6, (at) => at + 1))
    for (const at of times(one([1, 2, 2, 3]), (at) => at)) disks[`${broker}:/d${at}`] = {};
  const diskOn = (broker) => {
    const own = Object.keys(disks).filter((disk) => disk.startsWith(`${broker}:`));
    return one([own[0], one(own)]);
  };
  const partitions = times(count, () => ({
    size: (10 + below(10)) * 2 ** (10 + below(6)),
    on: some([1, 2, 3], 2).map((rack) => diskOn(rack + 3 * below(2))),
  }));
  const { used } = clusterOf(partitions, disks);
  const mean = sum(Object.keys(disks).map((disk) => used(disk))) / Object.keys(disks).length;
  for (const disk of isSized ? Object.keys(disks) : []) {
    const foreign = one([0, Math.round(mean / 4)]);
    disks[disk] = { foreign, total: Math.ceil(used(disk) + foreign + mean * one(isSized)) };
  }
  return { disks, partitions, ...clusterOf(partitions, disks) };
}

const RACKS = [..."abcabc"];

test("new replicas pass over a disk that is nearly full", async () => {
  const partitions = times(8, () => ({ size: 10, on: ["1:/a"] }));
  const disks = {
    "1:/a": { total: 1000 },
    "2:/full": { total: 1000, foreign: 990 },
    "2:/free": { total: 1000, foreign: 390 },
  };
  const { topics, logDirs, after } = clusterOf(partitions, disks);
  const result = await plan([..."aa"], topics, { logDirs, drain: ["1"] });
  expect([result.feasible, after(result).flatMap(({ on }) => on)]).toEqual([
    true,
    times(8, () => "2:/free"),
  ]);
});

test("an empty replica passes over the disks and brokers that are too full, as apply demands", async () => {
  const full = { total: 1000, foreign: 990 };
  const [source, roomless] = [
    { "1:/a": { total: 1000 } },
    { "2:/a": full, "3:/a": full, "3:/b": full },
  ];
  const partitions = times(8, () => ({ size: 0, on: ["1:/a"] }));
  const disks = { ...source, ...roomless, "4:/full": full, "4:/free": { total: 1000 } };
  const { topics, logDirs, after } = clusterOf(partitions, disks);
  const result = await plan([..."aaaa"], topics, { logDirs, drain: ["1"] });
  expect(after(result).flatMap(({ on }) => on)).toEqual(times(8, () => "4:/free"));
  const stuck = await plan([..."aaa"], topics, { logDirs: logDirs.slice(0, 3), drain: ["1"] });
  expect([stuck.moves, codes(stuck.obstacles)]).toEqual([[], ["no-room"]]);
});

test("a replica that fits a broker but none of its disks goes to another, or nowhere", async () => {
  const half = { total: 1000, foreign: 890 };
  const disks = { "1:/a": { total: 1000 }, "2:/a": half, "2:/b": half };
  const partitions = [{ size: 100, on: ["1:/a"] }];
  const tight = clusterOf(partitions, disks);
  const refused = await plan([..."aa"], tight.topics, { logDirs: tight.logDirs, drain: ["1"] });
  expect([refused.moves, codes(refused.obstacles)]).toEqual([[], ["no-room"]]);
  const wider = clusterOf(partitions, { ...disks, "3:/a": { total: 200 } });
  const result = await plan([..."aaa"], wider.topics, { logDirs: wider.logDirs, drain: ["1"] });
  expect(wider.after(result)[0].on).toEqual(["3:/a"]);
});

test("any change keeps within each disk, says what it does, and can be rolled back", async () => {
  const seen = { feasible: 0, short: 0, emptied: 0 };
  for (let seed = 0; seed < 200; seed++) {
    const roll = dice(seed);
    const cluster = randomCluster(roll, 10 + roll.below(40), roll.one([false, [0.05, 0.4, 2]]));
    const { topics, logDirs, disks, partitions, after, replay, used } = cluster;
    const disk = roll.one(Object.keys(disks).filter((name) => `${name[0]}:/d1` in disks));
    const drain = roll.one([[], [disk], [disk], [`${1 + roll.below(6)}`], [disk, "6"]]);
    const balance = roll.one([[], ["disks"], ["replicas", "leaders"], ["bytes", "disks"]]);
    const batchMoves = roll.one([2, 100]);
    const result = await plan(RACKS, topics, { logDirs, drain, balance, batchMoves });
    const end = after(result);
    const whole = replay(result.reassignment ? [result.reassignment] : []);
    expect(whole, `seed ${seed}`).toEqual(end);
    expect(result.disks.map(({ after }) => after.bytes)).toEqual(
      result.disks.map(({ broker, path }) => used(`${broker}:${path}`, end)),
    );
    const left = end.filter(({ on }) => drain.includes(disk) && on.includes(disk));
    expect(result.feasible && left.length > 0, `seed ${seed}`).toBe(false);
    const rollbacks = result.stages.map(({ rollback }) => rollback).reverse();
    expect(replay(rollbacks, end, false), `seed ${seed}`).toEqual(partitions);
    seen[result.feasible ? "feasible" : "short"]++;
    seen.emptied += Number(result.feasible && drain.includes(disk));
  }
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(20);
}, 120_000);

test.each([
  ["equal, from exports", false],
  ["by how full they are", [2, 3, 5]],
])(
  "disks are evened %s, for little more than the least copying",
  async (_, isSized) => {
    for (let seed = 0; seed < 10; seed++) {
      const { topics, logDirs, disks, after, used } = randomCluster(dice(seed), 1500, isSized);
      const result = await plan(RACKS, topics, { logDirs, balance: ["disks"] });
      const end = after(result);
      expect([result.feasible, result.moves, result.leaderChanges]).toEqual([true, [], 0]);
      let least = 0;
      for (const broker of times(6, (at) => at + 1)) {
        const own = Object.keys(disks).filter((disk) => disk.startsWith(`${broker}:`));
        const all = own.map((disk) => ({ disk, total: 1, foreign: 0, ...disks[disk] }));
        const level =
          sum(all.map(({ disk, foreign }) => used(disk) + foreign)) / sum(all.map((d) => d.total));
        const off = all.map(({ disk, total, foreign }) => {
          const share = level * total - foreign;
          expect(Math.abs(used(disk, end) / share - 1)).toBeLessThanOrEqual(0.01);
          return [used(disk) - 1.01 * share, 0.99 * share - used(disk)];
        });
        least += Math.max(...[0, 1].map((side) => sum(off.map((by) => Math.max(0, by[side])))));
      }
      expect(result.diskMoves.bytes / least).toBeLessThan(1.02);
      expect(result.diskMoves.lowerBoundBytes / least).toBeCloseTo(1, 3);
    }
  },
  120_000,
);

test("directories on one volume are evened, and share its room", async () => {
  const partitions = times(10, () => ({ size: 10, on: ["1:/a"] }));
  const { topics, logDirs } = clusterOf(partitions, { "1:/a": {}, "1:/b": {} });
  const onVolume = (usable) => {
    const disks = logDirs[0].disks.map((disk) => ({ ...disk, total: 2000, usable, volume: "/a" }));
    return plan(["a"], topics, { logDirs: [{ ...logDirs[0], disks }], balance: ["disks"] });
  };
  expect((await onVolume(1000)).diskMoves.count).toBe(5);
  expect(await onVolume(140)).toMatchObject({ feasible: false, diskMoves: { count: 2 } });
});

describe("emptying a disk", () => {
  const partitions = times(4, () => ({ size: 100, on: ["1:/b", "2:/a"] }));
  const others = { "2:/a": { total: 1000 }, "3:/a": { total: 1000 } };
  const emptied = (neighbour, racks = "aba") => {
    const cluster = clusterOf(partitions, {
      "1:/a": neighbour,
      "1:/b": { total: 1000 },
      ...others,
    });
    const { topics, logDirs } = cluster;
    return { cluster, result: plan([...racks], topics, { logDirs, drain: ["1:/b/"] }) };
  };

  test("uses the broker's other disks, and shows them", async () => {
    const result = await emptied({ total: 1000 }).result;
    expect(result).toMatchObject({ moves: [], drainedDisks: [{ broker: "1", path: "/b" }] });
    const { table, lines } = planView(result);
    expect(table).toContainEqual(["    /b", "4 -> 0", "", "400 B (40.0%) -> 0 B (0.0%)"]);
    expect(lines[0]).toBe("The plan leaves no replica on 1:/b.");
  });

  test("gives other brokers what those cannot hold, if the racks allow", async () => {
    const { cluster, result } = emptied({ total: 300 });
    const firsts = cluster.after(await result).map(({ on }) => on.find((disk) => disk !== "2:/a"));
    expect(firsts.sort()).toEqual(["1:/a", "1:/a", "3:/a", "3:/a"]);
    const stuck = await emptied({ total: 300 }, "abb").result;
    expect([stuck.moves, codes(stuck.obstacles)]).toEqual([[], ["disk-full", "disk-not-empty"]]);
  });

  test("is not feasible while it holds a log that the listing lacks", async () => {
    const { topics, logDirs } = emptied({ total: 1000 }).cluster;
    logDirs[0].logs.push({ partition: "hidden-0", size: 1, dir: "/b" });
    const { obstacles } = await plan([..."aba"], topics, { logDirs, drain: ["1:/b"] });
    expect(obstacles).toMatchObject([{ message: expect.stringContaining("hidden-0 on 1:/b") }]);
  });

  test("needs a directory that the broker has, and the sizes", async () => {
    const { topics, logDirs } = emptied({ total: 1000 }).cluster;
    await expect(plan([..."aba"], topics, { logDirs, drain: ["1:/c"] })).rejects.toThrow("/a, /b");
    const last = plan([..."aba"], topics, { logDirs, drain: ["2:/a"] });
    await expect(last).rejects.toThrow("no log directory left");
    expect(await codeOf(plan([..."aba"], topics, { drain: ["1:/b"] }))).toBe("invalid-option");
  });
});

describe("a disk that has failed", () => {
  const partitions = [
    { size: 10, on: ["2:/a", "1:/b"] },
    { size: 10, on: ["1:/a", "2:/a"] },
  ];
  const disks = { "1:/a": {}, "1:/b": { failed: true }, "2:/a": {}, "3:/a": {} };
  const { logDirs } = clusterOf(partitions, disks);
  const topics = { t: ["Leader: 2, Replicas: 2,1, Isr: 2", [1, 2]] };

  test.each([[{}], [{ drain: ["1:/b"] }]])("has its replicas restored by %o", async (change) => {
    const result = await plan([..."aba"], topics, { logDirs, balance: [], ...change });
    expect(result).toMatchObject({ feasible: true, moves: [{ block: "0", from: "1", to: "3" }] });
  });

  test("is restored by a repair too", async () => {
    const chunks = listingOf({ t: ["Leader: 2, Replicas: 2,1, Isr: 2, Offline: 1"] });
    const { moves } = await planRepair(() => [{ chunks }], {
      brokers: await brokersIn([..."aba"]),
    });
    expect(moves).toMatchObject([{ from: "1", to: "3" }]);
  });

  test.each([[[]], [[{ partition: "t-0", size: 3, dir: "/a", isFuture: true }]]])(
    "is found by a plan and a repair in the log directories alone, whatever is on its way: %o",
    async (more) => {
      const [first, ...others] = logDirs;
      const shown = [{ ...first, logs: [...first.logs, ...more] }, ...others];
      const options = { brokers: await brokersIn([..."aba"]), logDirs: shown };
      const input = () => [
        {
          chunks: listingOf({
            t: [
              [2, 1],
              [1, 2],
            ],
          }),
        },
      ];
      const moves = [{ block: "0", from: "1", to: "3" }];
      expect(await planRepair(input, options)).toMatchObject({ moves });
      expect(await planChange(input, { ...options, balance: [] })).toMatchObject({ moves });
    },
  );

  test("is restored by a repair only where there is room", async () => {
    const chunks = listingOf({ t: ["Leader: 2, Replicas: 2,1, Isr: 2, Offline: 1", [1, 2]] });
    const [full, empty] = [{ total: 1000, foreign: 990 }, { total: 1000 }];
    const repair = async (second) =>
      planRepair(() => [{ chunks }], {
        brokers: await brokersIn([..."aba"]),
        logDirs: clusterOf(partitions, { ...disks, "3:/a": full, "3:/b": second }).logDirs,
      });
    expect(await repair(empty)).toMatchObject({
      bytes: 10,
      reassignment: { partitions: [{ replicas: [2, 3], log_dirs: ["any", "/b"] }] },
    });
    expect(await repair(full)).toMatchObject({ complete: false, moves: [] });
  });

  test("with no other broker in its rack, the plan says what will restore them", async () => {
    const result = await plan([..."abb"], topics, { logDirs, balance: [] });
    expect([result.moves, codes(result.obstacles)]).toEqual([[], ["failed-disk"]]);
    expect(planSummary(result).join()).toContain("restart broker 1");
  });

  test("is only named by a plan for the disks, which needs no list of brokers", async () => {
    const chunks = listingOf(topics);
    const result = await planChange(() => [{ chunks }], { logDirs, balance: ["disks"] });
    expect(result.moves).toEqual([]);
    expect(codes(result.warnings)).toContain("failed-disk");
  });
});
