import { sum } from "topo-internal";
import { NONE } from "../fleet";
import { typeAt } from "../job";
import { Lightest } from "../lightest";
import { swapForBytes } from "./byte-swaps";
import type { Layout } from "./layout";
import { type Preferences, TIER } from "./preferences";
import { distanceFrom, type Ranges } from "./shares";

const MOST_ROUNDS = 8;

// What a move must achieve, as a multiple of its size. Both hosts can gain from one move.
const HELPS_BOTH = 2;
const HELPS_ONE = 1;
const HELPS_AT_ALL = 0;

/**
 * Brings each host's bytes into its range, and keeps its replicas within `counts` if given.
 *
 * The least copying is as hard to find as a bin packing, so this is greedy. It first redirects
 * copies that are made anyway. Then it takes the largest replicas whose every byte is needed, and
 * leaves the small ones to close the gaps. What single moves cannot do is left to swaps.
 */
export function balanceBytes(
  layout: Layout,
  preferences: Preferences,
  ranges: Ranges,
  counts: Ranges | undefined,
): void {
  const { fleet, bytes, replicas, hostOf, members } = layout;
  const sizeAt = (slot: number) => layout.jobAt(slot).size;
  const sizes = Float64Array.from(layout.jobs, ({ size }) => size);
  const ascending = layout
    .movableSlots()
    .sort((a, b) => sizes[layout.setOf[a]!]! - sizes[layout.setOf[b]!]! || a - b);
  const descending = ascending.slice().reverse();
  const distance = (host: number, change = 0) => distanceFrom(ranges, host, bytes[host]! + change);
  const relief = (host: number, change: number) => distance(host) - distance(host, change);
  const imbalance = () => sum(members.map((host) => distance(host)));
  const canGive = (host: number) => !counts || replicas[host]! > counts.low[host]!;
  const canTake = (host: number) => !counts || replicas[host]! < counts.high[host]!;
  const loadOf = (host: number) => (canTake(host) ? bytes[host]! - ranges.low[host]! : Infinity);
  const isOpen = (host: number) => fleet.weight[host]! > 0 && !fleet.isUnknown(host);
  const lightest = new Lightest(fleet, loadOf, isOpen);
  if (lightest.first === NONE) return;

  function move(slot: number, to: number): void {
    const from = hostOf[slot]!;
    preferences.move(slot, to);
    for (const host of [from, to]) lightest.setLoad(host, loadOf(host));
  }

  function sweep(worth: number, mostCost: number, tier: number): void {
    if (imbalance() === 0) return;
    for (const slot of worth === HELPS_AT_ALL ? ascending : descending) {
      const from = hostOf[slot]!;
      const size = sizes[layout.setOf[slot]!]!;
      const needed = Math.max(worth * size, Number.MIN_VALUE) - relief(from, -size);
      const isWorthIt = (to: number) => canTake(to) && relief(to, size) >= needed && gains(to);
      const gains = (to: number) => relief(from, -size) + relief(to, size) > 0;
      if (!canGive(from) || !isWorthIt(lightest.first) || !preferences.mayLeave(slot, tier))
        continue;
      const job = layout.jobAt(slot);
      const suits = (to: number) => layout.fits(slot, to) && preferences.mayArrive(slot, to, tier);
      let to = job.was.find((host) => isOpen(host) && isWorthIt(host) && suits(host)) ?? NONE;
      if (to === NONE && Number(job.was.includes(from)) <= mostCost) {
        const passes = (first: number, last: number) =>
          first === last ? suits(first) : layout.admits(slot, first, last);
        const penalty = (first: number, last: number) => (passes(first, last) ? 0 : Infinity);
        to = lightest.pick({ bytes: sizeAt(slot), types: typeAt(job, 0), penalty });
      }
      if (to !== NONE && isWorthIt(to)) move(slot, to);
    }
  }

  for (let round = 0, left = imbalance(); round < MOST_ROUNDS && left > 0; round++) {
    for (const mostCost of [0, 1]) {
      for (const worth of [HELPS_BOTH, HELPS_ONE, HELPS_AT_ALL]) {
        for (let tier: number = TIER.keepsGroup; tier <= TIER.any; tier++)
          sweep(worth, mostCost, tier);
      }
      if (imbalance() > 0) swapForBytes(layout, ascending, ranges, 2 * mostCost, move);
    }
    const before = left;
    left = imbalance();
    if (left === before) return;
  }
}
