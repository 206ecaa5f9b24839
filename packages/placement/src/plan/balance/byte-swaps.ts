import { countLeading, remembered } from "topo-internal";
import type { Assignment } from "./assignment";
import { type Preferences, TIER } from "./preferences";
import { distanceFrom, type Ranges } from "./shares";

/** Swap partners to try without success, first in a host's own rack and then in the others. */
const MOST_MISSES = 12;
/** Further tries, shared among the hosts that are still uneven. */
const SPARE_MISSES = 500;
/** Replicas that two hosts may turn down before they give up one kind of swap. */
const MOST_REFUSALS = 32;

/** The change in moves for the larger and the smaller replica of a swap, cheapest first. */
const FREE = [
  [0, 0],
  [1, -1],
  [-1, 1],
] as const;
const PAID = [
  [1, 0],
  [0, 1],
  [1, 1],
] as const;

type Costs = readonly (readonly [large: number, small: number])[];

const SHARED = 0.9;

const unbounded = (host: number): Aim => ({ host, low: -Infinity, high: Infinity });

/** The bytes that a host should end with. */
interface Aim {
  readonly host: number;
  readonly low: number;
  readonly high: number;
}

/**
 * Evens bytes without changing any count: a host with too many gives a large replica and takes a
 * smaller one. A swap is free when it only changes which replica takes a move that is already
 * planned.
 */
export class ByteSwaps {
  /** Each host's slots, smallest first: all of them, and those whose replica is new there. */
  readonly #all: number[][];
  readonly #new: number[][];
  /** For each host, those that it gives a replica to or gets one from, with the slots that came. */
  readonly #linked: Map<number, Set<number>>[];
  #mostMisses = MOST_MISSES;

  constructor(
    private readonly assignment: Assignment,
    private readonly preferences: Preferences,
    private readonly ranges: Ranges,
    ascending: Int32Array,
    private readonly move = preferences.move.bind(preferences),
  ) {
    this.#all = assignment.cluster.hosts.map(() => []);
    for (const slot of ascending) this.#all[assignment.hostOf[slot]!]!.push(slot);
    this.#new = this.#all.map((slots) => slots.filter((slot) => assignment.isNew[slot]));
    this.#linked = this.#all.map(() => new Map());
    for (const slot of ascending) this.#link(slot);
  }

  /** Where copies would take a host above its range, the largest stay put and smaller ones go. */
  lighten(): void {
    for (const host of this.assignment.members) {
      const aim = { ...unbounded(host), high: this.ranges.high[host]! };
      this.#settle(aim, [...this.#linked[host]!.keys()].map(unbounded), [[-1, 1]]);
    }
  }

