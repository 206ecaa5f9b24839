import { expect, test } from "vitest";
import { planStages } from "../src/systems/kafka/stages/stages";
import { arrivalsOf, split } from "../src/systems/kafka/stages/transfer";
import { dice } from "./random-cluster";

const NO_LIMITS = { moves: 1000, size: Infinity, freeSteps: 1000, headroom: 0.01 };
const sum = (values) => values.reduce((a, b) => a + b, 0);

const racksOf = (ids) => new Set(ids.map((id) => id % 3));
const racksIn = (ids) => racksOf(ids).size;
const isSafe = (before, after) => racksIn(after) >= racksIn(before);
const HEALTHY = { isSafe, lags: () => false, isDown: () => false, racksOf };

function stagesOf(steps, loads, limits) {
  const most = ({ size }) => Math.max(1, Math.min(limits.moves, Math.floor(limits.size / size)));
  return planStages(
    steps.map((step) => split(step, most(step), { ...HEALTHY, isSafe: () => true })),
    loads,
    limits,
  );
}

function loadsOf(brokers, sets, steps) {
  const loads = Array(brokers).fill(0);
  for (const [at, ids] of sets.entries()) for (const id of ids) loads[id] += steps[at].size;
  return loads;
}

function randomSteps(roll, brokers, mostArrivals) {
  const ids = Array.from({ length: brokers }, (_, id) => id);
  return Array.from({ length: 1 + roll.below(80) }, (_, subject) => {
    const before = roll.some(ids, 1 + roll.below(3));
    const others = ids.filter((id) => !before.includes(id));
    const arrivals = roll.some(others, roll.below(mostArrivals + 1));
    const kept = roll.some(before, (arrivals.length > 0 ? 0 : 1) + roll.below(before.length));
    const size = 1 + roll.below(10) ** 3;
    return { subject, size, sender: before[0], before, after: [...arrivals, ...kept] };
  });
}

/** Runs the stages, and gives the most that each broker held while they copied. */
function replay(brokers, steps, stages) {
  const sets = steps.map(({ before }) => before);
  let peaks = loadsOf(brokers, sets, steps);
  for (const stage of stages) {
    expect(new Set(stage.map(({ subject }) => subject)).size).toBe(stage.length);
    for (const { subject, before, after } of stage) {
      expect(before).toEqual(sets[subject]);
      sets[subject] = [...new Set([...before, ...after])];
    }
    peaks = loadsOf(brokers, sets, steps).map((load, id) => Math.max(load, peaks[id]));
    for (const { subject, after } of stage) sets[subject] = after;
  }
  expect(sets).toEqual(steps.map(({ after }) => after));
  return peaks;
}

test("stages keep to their limits, and together make exactly the change", () => {
  for (let seed = 0; seed < 300; seed++) {
    const roll = dice(seed);
    const brokers = 6 + roll.below(5);
    const steps = randomSteps(roll, brokers, 3);
    const limits = {
      ...NO_LIMITS,
      moves: 1 + roll.below(12),
      size: roll.one([Infinity, 300, 2000]),
      freeSteps: 5,
    };
    const stages = stagesOf(
      steps,
      loadsOf(
        brokers,
        steps.map(({ before }) => before),
        steps,
      ),
      limits,
    );
    replay(brokers, steps, stages);
    for (const stage of stages) {
      const copies = stage.flatMap((step) => arrivalsOf(step).map(() => step.size));
      expect(copies.length).toBeLessThanOrEqual(limits.moves);
      if (copies.length > 1) expect(sum(copies)).toBeLessThanOrEqual(limits.size);
      if (copies.length === 0) expect(stage.length).toBeLessThanOrEqual(limits.freeSteps);
    }
  }
});

test("no broker goes above its fuller end by more than one replica or the headroom", () => {
  for (let seed = 0; seed < 300; seed++) {
    const roll = dice(seed);
    const brokers = 6 + roll.below(5);
    const steps = randomSteps(roll, brokers, 1);
    const [before, after] = ["before", "after"].map((side) =>
      loadsOf(
        brokers,
        steps.map((step) => step[side]),
        steps,
      ),
    );
    const peaks = replay(brokers, steps, stagesOf(steps, before, NO_LIMITS));
    for (const [id, peak] of peaks.entries()) {
      const fuller = Math.max(before[id], after[id]);
      const sizes = steps.filter((step) => arrivalsOf(step).includes(id)).map(({ size }) => size);
      expect(peak).toBeLessThanOrEqual(fuller + Math.max(fuller * 0.01, ...sizes));
    }
  }
});

test("a full broker gives up replicas before it takes others", () => {
  const steps = [
    [0, 1],
    [0, 1],
    [1, 2],
    [1, 2],
  ].map(([from, to], subject) => {
    return { subject, size: 5, sender: from, before: [from], after: [to] };
  });
  const stages = stagesOf(steps, [10, 10, 0], { ...NO_LIMITS, moves: 4 });
  expect(replay(3, steps, stages)).toEqual([10, 10, 10]);
});

test("each stage spreads the copying over senders and receivers", () => {
  const steps = Array.from({ length: 96 }, (_, subject) => {
    const sender = Math.floor(subject / 6) % 4;
    return { subject, size: 1, sender, before: [sender], after: [4 + Math.floor(subject / 24)] };
  });
  const stages = stagesOf(steps, [24, 24, 24, 24, 0, 0, 0, 0], { ...NO_LIMITS, moves: 8 });
  expect(stages).toHaveLength(12);
  for (const stage of stages) {
    expect(stage.map(({ sender }) => sender).sort()).toEqual([0, 0, 1, 1, 2, 2, 3, 3]);
    expect(stage.flatMap(arrivalsOf).sort()).toEqual([4, 4, 5, 5, 6, 6, 7, 7]);
  }
});

test("a change in parts never loses a rack or a replica on the way", () => {
  const { below, some } = dice(1);
  const ids = Array.from({ length: 12 }, (_, id) => id);
  let parts = 0;
  for (let round = 0; round < 500; round++) {
    const before = some(ids, 2 + below(3));
    const after = some(ids, before.length + below(2));
    if (racksIn(after) < Math.min(3, after.length)) continue;
    for (const part of split({ before, after }, 1, HEALTHY)) {
      expect(racksIn(part.after)).toBeGreaterThanOrEqual(racksIn(part.before));
      expect(part.after.length).toBeGreaterThanOrEqual(part.before.length);
      parts++;
    }
  }
  expect(parts).toBeGreaterThan(300);
});
