import { sum } from "topo-internal";
import { NONE } from "../fleet";
import { typeAt } from "../job";
import { Lightest } from "../lightest";
import { swapForBytes, untilStalled } from "./byte-swaps";
import type { Layout } from "./layout";
import { type Preferences, TIER } from "./preferences";
import { distanceFrom, type Ranges } from "./shares";

const TIERS = [TIER.keepsGroup, TIER.keepsLeader, TIER.any];

/** Whether it is worth moving so many bytes between two hosts. A lighter target is never worse. */
type Worth = (from: number, to: number, size: number) => boolean;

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
  const sizeAt = (slot: number) => layout.sizeAt(slot);
  const ascending = layout.movableSlots(bySize(layout));
  const descending = ascending.slice().reverse();
  const distance = (host: number, change = 0) => distanceFrom(ranges, host, bytes[host]! + change);
  const relief = (host: number, change: number) => distance(host) - distance(host, change);
  const imbalance = () => sum(members.map((host) => distance(host)));
  const canGive = (host: number) => !counts || replicas[host]! > counts.low[host]!;
  const canTake = (host: number) => !counts || replicas[host]! < counts.high[host]!;
  const surplus = (host: number) => bytes[host]! - (ranges.low[host]! + ranges.high[host]!) / 2;
  const loadOf = (host: number) => (canTake(host) ? surplus(host) : Infinity);
  const isOpen = (host: number) => fleet.weight[host]! > 0 && !fleet.isUnknown(host);
  const lightest = new Lightest(fleet, loadOf, isOpen);
  if (lightest.first === NONE) return;

  /** How far each rack, under the number of its first host, is above the middle of its range. */
  const rackSurplus = new Float64Array(fleet.hosts.length);
  const rackSlack = rackSurplus.slice();
  for (const host of members) {
    rackSurplus[fleet.firstInRack(host)]! += surplus(host);
    rackSlack[fleet.firstInRack(host)]! += (ranges.high[host]! - ranges.low[host]!) / 2;
  }

  function move(slot: number, to: number): void {
    const from = hostOf[slot]!;
    preferences.move(slot, to);
    rackSurplus[fleet.firstInRack(from)]! -= sizeAt(slot);
    rackSurplus[fleet.firstInRack(to)]! += sizeAt(slot);
    for (const host of [from, to]) lightest.setLoad(host, loadOf(host));
  }

  /** Bytes that take a rack out of its range would have to be made up for by another copy. */
  function suitsRacks(from: number, to: number, size: number): boolean {
    const [giver, taker] = [fleet.firstInRack(from), fleet.firstInRack(to)];
    if (giver === taker) return true;
    return (
      size - rackSurplus[giver]! <= rackSlack[giver]! &&
      rackSurplus[taker]! + size <= rackSlack[taker]!
    );
  }

  function sweep(slots: Int32Array, isWorth: Worth, mostCost: number, mindsRacks = false): void {
    for (const tier of TIERS) {
      if (imbalance() === 0) return;
      for (const slot of slots) {
        const from = hostOf[slot]!;
        const size = sizeAt(slot);
        if (!canGive(from) || !isWorth(from, lightest.first, size)) continue;
        if (preferences.mayLeave(slot, tier)) offer(slot, isWorth, mostCost, mindsRacks, tier);
      }
    }
  }

  function offer(
    slot: number,
    isWorth: Worth,
    mostCost: number,
    mindsRacks: boolean,
    tier: number,
  ) {
    const job = layout.jobAt(slot);
    const from = hostOf[slot]!;
    const suits = (to: number) =>
      canTake(to) &&
      isWorth(from, to, job.size) &&
      (!mindsRacks || suitsRacks(from, to, job.size)) &&
      layout.fits(slot, to) &&
      preferences.mayArrive(slot, to, tier);
    let to = job.was.find((host) => isOpen(host) && suits(host)) ?? NONE;
    if (to === NONE && (mostCost > 0 || layout.isNew(slot))) {
      const penalty = (first: number, last: number, lightestThere: number) => {
        if (first === last) return suits(first) ? 0 : Infinity;
        return isWorth(from, lightestThere, job.size) && layout.admits(slot, first, last)
          ? 0
          : Infinity;
      };
      to = lightest.pick({ bytes: job.size, types: typeAt(job, 0), penalty });
    }
    if (to !== NONE) move(slot, to);
  }

  const gain = (from: number, to: number, size: number) => relief(from, -size) + relief(to, size);
  const levels: Worth = (from, to, size) => size > 0 && surplus(from) - surplus(to) > size;
  const helps: Worth = (from, to, size) => gain(from, to, size) > 0;
  const helpsOneFully: Worth = (from, to, size) => size > 0 && gain(from, to, size) >= size;
  const helpsBothFully: Worth = (from, to, size) => size > 0 && gain(from, to, size) >= 2 * size;

  untilStalled(imbalance, () => {
    const changed = descending.filter((slot) => !layout.isUnchanged(layout.setOf[slot]!));
    untilStalled(imbalance, () => sweep(changed, levels, 0));
    for (const tier of TIERS.slice(0, 2))
      swapForBytes(
        layout,
        ascending,
        ranges,
        0,
        (slot, to) => preferences.mayLeave(slot, tier) && preferences.mayArrive(slot, to, tier),
        move,
      );
    for (const mindsRacks of [true, false]) {
      sweep(descending, helpsBothFully, 1, mindsRacks);
      sweep(descending, helpsOneFully, 1, mindsRacks);
    }
    sweep(ascending, helps, 1);
    for (const tier of TIERS)
      swapForBytes(
        layout,
        ascending,
        ranges,
        2,
        (slot, to) => preferences.mayLeave(slot, tier) && preferences.mayArrive(slot, to, tier),
        move,
      );
  });
}

function bySize({ jobs }: Layout): number[] {
  return [...jobs.keys()].sort((a, b) => jobs[a]!.size - jobs[b]!.size);
}
