import { type Buckets, bucketed } from "../../buckets";
import type { Board } from "./board";
import type { Goal, Target } from "./goal";

/** The budget: in one sweep, a host may look at so many moves for each of its units, and in all. */
const LOOKS = { each: 16, spare: 2000 };
/** One unit is offered to so many hosts, and looks at so many units of each for a swap. */
const MOST_PARTNERS = 32;
const MOST_COUNTERS = 200;
/** Sweeps are repeated while each takes away this part of the distance, up to a limit. */
const PROGRESS = 0.02;
const MOST_SWEEPS = 12;
/** Short of its goal, a search pays for its moves only if they take away this part. */
const WORTHWHILE = 0.2;
const FREE = 0;

const isTarget = (goal: Goal): goal is Target => "wanted" in goal;

/**
 * The local search. It pursues each goal in turn, by moving one unit or swapping two. No move sets
 * back an earlier goal, or one of `kept`; moves that spare the later ones too are made first.
 *
 * The least copying is as hard to find as a best packing, so this is greedy: first the moves that
 * cost nothing, then those that gain most for their price, the largest first.
 */
export function search(board: Board, goals: readonly Goal[], kept: readonly Goal[] = []): void {
  for (const [at, goal] of goals.entries()) {
    if (!isTarget(goal) || goal.survey() === 0) continue;
    new Pursuit(board, goal, [...kept, ...goals.slice(0, at)], goals.slice(at + 1)).run();
  }
}

class Pursuit {
  /** The movable units, largest first, and those of each host when the sweep began, smallest first. */
  readonly #units: Int32Array;
  #lists!: Buckets;
  #looks!: Int32Array;
  /** The goals that this sweep must not set back, and what its present unit would do to each. */
  #guards: readonly Goal[] = [];
  readonly #setbacks: number[] = [];
  #bar = FREE;
  #turn = 0;

  constructor(
    private readonly board: Board,
    private readonly goal: Target,
    private readonly earlier: readonly Goal[],
    private readonly later: readonly Goal[],
  ) {
    this.#units = board.movable(goal.amounts.descending);
  }

