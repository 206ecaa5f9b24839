import { type Buckets, bucketed, gathered } from "../../buckets";
import { NONE } from "../model/fleet";
import type { Board } from "./board";
import type { Amounts } from "./goal";

/** A set is listed for each two of its first so many choices. */
const MOST_CHOICES = 8;

/**
 * The units that a swap may take back, smallest first. On an open board there is a list for each
 * host, as it stood. On another, each two hosts have a list of the units that may go to either.
 */
export class Counters {
  readonly units: Int32Array;
  readonly starts: Int32Array;
  /** Those of `units`, side by side for a quick search. */
  readonly amounts: Float64Array;
  readonly #hosts: number;
  /** With very many pairs of hosts, some share a list. */
  readonly #lists: number;

  constructor(
    private readonly board: Board,
    descending: Int32Array,
    { of }: Amounts,
  ) {
    const { hostOf, setOf, isOpen, fleet } = board;
    this.#hosts = fleet.hosts.length;
    this.#lists = Math.min(this.#hosts ** 2, MOST_CHOICES * descending.length + 1);
    const { items, starts } = isOpen
      ? bucketed(descending, gathered(hostOf, descending), this.#hosts)
      : this.#byPair(descending);
    this.units = items;
    this.starts = starts;
    const amounts = new Float64Array(items.length);
    this.amounts = amounts;
    for (let at = 0; at < items.length; at++) amounts[at] = of[setOf[items[at]!]!]!;
  }

  listOf(from: number, to: number): number {
    if (this.board.isOpen) return to;
    return (Math.min(from, to) * this.#hosts + Math.max(from, to)) % this.#lists;
  }

  /** Where the units above an amount begin in a list. */
  split(list: number, amount: number): number {
    let low = this.starts[list]!;
    for (let high = this.starts[list + 1]!; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.amounts[middle]! <= amount) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #byPair(sets: Int32Array): Buckets {
    const { items, starts } = this.board.choices;
    const [listed, lists] = [[] as number[], [] as number[]];
    sets.forEach((set) => {
      const end = Math.min(starts[set + 1]!, starts[set]! + MOST_CHOICES);
      for (let one = starts[set]!; one < end; one++) {
        for (let other = one + 1; other < end && items[one] !== NONE; other++) {
          if (items[other] === NONE) continue;
          listed.push(set);
          lists.push(this.listOf(items[one]!, items[other]!));
        }
      }
    });
    return bucketed(new Int32Array(listed), new Int32Array(lists), this.#lists);
  }
}
