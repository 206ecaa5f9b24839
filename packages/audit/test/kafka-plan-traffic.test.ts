// Plans with write rates, against sums that are made here from the reassignment alone.
import { expect, test } from "vitest";
import { planSummary, planView } from "../src/index";
import { plan } from "./kafka-plan-support";
import { dice } from "./random-cluster";
import { codeOf } from "./support";

const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const codes = (problems) => problems.map(({ code }) => code);
const RACKS = times(9, (at) => `/dc${at % 3 === 0 ? 1 : 2}/${"abc"[at % 3]}`);
const IDS = times(9, (at) => at + 1);
const ratesOf = (all) => ({
  rates: all.map((bytesPerSecond, partition) => ({ topic: "t", partition, bytesPerSecond })),
});
const logDirsOf = (partitions, sizes) =>
  IDS.map((broker) => ({
    broker,
    failed: [],
    logs: partitions.flatMap((ids, at) =>
      ids.includes(broker) ? { partition: `t-${at}`, size: sizes[at] } : [],
    ),
  }));

function randomCluster({ below, some }, count) {
  const skewed = () => (10 + below(10)) * 2 ** (10 + below(8));
  const partitions = times(count, () => some([1, 2, 3], 3).map((id) => id + 3 * below(2)));
  const [sizes, rates] = times(2, () => times(count, skewed));
  const options = { logDirs: logDirsOf(partitions, sizes), rates: ratesOf(rates) };
  return { partitions, sizes, rates, options };
}

function applied(partitions, reassignment) {
  const next = [...partitions];
  for (const { partition, replicas } of reassignment?.partitions ?? []) next[partition] = replicas;
  return next;
}

const loadsOf = (partitions, amounts) =>
  IDS.map((id) => sum(amounts.filter((_, at) => partitions[at].includes(id))));
const leadersOf = (partitions) => partitions.map(([leader]) => [leader]);
const furthest = (loads) => Math.max(...loads.map((load) => Math.abs((9 * load) / sum(loads) - 1)));

test.each(["traffic", "replicas,bytes,traffic", "replicas,leaders,bytes,traffic"])(
  "%s are even within 2%, as the plan says, and a second plan is empty",
  async (measures) => {
    const balance = measures.split(",");
    for (let seed = 0; seed < 10; seed++) {
      const { partitions, sizes, rates, options } = randomCluster(dice(seed), 600);
      const result = await plan(RACKS, { t: partitions }, { ...options, balance });
      const next = applied(partitions, result.reassignment);
      const [taken, led] = [loadsOf(next, rates), loadsOf(leadersOf(next), rates)];
      const amounts = { traffic: rates, bytes: sizes, replicas: rates.map(() => 1) };
      const asked = balance.flatMap((name) =>
        amounts[name] ? [loadsOf(next, amounts[name])] : [],
      );
      expect(result.obstacles, `seed ${seed}`).toEqual([]);
      expect(Math.max(...[led, ...asked].map(furthest)), `seed ${seed}`).toBeLessThanOrEqual(0.02);
      const told = IDS.map((id) => result.traffic.hosts.find(({ name }) => name === `${id}`).after);
      expect(told).toEqual(IDS.map((_, at) => ({ in: taken[at], led: led[at] })));
      const abroad = (ids) => ids.filter((id) => (id % 3 === 1) !== (ids[0] % 3 === 1)).length;
      expect([result.traffic.crossRack.after, result.traffic.crossCentre.after]).toEqual([
        2 * sum(rates),
        sum(next.map((ids, at) => rates[at] * abroad(ids))),
      ]);
      const again = { ...options, balance, logDirs: logDirsOf(next, sizes) };
      expect((await plan(RACKS, { t: next }, again)).reassignment).toBeUndefined();
    }
  },
  120_000,
);

