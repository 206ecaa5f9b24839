import { readRates } from "@topo/audit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { measureRates } from "../src/kafka/rates";

const RECORD = 1000;

/** One partition on brokers 1 and 2. `log(broker, seconds)` gives its `size`, `start` and `end`. */
async function measured(log, { hasOffsets = true, took = 0, leader = 1 } = {}) {
  let now = 0;
  const clock = { now: () => now, sleep: async (time) => (now += time) };
  const seen = (broker) => log(broker, now / 1000);
  const reader = {
    async logDirs(ids) {
      const dirs = ids.flatMap((broker) => {
        const future = { partition: "t-0", size: now ** 2, isFuture: true };
        return seen(broker)
          ? { broker, logs: [{ partition: "t-0", ...seen(broker) }, future] }
          : [];
      });
      await Promise.resolve();
      now += took;
      return dirs;
    },
    offsets: hasOffsets ? async () => new Map(seen(1) && [["t-0", seen(1)]]) : undefined,
  };
  const topics = [{ name: "t", partitions: [{ partition: 0, leader, isr: [1, 2] }] }];
  const { rates, period } = await measureRates(
    reader,
    { brokers: [{ id: 1 }, { id: 2 }], topics },
    clock,
  );
  return { rate: rates[0]?.bytesPerSecond, period };
}

const steady = (perSecond) => (_, seconds) => {
  const end = 1e6 + Math.floor(perSecond * seconds);
  return { start: 0, end, size: end * RECORD };
};

test.each([true, false])(
  "a steady writer and an idle log are measured; offsets: %s",
  async (hasOffsets) => {
    const period = expect.stringMatching(/^the 10 s from \d\d:\d\d:\d\d UTC$/);
    expect(await measured(steady(50), { hasOffsets })).toEqual({ rate: 50_000, period });
    expect((await measured(steady(0), { hasOffsets })).rate).toBe(0);
  },
);

test("slow samples are taken over a longer time", async () => {
  const { rate, period } = await measured(steady(50), { took: 3000 });
  expect([rate, period.slice(0, 8)]).toEqual([50_000, "the 30 s"]);
});

test("whatever retention or compaction cuts, a rate is near the truth or unknown", async () => {
  const cut = fc.record({
    at: fc.integer({ min: 1, max: 100 }).map((tenths) => tenths / 10),
    records: fc.oneof(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 100_000 })),
  });
  const counts = { known: 0, all: 0 };
  const property = fc.asyncProperty(
    fc.array(cut, { maxLength: 2 }),
    fc.boolean(),
    fc.boolean(),
    async (cuts, movesStart, hasOffsets) => {
      const log = (broker, seconds) => {
        const past = cuts.filter((one) => one.at <= seconds);
        const gone = past.reduce((all, { records }) => all + records, 0);
        const { end, size } = steady(100)(broker, seconds);
        return { start: movesStart ? gone : 0, end, size: size - gone * RECORD };
      };
      const { rate } = await measured(log, { hasOffsets });
      counts.all++;
      counts.known += rate !== undefined;
      // Cuts that are smaller than an interval's writes may pass unseen, in 6 s or more that seem clean.
      const small = cuts.filter(({ records }) => records <= 200 && !(movesStart && hasOffsets));
      const hidden = small.reduce((all, { records }) => all + records, 0);
      expect(rate ?? 100_000).toBeLessThanOrEqual(100_001);
      expect(rate ?? 100_000).toBeGreaterThanOrEqual(99_999 - (hidden * RECORD) / 6);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
  expect(counts.known / counts.all).toBeGreaterThan(0.95);
});

test("one sample that fails does no harm", async () => {
  expect((await measured((id, s) => (s === 4 ? undefined : steady(50)(id, s)))).rate).toBe(50_000);
});

