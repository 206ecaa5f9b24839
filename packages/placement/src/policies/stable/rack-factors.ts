// Part of the stored format of `stable`. It uses + - * / alone, in a fixed order, because only
// those give the same bits in every JavaScript engine.
import { sum } from "topo-internal";

/** A rack within this much of its share is left alone: every correction costs movement. */
const TOLERANCE = 0.04;
const ROUNDS = 48;
const SETTLED = 1e-4;
const MAX_CORRECTED_REPLICAS = 32;
/** Racks that hold less of the blocks than this behave alike, and are solved as one kind. */
const TINY_SHARE = 0.01;
const TIME_STEP = 1.25;
const LOG_TIME_STEP = 0.22314355131420976;

/** About `Math.exp(-x)`. */
function decay(x: number): number {
  let value = 1 / (1 + x / 4096);
  for (let squarings = 0; squarings < 12; squarings++) value *= value;
  return value;
}

/** The part of all blocks that each rack should hold. None can hold more than all of them. */
function fairShares(weights: readonly number[], replicas: number): number[] {
  const lighter = [...weights];
  for (let rack = weights.length - 2; rack >= 0; rack--) lighter[rack]! += lighter[rack + 1]!;
  let full = 0;
  while (full < replicas - 1 && weights[full]! * (replicas - full) >= lighter[full]!) full++;
  return weights.map((weight, rack) =>
    rack < full ? 1 : (weight * (replicas - full)) / lighter[full]!,
  );
}

/** From the chances of each count of arrivals, those with one more rack, cut to the same length. */
function withRack(chances: readonly number[], absent: number): number[] {
  return chances.map((chance, count) => chance * absent + (chances[count - 1] ?? 0) * (1 - absent));
}

/** Racks arrive at exponential times with these rates: each one's chance to be among the first. */
function inclusionChances(rates: readonly number[], replicas: number): number[] {
  const chances = rates.map(() => 0);
  const exactlyNone = Array.from({ length: replicas }, (_, count) => (count === 0 ? 1 : 0));
  for (let time = 1e-4 / sum(rates); ; time *= TIME_STEP) {
    const absent = rates.map((rate) => decay(rate * time));
    const atMostAfter = [exactlyNone.map(() => 1)];
    for (const rack of absent.toReversed()) atMostAfter.push(withRack(atMostAfter.at(-1)!, rack));
    if (!(atMostAfter.pop()![replicas - 1]! > 1e-6)) return chances;
    let before: number[] = exactlyNone;
    rates.forEach((rate, rack) => {
      const after = atMostAfter.pop()!;
      const hasRoom = sum(before.map((chance, count) => chance * after[replicas - 1 - count]!));
      chances[rack]! += LOG_TIME_STEP * rate * time * absent[rack]! * hasRoom;
      before = withRack(before, absent[rack]!);
    });
  }
}

/** For each rack the factor nearest 1 that brings it within the tolerance of its share. */
function solve(weights: readonly number[], shares: readonly number[], replicas: number): number[] {
  let factors = weights.map(() => 1);
  for (let round = 0; round < ROUNDS; round++) {
    const rates = weights.map((weight, rack) => weight * factors[rack]!);
    const next = inclusionChances(rates, replicas).map((chance, rack) => {
      const exact = (factors[rack]! * shares[rack]!) / chance;
      return Math.min(Math.max(1, exact * (1 - TOLERANCE)), exact * (1 + TOLERANCE));
    });
    if (next.every((factor, rack) => Math.abs(factor / factors[rack]! - 1) < SETTLED)) break;
    factors = next;
  }
  return factors;
}

/**
 * A rack holds at most one replica of a block, so the replicas that large racks turn away would
 * overload the small ones. These factors on the racks' weights, given heaviest first, undo that.
 */
export function rackFactors(weights: readonly number[], replicas: number): number[] {
  if (replicas < 2 || replicas >= weights.length || replicas > MAX_CORRECTED_REPLICAS) {
    return weights.map(() => 1);
  }
  const shares = fairShares(weights, replicas);
  const large = shares.filter((share) => share >= TINY_SHARE).length;
  const tinyKinds = Math.ceil(sum(shares.slice(large)) / TINY_SHARE);
  const pooled = (values: readonly number[]) => [
    ...values.slice(0, large),
    ...new Array<number>(tinyKinds).fill(sum(values.slice(large)) / tinyKinds),
  ];
  const factors = solve(pooled(weights), pooled(shares), replicas);
  // Weights too far apart for floating point get no correction.
  if (!factors.every((factor) => factor > 0 && factor < Infinity)) return weights.map(() => 1);
  return weights.map((_, rack) => factors[Math.min(rack, large)] ?? 1);
}