test("the traffic led is evened with no copy", async () => {
  const t = times(30, () => [1, 2, 3]);
  const rates = ratesOf(times(30, () => 1000));
  const result = await plan([..."abc"], { t }, { balance: ["traffic"], rates });
  expect([result.moves, result.leaderChanges]).toEqual([[], 20]);
  expect(planView(result).table[2].slice(-2)).toEqual(["29.3 KiB/s", "29.3 KiB/s -> 9.8 KiB/s"]);
});

test("a partition that is too hot for any broker is named", async () => {
  const { partitions, rates, options } = randomCluster(dice(1), 200);
  const hot = ratesOf(rates.with(7, sum(rates)));
  const change = { ...options, rates: hot, balance: ["traffic"] };
  const { obstacles, warnings } = await plan(RACKS, { t: partitions }, change);
  const named = { message: expect.stringContaining("t-7 (") };
  expect(obstacles[0]).toMatchObject({ code: "unbalanced", ...named });
  expect(warnings).toMatchObject([{ code: "hot-partitions", ...named }]);
});

test("a topic's rate is shared out, and what is unknown or unlisted is said", async () => {
  const topics = { t: [[1], [2], [3]], u: [[1], [2]], v: [[3]] };
  const rates = [
    { topic: "t", bytesPerSecond: 100 },
    { topic: "t", partition: 0, bytesPerSecond: 60 },
    { topic: "u", partition: 0, bytesPerSecond: 7 },
    { topic: "V", bytesPerSecond: 1 },
  ];
  const result = await plan([..."abc"], topics, { balance: [], rates: { rates } });
  expect(result.traffic.hosts.map(({ before }) => before.in)).toEqual([67, 27, 20]);
  expect(codes(result.warnings)).toEqual(["unknown-rates", "unlisted-rates"]);
  const refusal = (change) => codeOf(plan([..."abc"], topics, change));
  expect(await refusal({ rates: { rates: rates.slice(3) } })).toBe("unrelated-inputs");
  expect(await refusal({ balance: ["traffic"] })).toBe("invalid-option");
  expect(await refusal({ balance: ["traffic"], rates: { rates: [] } })).toBe("invalid-option");
});

test("the time allows for new writes, and a throttle that they would outrun is refused", async () => {
  const t = [[2, 1, 3]];
  const options = { logDirs: logDirsOf(t, [7000]), rates: ratesOf([10]), drain: ["1"] };
  const result = await plan([..."abca"], { t }, { ...options, throttle: 100 });
  // The leader sends the writes to two followers and to the new replica.
  expect(result.seconds).toBe(7000 / (100 - 30));
  expect(planSummary(result).at(-1)).toContain("new writes included");
  await expect(plan([..."abca"], { t }, { ...options, throttle: 30 })).rejects.toThrow(
    "t-0 would never end",
  );
});

test("the summary claims nothing for writes of unknown rate", async () => {
  const t = [[2, 1, 3]];
  const options = { logDirs: logDirsOf(t, [7000]), rates: ratesOf([10]), drain: ["1"] };
  const summary = planSummary(await plan([..."abca"], { t, u: t }, options)).join("\n");
  expect(summary).toContain("Some rates are unknown");
  expect(summary).toMatch(/plus the writes of unknown rate\.$/m);
});

test("no stage's writes use up the throttle of a broker", async () => {
  for (let seed = 0; seed < 20; seed++) {
    const { partitions, rates, options } = randomCluster(dice(seed), 100);
    const throttle = 6 * Math.max(...rates);
    const change = { ...options, throttle, drain: ["1", "2"], batchMoves: 1000 };
    const { stages } = await plan(RACKS, { t: partitions }, change);
    for (const { reassignment, seconds } of stages) {
      const sent = IDS.map((id) =>
        sum(
          reassignment.partitions.map(({ partition: at, replicas }) => {
            const followers = new Set([...replicas, ...partitions[at]]).size - 1;
            return partitions[at][0] === id ? rates[at] * followers : 0;
          }),
        ),
      );
      expect(Math.max(...sent)).toBeLessThan(throttle);
      expect(seconds).toBeGreaterThan(0);
    }
    expect(stages.length).toBeGreaterThan(1);
  }
});