test("a burst counts even if retention cuts the log at the same time", async () => {
  const log = (_, seconds) => {
    const [start, burst] = seconds < 5 ? [0, 0] : [500_000, 900];
    const end = 1e6 + 10 * seconds + burst;
    return { start, end, size: (end - start) * RECORD };
  };
  expect((await measured(log)).rate).toBe(100_000);
});

test.each([
  [
    "is compacted as fast as it is written",
    (_, s) => ({ start: 0, end: 100 * s, size: [9, 1, 8, 9, 2, 5][s / 2] * RECORD }),
  ],
  ["is trimmed all the time", (_, s) => ({ start: 100 * s, end: 100 * s + 50, size: 50 * RECORD })],
  [
    "is deleted and made again",
    (id, s) => (s < 5 ? steady(9)(id, s) : { start: 0, end: 0, size: 0 }),
  ],
  ["goes away", (id, s) => (s < 5 ? steady(9)(id, s) : undefined)],
  ["has records but no growth", (_, s) => ({ start: 0, end: 100 * s, size: RECORD })],
])("the rate of a log that %s is unknown", async (_, log) => {
  expect((await measured(log)).rate).toBeUndefined();
});

test("so is that of a partition with no leader", async () => {
  expect((await measured(steady(0), { leader: -1 })).rate).toBeUndefined();
});

const FILE = "topic,partition,bytes_per_second\norders,0,1500000\nnull,,2.5e3\norders,1,n/a\n";
const RATES = [
  { topic: "orders", partition: 0, bytesPerSecond: 1_500_000 },
  { topic: "null", bytesPerSecond: 2500 },
];

test.each([
  ["as documented", FILE],
  [
    "by a German spreadsheet",
    `\ufeff${FILE.replaceAll(",", ";").replace(".", ",").replaceAll("\n", "\r\n")}`,
  ],
  [
    "with a title and other spellings",
    `Rates\n\n${FILE.replace(/.*/, "Topic,PARTITION,Bytes per second")}`,
  ],
  ["in UTF-16, with tabs", Buffer.from(`\ufeff${FILE.replaceAll(",", "\t")}`, "utf16le")],
])("a file of rates saved %s is read", async (_, text) => {
  expect(await readRates(text)).toEqual({ rates: RATES });
});

test("a file by topic needs no column of partitions", async () => {
  expect((await readRates("bytes_per_second,topic\n2500,null")).rates).toEqual([RATES[1]]);
});

test.each([
  ["topic,rate\na,1", /r.csv:1: There must be one column bytes_per_second/],
  ["", /No row names the columns/],
  [`${FILE}a,0,-5`, /r.csv:5: "-5" is no plain number/],
  [`${FILE}a,0,5 MB`, /"5 MB" is no plain number/],
  [`${FILE}a,0,"1,500"`, /"1,500" is no plain number/],
  ["topic;bytes_per_second\na;1.500", /"1.500" is no plain number/],
  [`${FILE}a,0,1,500`, /r.csv:5: The row has 4 cells/],
  [`${FILE}a,all,1`, /not a partition's number/],
  [`${FILE},0,1`, /not the name of a topic/],
  [`${FILE}orders,0,1`, /"orders-0" has a rate on line 2 too/],
  ["topic,bytes_per_second\na,NaN", /gives no rate/],
])("%j is refused", async (text, cause) => {
  await expect(readRates(text, { file: "r.csv" })).rejects.toThrow(cause);
});

test("any damage to a file of rates gives numbers or a plain error", async () => {
  const property = fc.asyncProperty(
    fc.nat(FILE.length),
    fc.nat(4),
    fc.string(),
    async (at, cut, more) => {
      const text = FILE.slice(0, at) + more + FILE.slice(at + cut);
      const outcome = await readRates(text).then(
        ({ rates }) =>
          rates.every(
            ({ bytesPerSecond }) => Number.isFinite(bytesPerSecond) && bytesPerSecond >= 0,
          ),
        (error) => error.name === "TopoError",
      );
      expect(outcome).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
