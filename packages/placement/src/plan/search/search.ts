import { sum } from "topo-internal";
import type { Board } from "./board";
import type { Goal, Target } from "./goal";
import { FREE, Mover } from "./mover";

/** The moves that the search may look at for one goal: so many for each unit, and these besides. */
const BUDGET = { each: 100, spare: 2_000_000 };
/** One sweep may spend this part of it, shared out among the hosts. */
const FOR_A_SWEEP = 1 / 16;
/** A sweep is repeated if it takes away this part of the distance, and a round of them this part. */
const SWEEP_PROGRESS = 0.15;
const PROGRESS = 0.04;
const MOST_SWEEPS = 12;
/** Short of its goal, a search makes a plan's first moves only if they take away this part. */
const WORTHWHILE = 0.2;
const MOST_ROUNDS = 4;

/**
 * The local search. It pursues each goal in turn, by moving one unit or trading two or three. No move sets
 * back an earlier goal, or one of `kept`; moves that spare the later ones and `spared` too are made first.
 *
 * The least copying is as hard to find as a best packing, so this is greedy: first the moves that
 * cost nothing, then those that gain most for their price, the largest first.
 */
export function search(
  board: Board,
  goals: readonly Target[],
  { kept = [], spared = [] }: { kept?: readonly Goal[]; spared?: readonly Goal[] } = {},
): void {
  const pursuits = goals.map(
    (goal, at) =>
      new Pursuit(
        board,
        goal,
        [...kept, ...goals.slice(0, at)],
        [...goals.slice(at + 1), ...spared],
      ),
  );
  // The moves for one goal may open others for an earlier one.
  for (let round = 0, isSettled = false; !isSettled && round < MOST_ROUNDS; round++)
    isSettled = !pursuits.map((pursuit) => pursuit.run()).includes(true, 1);
}

class Pursuit {
  /** The movable units, largest first. */
  readonly #units: Int32Array;
  readonly #mover: Mover;
  readonly #allowance: number;
  #budget: number;
  #isSpent = false;
  /** The distance at which paid moves were last found not to be worth it. */
  #stuckAt = Infinity;

  constructor(
    private readonly board: Board,
    private readonly goal: Target,
    private readonly earlier: readonly Goal[],
    private readonly later: readonly Goal[],
  ) {
    this.#units = board.movable(goal.amounts.descending);
    this.#budget = BUDGET.each * this.#units.length + BUDGET.spare;
    this.#allowance = Math.ceil((FOR_A_SWEEP * this.#budget) / board.hosts.length);
    this.#mover = new Mover(board, goal, this.#units);
  }

  /** Returns whether anything moved. */
  run(): boolean {
    const { board, goal } = this;
    this.#mover.forgetPlaces();
    for (let hasGained = this.#settle(FREE); ; hasGained = true) {
      const distance = goal.survey();
      if (!goal.prices || distance === 0 || this.#isSpent) return hasGained;
      if (Math.abs(this.#stuckAt - distance) < PROGRESS * distance) return hasGained;
      const start = board.hostOf.slice();
      const enough = this.#units.some((unit) => board.isTouched(unit)) ? PROGRESS : WORTHWHILE;
      let hasMoved = false;
      for (const bar of goal.bars()) {
        const before = goal.survey();
        if (!this.#settle(bar)) continue;
        if (!goal.isGraded) return true;
        // Each paid move brings new choices that are free, such as which old replica to give up.
        if (goal.survey() < before * (1 - PROGRESS)) this.#settle(FREE);
        hasMoved = true;
      }
      this.#isSpent = this.#budget < 0;
      if (hasMoved && goal.survey() <= distance * (1 - enough)) continue;
      // Or each further plan would copy more, for a gain that nobody would notice.
      for (const unit of this.#units)
        if (board.hostOf[unit] !== start[unit]) board.move(unit, start[unit]!);
      this.#stuckAt = distance;
      return hasGained;
    }
  }

  /** Returns whether anything moved. */
  #settle(bar: number): boolean {
    const { goal, earlier, later } = this;
    let hasMoved = false;
    for (const guards of later.length > 0 ? [[...earlier, ...later], earlier] : [earlier]) {
      for (let sweep = 0, left = goal.survey(); left > 0 && sweep < MOST_SWEEPS; sweep++) {
        if (!this.#sweep(bar, guards)) break;
        hasMoved = true;
        const before = left;
        left = goal.survey();
        if (left > before * (1 - SWEEP_PROGRESS)) break;
      }
    }
    return hasMoved;
  }

  #sweep(bar: number, guards: readonly Goal[]): boolean {
    const allowance = this.#budget > 0 ? this.#allowance : 0;
    const looks = new Int32Array(this.board.fleet.hosts.length).fill(allowance);
    const hasMoved = this.#mover.sweep(bar, guards, looks);
    this.#budget -= this.#units.length + sum(looks.map((left) => allowance - left));
    if (hasMoved) this.#mover.forgetPlaces();
    return hasMoved;
  }
}
