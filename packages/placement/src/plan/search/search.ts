import { countLeading, NOTHING, sum } from "topo-internal";
import { type Buckets, bucketed } from "../../buckets";
import { NONE } from "../model/fleet";
import type { Board } from "./board";
import type { Goal, Target } from "./goal";

/** The moves that the search may look at for one goal: so many for each unit, and these besides. */
const BUDGET = { each: 100, spare: 2_000_000 };
/** One sweep may spend this part of it, shared out among the hosts. */
const FOR_A_SWEEP = 1 / 16;
/** The hosts that one unit is offered to, and the units of each that it looks at for a swap. */
const WIDE = { partners: 24, counters: 200 };
/** The same, on a host that has spent its share. So the small units get their turn too. */
const NARROW = { partners: 2, counters: 2 };
/** A sweep is repeated if it takes away this part of the distance, and a round of them this part. */
const SWEEP_PROGRESS = 0.15;
const PROGRESS = 0.04;
const MOST_SWEEPS = 12;
/** Short of its goal, a search makes a plan's first moves only if they take away this part. */
const WORTHWHILE = 0.2;
const MOST_ROUNDS = 4;
const FREE = 0;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/**
 * The local search. It pursues each goal in turn, by moving one unit or swapping two. No move sets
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
  /** Those of each host, smallest first, as they stood before this sweep's swaps. */
  #lists: Buckets | undefined;
  #looks!: Int32Array;
  /** The goals that this sweep must not set back, and what its present unit would do to each. */
  #guards: readonly Goal[] = [];
  readonly #setbacks: number[] = [];
  readonly #cheapest: number;
  readonly #allowance: number;
  #budget: number;
  #isSpent = false;
  #gain = 0;
  #bar = FREE;
  #turn = 0;

  constructor(
    private readonly board: Board,
    private readonly goal: Target,
    private readonly earlier: readonly Goal[],
    private readonly later: readonly Goal[],
  ) {
    this.#units = board.movable(goal.amounts.descending);
    this.#budget = BUDGET.each * this.#units.length + BUDGET.spare;
    this.#allowance = Math.ceil((FOR_A_SWEEP * this.#budget) / board.hosts.length);
    this.#cheapest = goal.prices?.of.reduce((a, b) => Math.min(a, b), Infinity) ?? 0;
  }

  /** Returns whether anything moved. */
  run(): boolean {
    const { board, goal } = this;
    this.#lists = undefined;
    for (let hasGained = this.#settle(FREE); ; hasGained = true) {
      const distance = goal.survey();
      if (!goal.prices || distance === 0 || this.#isSpent) return hasGained;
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
      return hasGained;
    }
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
        if (left > before * (1 - SWEEP_PROGRESS)) break;
      }
    }
    return hasMoved;
  }

  #sweep(): boolean {
    const { board, goal } = this;
    const { hostOf, setOf } = board;
    const units = this.#units;
    const { items, starts } = board.choices;
    const allowance = this.#budget > 0 ? this.#allowance : 0;
    const looks = new Int32Array(board.fleet.hosts.length).fill(allowance);
    this.#looks = looks;
    let hasMoved = false;
    for (let at = 0; at < units.length; at++) {
      const unit = units[at]!;
      const from = hostOf[unit]!;
      if (this.#bar === FREE && !board.isTouched(unit)) continue;
      const set = setOf[unit]!;
      const least = this.#least(unit, board.costOf(unit, NONE));
      const partners = board.isOpen || goal.isGraded ? goal.partners(set, from, least) : NOTHING;
      if (goal.isGraded && partners.length === 0) continue;
      for (let next = starts[set]!; next < starts[set + 1]! && hostOf[unit] === from; next++)
        if (items[next] !== from && items[next] !== NONE) this.#offer(unit, items[next]!);
      const most = (looks[from]! > 0 ? WIDE : NARROW).partners;
      const tries = board.isOpen ? Math.min(partners.length, most) : 0;
      // A sample that thins out towards the end, and differs from unit to unit.
      const shift = (++this.#turn * GOLDEN) % 1;
      for (let tried = 0; tried < tries && hostOf[unit] === from; tried++, looks[from]!--) {
        const skipped = (partners.length - tries) * ((tried + shift) / tries) ** 2;
        this.#offer(unit, partners[tried + Math.round(skipped)]!);
      }
      hasMoved ||= hostOf[unit] !== from;
    }
    this.#budget -= units.length + sum(looks.map((left) => allowance - left));
    if (hasMoved) this.#lists = undefined;
    return hasMoved;
  }

  /** Moves a unit to a host if that is worth it, alone or for one of that host's. */
  #offer(unit: number, to: number): void {
    const { board, goal } = this;
    const from = board.hostOf[unit]!;
    const set = board.setOf[unit]!;
    const cost = board.costOf(unit, to);
    if (this.#bar === FREE && cost > 0) return;
    const price = this.#price(unit, cost);
    const wanted = goal.wanted(set, from, to, this.#least(unit, cost));
    if (wanted === undefined || to === from || !board.fits(unit, to)) return;
    this.#gain = -goal.change(set, from, to);
    let isHarmless = true;
    for (let at = 0; at < this.#guards.length; at++) {
      this.#setbacks[at] = this.#guards[at]!.change(set, from, to);
      if (this.#setbacks[at]! > 0) isHarmless = false;
    }
    const isEnough = isHarmless && this.#isWorth(this.#gain, cost, price);
    this.#lists ??= isEnough ? undefined : bucketed(this.#units, board.hostOf, this.#looks.length);
    board.move(unit, to);
    if (isEnough) return;
    const counter = this.#counter(unit, from, cost, goal.amounts.of[set]! - wanted);
    board.move(counter === NONE ? unit : counter, from);
  }

  /** A good swap for a unit that has just left `from`: the one that is nearest to an amount. */
  #counter(first: number, from: number, cost: number, amount: number): number {
    const { board, goal } = this;
    const [set, to, price] = [board.setOf[first]!, board.hostOf[first]!, this.#price(first, cost)];
    const { items, starts } = this.#lists!;
    const units = items.subarray(starts[to], starts[to + 1]);
    const split = countLeading(units, (unit) => goal.amounts.of[board.setOf[unit]!]! <= amount);
    // A count that is off by one gains one on each host. Those further off are few, and matter most.
    const isPressing = !goal.isGraded && this.#bar > FREE && this.#gain > 2;
    const most = (isPressing || this.#looks[from]! > 0 ? WIDE : NARROW).counters;
    // First on the side where the swap passes all that is wanted.
    const ahead = amount <= goal.amounts.of[set]! ? -1 : 1;
    for (let side = 0, step = ahead; side < 2; side++, step = -step) {
      let at = step < 0 ? split - 1 : split;
      for (let left = most; left > 0 && at >= 0 && at < units.length; left--, at += step) {
        const unit = units[at]!;
        const other = board.setOf[unit]!;
        this.#looks[from]!--;
        if (!board.isOpen && !board.isChoice(other, from)) continue;
        if (board.hostOf[unit] !== to || other === set) continue;
        const both = this.#gain - goal.change(other, to, from);
        if (both <= 0 && goal.isGraded) break;
        const more = board.costOf(unit, from);
        if (!this.#isWorth(both, cost + more, price + this.#price(unit, more))) continue;
        if (this.#spares(other, to, from) && board.fits(unit, from)) return unit;
      }
    }
    return NONE;
  }

  #spares(set: number, from: number, to: number): boolean {
    return this.#guards.every(
      (guard, at) => this.#setbacks[at]! + guard.change(set, from, to) <= 0,
    );
  }

  /** The gain below which no paid move of a unit is worth it. Some unit of that move is paid for. */
  #least(unit: number, cost: number): number {
    return this.#bar * (cost > 0 ? this.#price(unit, cost) : this.#cheapest);
  }

  #price(unit: number, cost: number): number {
    const { prices = this.goal.amounts } = this.goal;
    return cost * prices.of[this.board.setOf[unit]!]!;
  }

  #isWorth(gain: number, cost: number, price: number): boolean {
    if (gain <= 0) return false;
    if (this.#bar > FREE) return gain >= this.#bar * price;
    return cost <= 0 && (price <= 0 || this.goal.countsMoves === true);
  }
}
