import { sum } from "topo-internal";
import { indexes } from "../../buckets";

/** Something that a plan should achieve, as a penalty that moves can lower. */
export interface Goal {
  /** What the penalty would rise by, if a unit of a set went from one host to another. */
  change(set: number, from: number, to: number): number;
  /** The same, if a unit of another set went the other way too. */
  swapChange(set: number, other: number, from: number, to: number): number;
  move(set: number, from: number, to: number): void;
}

/** A goal that the search finds moves for. `least` is the gain that a move must have. */
export interface Target extends Goal {
  /** What a change to each set costs. Without it, the goal gets only moves that cost nothing. */
  readonly prices: Amounts | undefined;
  /** A swap that adds no move counts as free, even if it is for a dearer unit. */
  readonly countsMoves?: boolean;
  /** A swap trades units by these. */
  readonly amounts: Amounts;
  /** A swap gains the less, the further it is from the amount that is wanted. */
  readonly isGraded: boolean;
  /** The gain for its price that is asked of a paid move, in each round. */
  bars(): Iterable<number>;
  /** Takes stock, and tells how far the hosts are from the goal. At 0 the search ends. */
  survey(): number;
  /** The hosts that are worth a try for a unit, the most promising first. */
  partners(set: number, from: number, least: number): readonly number[];
  /** The amount that should pass between two hosts, if any: below 0, the other way. */
  wanted(set: number, from: number, to: number, least: number): number | undefined;
}

/** A number for each set, such as its size. */
export class Amounts {
  readonly total: number;
  #descending: Int32Array | undefined;

  constructor(readonly of: Float64Array) {
    this.total = sum(of);
  }

  get mean(): number {
    return this.total / this.of.length;
  }

  /** The sets, largest first. */
  get descending(): Int32Array {
    const { of } = this;
    if (this.#descending) return this.#descending;
    const sets = indexes(of.length);
    const isEven = of.every((amount) => amount === of[0]);
    this.#descending = isEven ? sets : sets.sort((a, b) => of[b]! - of[a]!);
    return this.#descending;
  }
}
