import type { Buckets } from "../../buckets";
import { type Fleet, NONE } from "../model/fleet";
import type { Amounts, Goal } from "./goal";

/**
 * Units that stand on hosts and can be moved between them: the replicas of all sets, their leaders,
 * or the leaders' successors. Every goal that was made for a board is told of each move on it.
 */
export abstract class Board {
  readonly goals: Goal[] = [];

  constructor(
    readonly fleet: Fleet,
    /** The hosts that are balanced. */
    readonly hosts: readonly number[],
    readonly hostOf: Int32Array,
    readonly setOf: Int32Array,
    /** By set, the hosts that can take a unit with no copy. `NONE` among them is a gap. */
    readonly choices: Buckets,
    /** Whether a unit may go to other hosts too. */
    readonly isOpen: boolean,
  ) {}

  /** The units of these sets that may move, in the same order. */
  abstract movable(sets: Int32Array): Int32Array;
  /** By how many the plan's changes grow if a unit goes to a host: -1, 0 or 1. */
  abstract costOf(unit: number, to: number): number;
  /** Whether the plan changes a unit's set already, so that some of its moves cost nothing. */
  abstract isTouched(unit: number): boolean;
  /** Whether a unit of a set stands on a host now. */
  abstract holds(set: number, host: number): boolean;
  /** The one rule for whether a move is allowed. In a swap, `leaving` makes room for it. */
  abstract fits(unit: number, to: number, leaving?: number): boolean;

  isChoice(set: number, host: number): boolean {
    const { items, starts } = this.choices;
    for (let at = starts[set]!; at < starts[set + 1]!; at++) if (items[at] === host) return true;
    return false;
  }

  /** What each host holds of an amount. */
  loadsOf({ of }: Amounts): Float64Array {
    const { hostOf, setOf } = this;
    const loads = new Float64Array(this.fleet.hosts.length);
    for (let unit = 0; unit < hostOf.length; unit++) {
      if (hostOf[unit] !== NONE) loads[hostOf[unit]!]! += of[setOf[unit]!]!;
    }
    return loads;
  }

  move(unit: number, to: number): void {
    const { goals, hostOf, setOf } = this;
    for (let at = 0; at < goals.length; at++) goals[at]!.move(setOf[unit]!, hostOf[unit]!, to);
    hostOf[unit] = to;
  }
}

/** Lists of hosts, end to end. */
export function packed(lists: readonly (readonly number[])[]): Buckets {
  const starts = new Int32Array(lists.length + 1);
  lists.forEach(({ length }, set) => {
    starts[set + 1] = starts[set]! + length;
  });
  const items = new Int32Array(starts[lists.length]!);
  lists.forEach((list, set) => {
    for (let at = 0; at < list.length; at++) items[starts[set]! + at] = list[at]!;
  });
  return { items, starts };
}