  /**
   * Swaps that bring a host nearer its range and take no other out of its own. With `sharing`, a
   * partner may take on most of what is left, as it must to relieve a host of a very large replica.
   */
  settleAll({ free = false, sharing = false }): void {
    const { members, bytes } = this.assignment;
    const distance = (host: number) => distanceFrom(this.ranges, host, bytes[host]!);
    const aimOf = (host: number, leeway = 0) => ({
      host,
      low: this.ranges.low[host]! - leeway,
      high: this.ranges.high[host]! + leeway,
    });
    const flexible = members.filter((host) => this.#new[host]!.length > 0);
    const uneven = members.filter(distance).sort((a, b) => distance(b) - distance(a));
    this.#mostMisses = MOST_MISSES + SPARE_MISSES / uneven.length;
    for (const host of uneven) {
      const leeway = sharing ? SHARED * distance(host) : 0;
      const partners = free
        ? [
            ...new Set([
              ...this.#linked[host]!.keys(),
              ...(this.#new[host]!.length > 0 ? flexible : []),
            ]),
          ]
        : members;
      this.#settle(
        aimOf(host),
        partners.map((other) => aimOf(other, leeway)),
        free ? FREE : PAID,
      );
    }
  }

  #settle(aim: Aim, partners: Aim[], costs: Costs): void {
    const { cluster, bytes } = this.assignment;
    const { low, high } = this.ranges;
    const isOver = () => bytes[aim.host]! > aim.high;
    const isSettled = () => !isOver() && bytes[aim.host]! >= aim.low;
    if (isSettled()) return;
    const sign = isOver() ? 1 : -1;
    const surplus = ({ host }: Aim) => sign * (bytes[host]! - (low[host]! + high[host]!) / 2);
    const isNear = ({ host }: Aim) => cluster.firstInRack[host]! === cluster.firstInRack[aim.host]!;
    partners.sort((a, b) => surplus(a) - surplus(b));
    const tiers = [TIER.keepsGroup, TIER.keepsLeader, ...(costs === PAID ? [TIER.any] : [])];
    for (const tier of tiers) {
      for (const near of [true, false]) {
        let misses = 0;
        for (const partner of partners) {
          if (isSettled()) return;
          if (isNear(partner) !== near || partner.host === aim.host) continue;
          const before = bytes[aim.host];
          if (sign > 0) this.#trade(aim, partner, costs, tier);
          else this.#trade(partner, aim, costs, tier);
          if (bytes[aim.host] === before && ++misses >= this.#mostMisses) break;
        }
      }
    }
  }

  #trade(giver: Aim, taker: Aim, costs: Costs, tier: number): void {
    const { assignment, preferences } = this;
    const { bytes } = assignment;
    const limit = () => Math.min(bytes[giver.host]! - giver.low, taker.high - bytes[taker.host]!);
    const want = () =>
      Math.min(limit(), Math.max(bytes[giver.host]! - giver.high, taker.low - bytes[taker.host]!));
    const returning = (from: number, to: number) =>
      [...(this.#linked[from]!.get(to) ?? [])]
        .filter((slot) => assignment.hostOf[slot] === from && assignment.isNew[slot])
        .sort((a, b) => assignment.sizeAt(a) - assignment.sizeAt(b));
    const offers = (from: number, to: number, cost: number) =>
      (cost < 0 ? returning(from, to) : (cost > 0 ? this.#all : this.#new)[from]!).filter((slot) =>
        preferences.mayLeave(slot, tier),
      );
    for (const [largeCost, smallCost] of costs) {
      if (want() <= 0) return;
      // The cheaper side has the shorter list, and is often empty.
      let small = smallCost <= largeCost ? offers(taker.host, giver.host, smallCost) : undefined;
      const large = small?.length === 0 ? [] : offers(giver.host, taker.host, largeCost);
      small ??= large.length === 0 ? [] : offers(taker.host, giver.host, smallCost);
      // Sizes are cheap to compare, so the rules are asked only about the best pair.
      for (let refusals = 0; want() > 0 && refusals < MOST_REFUSALS; ) {
        const pair = this.#bestPair(large, small, want(), limit());
        if (!pair) break;
        const [out, back] = [large[pair[0]]!, small[pair[1]]!];
        const goes = preferences.suits(out, taker.host, tier);
        const comes = preferences.suits(back, giver.host, tier);
        if (!goes || comes) large.splice(pair[0], 1);
        if (!comes || goes) small.splice(pair[1], 1);
        if (goes && comes) {
          this.#relocate(out, taker.host);
          this.#relocate(back, giver.host);
        } else refusals++;
      }
    }
  }

  /** The smallest pair whose difference is enough; failing that, the one that comes closest. */
  #bestPair(large: number[], small: number[], want: number, limit: number) {
    const { assignment } = this;
    let bestLarge = 0;
    let bestSmall = 0;
    let bestGap = 0;
    for (let low = 0, at = 0; low < small.length && at < large.length; low++) {
      const base = assignment.sizeAt(small[low]!);
      while (at < large.length && assignment.sizeAt(large[at]!) - base < want) at++;
      if (at < large.length && assignment.sizeAt(large[at]!) - base <= limit)
        return [at, low] as const;
      const gap = at === 0 ? 0 : assignment.sizeAt(large[at - 1]!) - base;
      if (gap <= bestGap) continue;
      bestGap = gap;
      bestLarge = at - 1;
      bestSmall = low;
    }
    return bestGap > 0 ? ([bestLarge, bestSmall] as const) : undefined;
  }

  #link(slot: number): void {
    const { cluster, hostOf, isNew } = this.assignment;
    if (!isNew[slot]) return;
    const now = this.assignment.hostsOf(this.assignment.setOf[slot]!);
    for (const from of this.assignment.blockAt(slot).was) {
      if (!cluster.stays(from) || now.includes(from)) continue;
      remembered(this.#linked[from]!, hostOf[slot]!, () => new Set<number>());
      remembered(this.#linked[hostOf[slot]!]!, from, () => new Set<number>()).add(slot);
    }
  }

  #relocate(slot: number, to: number): void {
    const { assignment } = this;
    const listsOf = (host: number) =>
      assignment.isNew[slot] ? [this.#all[host]!, this.#new[host]!] : [this.#all[host]!];
    for (const list of listsOf(assignment.hostOf[slot]!)) list.splice(list.indexOf(slot), 1);
    this.move(slot, to);
    this.#link(slot);
    const isNoLarger = (other: number) => assignment.sizeAt(other) <= assignment.sizeAt(slot);
    for (const list of listsOf(to)) list.splice(countLeading(list, isNoLarger), 0, slot);
  }
}
