// Data centres are failure domains too, and every stage keeps to the rule that `apply` asks.
import { expect, test } from "vitest";
import { moveRule, planRepair } from "../src/index";
import { listingOf, plan } from "./kafka-plan-support";
import { dice } from "./random-cluster";
import { brokersIn } from "./support";

const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const codes = (problems) => problems.map(({ code }) => code);
const STRETCHED = ["/dc1/r1", "/dc1/r2", "/dc1/r3", "/dc2/r1", "/dc2/r2", "/dc2/r3"];
const configs = "min.insync.replicas=2";

test("a drain keeps two replicas in each data centre, or says why it cannot", async () => {
  const topics = { t: times(6, () => [1, 2, 4, 5]) };
  const kept = await plan(STRETCHED, topics, { configs, drain: ["4"] });
  expect([kept.feasible, kept.moves.map(({ to }) => to)]).toEqual([true, times(6, () => "6")]);
  const refused = await plan(STRETCHED.slice(0, 5), topics, { configs, drain: ["4"] });
  expect([refused.moves, codes(refused.obstacles)]).toEqual([[], ["stops-writes"]]);
  const retired = await plan(STRETCHED, topics, { configs, drain: ["/dc2"], replication: 3 });
  expect([retired.feasible, codes(retired.warnings)]).toEqual([true, ["fewer-racks"]]);
});

test("a further rack is not bought with a data centre's writes", async () => {
  const racks = [...STRETCHED.slice(0, 4), "/dc2/r1", "/dc2/r1"];
  const drained = await plan(racks, { t: [[1, 2, 4, 5]] }, { configs, drain: ["4"] });
  expect(drained).toMatchObject({ feasible: true, moves: [{ to: "6" }] });
  expect(codes(drained.warnings)).toEqual(["stops-writes"]);
});

test.each([undefined, "hdfs"])("spread over data centres, %s mends 3 and 1", async (policy) => {
  const chunks = listingOf({ t: [[1, 2, 3, 4]] }, configs);
  const options = { brokers: await brokersIn(STRETCHED), spreadDepth: 1, policy };
  const { moves, complete } = await planRepair(() => [{ chunks }], options);
  expect([complete, moves.map(({ toLocation }) => toLocation.slice(0, 4))]).toEqual([
    true,
    ["/dc2"],
  ]);
});

test("no plan silently makes writes depend on a data centre, and each stage is a safe move", async () => {
  const seen = { changes: 0, warned: 0 };
  for (let seed = 0; seed < 400; seed++) {
    const { below, one, some } = dice(seed);
    const centres = one([2, 2, 3]);
    const racks = times(7 + below(6), () => `/dc${below(centres)}/r${below(4)}`);
    const ids = times(racks.length, (at) => at + 1);
    const [factor, minIsr] = one([
      [3, 1],
      [3, 2],
      [4, 2],
      [5, 3],
      [6, 3],
    ]);
    const partitions = times(10, () => some(ids, factor));
    const change = {
      drain: some(ids, below(2)).map(String),
      replication: one([undefined, undefined, factor - 1, factor + 1]),
      balance: one([[], ["replicas"], ["replicas", "leaders"]]),
      batchMoves: one([1, 100]),
    };
    const options = { ...change, configs: `min.insync.replicas=${minIsr}` };
    const result = await plan(racks, { t: partitions }, options);
    const brokers = new Map(ids.map((id) => [id, { rack: racks[id - 1] }]));
    const harmIn = moveRule({ ...change, brokers, drained: change.drain.map(Number) });
    const now = [...partitions];
    for (const { partition, replicas } of result.stages.flatMap((s) => s.reassignment.partitions)) {
      const before = { replicas: now[partition], outOfSync: [], leader: now[partition][0], minIsr };
      expect(harmIn(before, replicas), `seed ${seed}`).toBeUndefined();
      now[partition] = replicas;
      seen.changes++;
    }
    const survives = (replicas, centre) =>
      replicas.filter((id) => !racks[id - 1].startsWith(`/dc${centre}/`)).length >= minIsr;
    const isExposed = now.some((replicas, at) =>
      [0, 1, 2].some((centre) => survives(partitions[at], centre) && !survives(replicas, centre)),
    );
    const isSaid = codes(result.warnings).includes("fewer-racks");
    const isForced = change.drain.length > 0 || change.replication < factor;
    expect(!isExposed || (isSaid && isForced), `seed ${seed}`).toBe(true);
    seen.warned += Number(isExposed);
  }
  expect(seen.changes).toBeGreaterThan(2000);
  expect(seen.warned).toBeGreaterThan(0);
});

test("a stage's throttled replicas of one topic fit in a setting", async () => {
  const topics = { t: times(3000, () => [1, 2, 3]) };
  const { stages } = await plan([..."abca"], topics, { drain: ["1"], batchMoves: 5000 });
  const lengths = stages.map(
    ({ rollback }) =>
      rollback.partitions
        .flatMap(({ partition, replicas }) => [...replicas, 4].map((id) => `${partition}:${id}`))
        .join().length,
  );
  expect(Math.max(...lengths)).toBeLessThanOrEqual(32_767);
  expect(stages.length).toBeLessThan(6);
});
