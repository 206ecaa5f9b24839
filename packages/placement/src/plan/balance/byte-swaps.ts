import { sum } from "topo-internal";
import type { Layout } from "./layout";
import { distanceFrom, type Ranges } from "./shares";

/** Rounds go on while each takes away at least this part of the imbalance. */
const PROGRESS = 0.05;

/** The change in moves for the larger and the smaller replica of a swap, cheapest first. */
const COSTS = [
  [0, 0],
  [1, -1],
  [-1, 1],
  [1, 0],
  [0, 1],
  [1, 1],
] as const;

/**
 * Evens bytes without changing any count: a host with too many gives a large replica and takes a
 * smaller one. A swap adds at most `mostCost` moves. It adds none when it only changes which
 * replica makes a trip that is in the plan already.
 */
export function swapForBytes(
  layout: Layout,
  ascending: Int32Array,
  ranges: Ranges,
  mostCost: number,
  isWelcome: (slot: number, to: number) => boolean,
  move: (slot: number, to: number) => void,
): void {
  const { fleet, bytes, hostOf, members } = layout;
  const { low, high } = ranges;
  const sizeAt = (slot: number) => layout.sizeAt(slot);
  const distance = (host: number) => distanceFrom(ranges, host, bytes[host]!);
  const imbalance = () => sum(members.map(distance));
  if (imbalance() === 0) return;
  const mayBeFree = Uint8Array.from(layout.jobs, (_, set) => Number(!layout.isUnchanged(set)));
  /** Each host's slots, smallest first. */
  const slotsOn = fleet.hosts.map((): number[] => []);
  for (const slot of ascending) slotsOn[hostOf[slot]!]!.push(slot);

  /** The most that can pass from one host to the other without putting either out of range. */
  const limitOf = (giver: number, taker: number) =>
    Math.min(bytes[giver]! - low[giver]!, high[taker]! - bytes[taker]!);
  const wantOf = (giver: number, taker: number) =>
    Math.min(
      limitOf(giver, taker),
      Math.max(bytes[giver]! - high[giver]!, low[taker]! - bytes[taker]!),
    );

  /** The smallest pair whose difference is enough; failing that, the one that comes closest. */
  function bestPair(large: number[], small: number[], want: number, limit: number) {
    let best: [number, number] | undefined;
    let bestGap = 0;
    for (let low = 0, at = 0; low < small.length; low++) {
      const base = sizeAt(small[low]!);
      while (at < large.length && sizeAt(large[at]!) - base < want) at++;
      if (at < large.length && sizeAt(large[at]!) - base <= limit) return [at, low] as const;
      const gap = at > 0 ? sizeAt(large[at - 1]!) - base : 0;
      if (gap > bestGap) [best, bestGap] = [[at - 1, low], gap];
      if (at === large.length) break;
    }
    return best;
  }

  function relocate(slot: number, to: number): void {
    const source = slotsOn[hostOf[slot]!]!;
    source.splice(source.indexOf(slot), 1);
    const target = slotsOn[to]!;
    const place = target.findIndex((other) => sizeAt(other) > sizeAt(slot));
    target.splice(place < 0 ? target.length : place, 0, slot);
    mayBeFree[layout.setOf[slot]!] = 1;
    move(slot, to);
  }

  function trade(giver: number, taker: number): void {
    const offered = (from: number, to: number, cost: number) =>
      slotsOn[from]!.filter(
        (slot) =>
          (cost > 0 || mayBeFree[layout.setOf[slot]!]) &&
          layout.costOf(slot, to) <= cost &&
          layout.fits(slot, to) &&
          isWelcome(slot, to),
      );
    for (const [largeCost, smallCost] of COSTS) {
      if (largeCost + smallCost > mostCost || wantOf(giver, taker) <= 0) return;
      const small = offered(taker, giver, smallCost);
      const large = small.length > 0 ? offered(giver, taker, largeCost) : [];
      for (let want = wantOf(giver, taker); want > 0; want = wantOf(giver, taker)) {
        const pair = bestPair(large, small, want, limitOf(giver, taker));
        if (!pair) break;
        const [out] = large.splice(pair[0], 1);
        const [back] = small.splice(pair[1], 1);
        // The swaps before this one may have used up the room.
        if (!layout.fits(out!, taker) || !layout.fits(back!, giver)) continue;
        relocate(out!, taker);
        relocate(back!, giver);
      }
    }
  }

  function settle(host: number): void {
    const sign = bytes[host]! > high[host]! ? 1 : -1;
    const isFar = (other: number) => Number(fleet.firstInRack(other) !== fleet.firstInRack(host));
    const surplus = (other: number) => sign * (bytes[other]! - (low[other]! + high[other]!) / 2);
    const partners = members
      .filter((other) => other !== host)
      .sort((a, b) => isFar(a) - isFar(b) || surplus(a) - surplus(b));
    for (const partner of partners) {
      if (distance(host) === 0) return;
      if (sign > 0) trade(host, partner);
      else trade(partner, host);
    }
  }

  untilStalled(imbalance, () => {
    for (const host of [...members].sort((a, b) => distance(b) - distance(a))) {
      if (distance(host) > 0) settle(host);
    }
  });
}

export function untilStalled(imbalance: () => number, round: () => void): void {
  for (let left = imbalance(), before = Infinity; left > 0 && left < before * (1 - PROGRESS); ) {
    round();
    [before, left] = [left, imbalance()];
  }
}
