import { type Fleet, NONE } from "../model/fleet";
import type { Amounts, Goal } from "./goal";

/**
 * Units that stand on hosts and can be moved between them: the replicas of all sets, their leaders,
 * or the leaders' successors. Every goal that was made for a board is told of each move on it.
 */
export abstract class Board {
  readonly goals: Goal[] = [];
  abstract readonly fleet: Fleet;
  abstract readonly hostOf: Int32Array;
  abstract readonly setOf: Int32Array;
  /** The hosts that are balanced. */
  abstract readonly hosts: readonly number[];
  /** Whether a unit may go to any of them, or only to its own choices. */
  abstract readonly isOpen: boolean;

  /** The units of these sets that may move, in the same order. */
  abstract movable(sets: readonly number[]): Int32Array;
  /** The hosts that can take a unit without a copy. */
  abstract choicesOf(unit: number): readonly number[];
  /** By how many the plan's changes grow if a unit goes to a host: -1, 0 or 1. */
  abstract costOf(unit: number, to: number): number;
  /** Whether the plan changes a unit's set already, so that some of its moves cost nothing. */
  abstract isTouched(unit: number): boolean;
  /** The one rule for whether a move is allowed. */
  abstract fits(unit: number, to: number): boolean;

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
    for (const goal of this.goals) goal.move(this.setOf[unit]!, this.hostOf[unit]!, to);
    this.hostOf[unit] = to;
  }
}
