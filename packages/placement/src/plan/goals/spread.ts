import { NOTHING } from "topo-internal";
import { NONE } from "../model/fleet";
import { PairCounts } from "../model/pair-counts";
import { ROUNDING } from "../model/shares";
import type { Board } from "../search/board";
import type { Amounts, Target } from "../search/goal";

export interface SpreadOptions {
  /** The group of each set, or `NONE`. */
  readonly groupOf: Int32Array;
  /** A host's share of a group is the group's total times the host's part. Default 1. */
  readonly parts?: Float64Array;
  /** Default the group's units. */
  readonly totals?: Float64Array;
  /** How many it may be off, beyond rounding. */
  readonly slack?: number;
  /** Only too many count against it. */
  readonly isCeiling?: boolean;
  /** A swap trades units that are alike in these, so that it disturbs little else. */
  readonly amounts: Amounts;
  readonly prices?: Amounts;
}

/** The most that one host gets, if units are dealt out evenly to the hosts outside a leader's rack. */
export function evenPile({ fleet, hosts }: Board, leader: number, units: number): number {
  const elsewhere = hosts.filter((host) => fleet.firstInRack[host] !== fleet.firstInRack[leader]);
  return Math.ceil(units / (elsewhere.length || hosts.length || 1));
}

/** The units of each group are spread over the hosts: a topic's replicas, a leader's successors. */
export class Spread implements Target {
  readonly amounts: Amounts;
  readonly prices: Amounts | undefined;
  readonly isGraded = false;
  readonly #groupOf: Int32Array;
  readonly #parts: Float64Array;
  readonly #largestPart: number;
  readonly #totals: Float64Array;
  readonly #slack: number;
  readonly #lowest: number;
  readonly #counts: PairCounts;

  constructor(
    private readonly board: Board,
    {
      groupOf,
      parts = board.fleet.weight.map(() => 1),
      totals,
      slack = 0,
      isCeiling,
      amounts,
      prices,
    }: SpreadOptions,
  ) {
    this.#groupOf = groupOf;
    this.#parts = parts;
    this.#largestPart = parts.reduce((a, b) => Math.max(a, b), 0);
    this.#slack = slack;
    this.#lowest = isCeiling ? 0 : -Infinity;
    [this.amounts, this.prices] = [amounts, prices];
    const units = new Float64Array(groupOf.reduce((a, b) => Math.max(a, b), NONE) + 1);
    const counts = new PairCounts(units.length, parts.length, board.hostOf.length);
    this.#totals = totals ?? units;
    this.#counts = counts;
    board.goals.push(this);
    const { hostOf, setOf } = board;
    for (let unit = 0; unit < hostOf.length; unit++) {
      const group = groupOf[setOf[unit]!]!;
      if (group === NONE || hostOf[unit] === NONE) continue;
      units[group]!++;
      counts.add(group, hostOf[unit]!, 1);
    }
  }

  /** How far a host is above its share of a set's group. */
  surplus(set: number, host: number): number {
    const group = this.#groupOf[set]!;
    if (group === NONE) return Number.NaN;
    return this.#counts.get(group, host) - this.#totals[group]! * this.#parts[host]!;
  }

  change(set: number, from: number, to: number): number {
    if (this.#groupOf[set] === NONE) return 0;
    const giver = this.surplus(set, from);
    const taker = this.surplus(set, to);
    return this.#cost(giver - 1) - this.#cost(giver) + this.#cost(taker + 1) - this.#cost(taker);
  }

  swapChange(set: number, other: number, from: number, to: number): number {
    if (this.#groupOf[set] === this.#groupOf[other]) return 0;
    return this.change(set, from, to) + this.change(other, to, from);
  }

  move(set: number, from: number, to: number): void {
    const group = this.#groupOf[set]!;
    if (group === NONE) return;
    this.#counts.add(group, from, -1);
    this.#counts.add(group, to, 1);
  }

  bars(): number[] {
    return [Number.MIN_VALUE];
  }

  survey(): number {
    return Infinity;
  }

  partners(set: number, from: number): readonly number[] {
    // No host can lack more of a group than its whole share.
    const lacked = Math.min(-this.#lowest, this.#totals[this.#groupOf[set]!]! * this.#largestPart);
    const off = Math.max(this.surplus(set, from), lacked) - this.#slack;
    return off > 1 - ROUNDING ? this.board.hosts : NOTHING;
  }

  wanted(set: number, from: number, to: number): number | undefined {
    return this.change(set, from, to) < 0 ? 0 : undefined;
  }

  #cost(surplus: number): number {
    const off = Math.abs(Math.max(surplus, this.#lowest)) - this.#slack + ROUNDING;
    return off < 1 ? 0 : Math.floor(off) ** 2;
  }
}