  run(): void {
    const { board, goal } = this;
    this.#settle(FREE);
    const [start, distance] = [board.hostOf.slice(), goal.survey()];
    if (!goal.prices || distance === 0) return;
    // Each paid move brings new choices that are free, such as which old replica to give up.
    for (const bar of goal.bars()) if (this.#settle(bar) && goal.isGraded) this.#settle(FREE);
    // Or each further plan would copy more, for a gain that nobody would notice.
    if (goal.survey() <= distance * (1 - WORTHWHILE)) return;
    for (const unit of this.#units)
      if (board.hostOf[unit] !== start[unit]) board.move(unit, start[unit]!);
  }

  /** Returns whether anything moved. */
  #settle(bar: number): boolean {
    const { goal, earlier, later } = this;
    let hasMoved = false;
    this.#bar = bar;
    for (const guards of later.length > 0 ? [[...earlier, ...later], earlier] : [earlier]) {
      this.#guards = guards;
      for (let sweep = 0, left = goal.survey(); left > 0 && sweep < MOST_SWEEPS; sweep++) {
        if (!this.#sweep()) break;
        hasMoved = true;
        const before = left;
        left = goal.survey();
        if (left > before * (1 - PROGRESS)) break;
      }
    }
    return hasMoved;
  }

  #sweep(): boolean {
    const { board, goal } = this;
    const { hostOf, setOf } = board;
    const units = this.#units;
    this.#lists = bucketed(units, hostOf, board.fleet.hosts.length);
    const { starts } = this.#lists;
    const looks = starts.map(
      (start, host) => LOOKS.each * (starts[host + 1]! - start) + LOOKS.spare,
    );
    this.#looks = looks;
    let hasMoved = false;
    for (let at = 0; at < units.length; at++) {
      const unit = units[at]!;
      const from = hostOf[unit]!;
      if (looks[from]! <= 0 || (this.#bar === FREE && !board.isTouched(unit))) continue;
      const choices = board.choicesOf(unit);
      for (let next = 0; next < choices.length && hostOf[unit] === from; next++)
        this.#offer(unit, choices[next]!);
      const least = this.#bar * this.#price(unit, board.costOf(unit, -1));
      const partners = board.isOpen ? goal.partners(setOf[unit]!, from, least) : [];
      for (
        let left = Math.min(partners.length, MOST_PARTNERS);
        left > 0 && hostOf[unit] === from;
        left--
      ) {
        looks[from]!--;
        this.#offer(unit, partners[this.#turn++ % partners.length]!);
      }
      hasMoved ||= hostOf[unit] !== from;
    }
    return hasMoved;
  }

  /** Moves a unit to a host if that is worth it, alone or for one of that host's. */
  #offer(unit: number, to: number): void {
    const { board, goal } = this;
    const from = board.hostOf[unit]!;
    const set = board.setOf[unit]!;
    if (to === from) return;
    const cost = board.costOf(unit, to);
    if (this.#bar === FREE && cost > 0) return;
    const price = this.#price(unit, cost);
    const wanted = goal.wanted(set, from, to, this.#bar * Math.max(0, price));
    if (wanted === undefined || !board.fits(unit, to)) return;
    const gain = -goal.change(set, from, to);
    let isHarmless = true;
    for (let at = 0; at < this.#guards.length; at++) {
      this.#setbacks[at] = this.#guards[at]!.change(set, from, to);
      if (this.#setbacks[at]! > 0) isHarmless = false;
    }
    const isEnough = isHarmless && this.#isWorth(gain, cost, price);
    board.move(unit, to);
    if (isEnough) return;
    const counter = this.#counter(set, from, to, goal.amounts.of[set]! - wanted, gain, cost, price);
    board.move(counter < 0 ? unit : counter, from);
  }

  /** A unit of `to` that makes a good swap for one that has come from `from`: the nearest to an amount. */
  #counter(
    set: number,
    from: number,
    to: number,
    amount: number,
    gain: number,
    cost: number,
    price: number,
  ): number {
    const { board, goal } = this;
    const { items, starts } = this.#lists;
    const [first, end] = [starts[to]!, starts[to + 1]!];
    let split = first;
    for (let high = end; split < high; ) {
      const middle = (split + high) >>> 1;
      if (goal.amounts.of[board.setOf[items[middle]!]!]! <= amount) split = middle + 1;
      else high = middle;
    }
    // First on the side where the swap passes all that is wanted.
    const ahead = amount <= goal.amounts.of[set]! ? -1 : 1;
    for (let side = 0, step = ahead; side < 2; side++, step = -step) {
      let at = step < 0 ? split - 1 : split;
      for (let left = MOST_COUNTERS; left > 0 && at >= first && at < end; left--, at += step) {
        const unit = items[at]!;
        const other = board.setOf[unit]!;
        this.#looks[from]!--;
        if (board.hostOf[unit] !== to || other === set) continue;
        if (!board.isOpen && !board.fits(unit, from)) continue;
        const both = gain - goal.change(other, to, from);
        if (both <= 0 && goal.isGraded) break;
        const more = board.costOf(unit, from);
        if (!this.#isWorth(both, cost + more, price + this.#price(unit, more))) continue;
        const isSpared = (guard: Goal, at: number) =>
          this.#setbacks[at]! + guard.change(other, to, from) <= 0;
        if (this.#guards.every(isSpared) && board.fits(unit, from)) return unit;
      }
    }
    return -1;
  }

  #price(unit: number, cost: number): number {
    const { prices = this.goal.amounts } = this.goal;
    return cost * prices.of[this.board.setOf[unit]!]!;
  }

  #isWorth(gain: number, cost: number, price: number): boolean {
    if (gain <= 0) return false;
    if (this.#bar > FREE) return gain >= this.#bar * price;
    return cost <= 0 && (price <= 0 || this.goal.prices !== undefined);
  }
}
