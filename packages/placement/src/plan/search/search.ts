import { sum } from "topo-internal";
import { NONE } from "../model/fleet";
import type { Board } from "./board";
import { Counters } from "./counters";
import type { Goal, Target } from "./goal";

/** The moves that the search may look at for one goal: so many for each unit, and these besides. */
const BUDGET = { each: 100, spare: 2_000_000 };
/** One sweep may spend this part of it, shared out among the hosts. */
const FOR_A_SWEEP = 1 / 16;
/** The hosts that one unit is offered to, and the units of each that it looks at for a swap. */
const WIDE = { partners: 24, counters: 200 };
/** The same, on a host that has spent its share. So the small units get their turn too. */
const NARROW = { partners: 2, counters: 2 };
/**
 * For a free move, a unit tries the same part of its partners as this is of all hosts. Or the last few
 * uneven hosts of a large cluster would be offered every unit of it, in every sweep.
 */
const FREE_REACH = 100;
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
  #counters: Counters | undefined;
  /** Those that are paid for already, and so can go anywhere at no cost. */
  #paidCounters: Counters | undefined;
  readonly #looks: Int32Array;
  /** The goals that this sweep must not set back. */
  #guards: readonly Goal[] = [];
  readonly #prices: Float64Array;
  readonly #cheapest: number;
  readonly #allowance: number;
  #budget: number;
  #isSpent = false;
  /** The distance at which paid moves were last found not to be worth it. */
  #stuckAt = Infinity;
  #bar = Infinity;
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
    this.#looks = new Int32Array(board.fleet.hosts.length);
    this.#prices = (goal.prices ?? goal.amounts).of;
    this.#cheapest = goal.prices?.of.reduce((a, b) => Math.min(a, b), Infinity) ?? 0;
  }

  /** Returns whether anything moved. */
  run(): boolean {
    const { board, goal } = this;
    this.#forgetPlaces();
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
    const allowance = this.#budget > 0 ? this.#allowance : 0;
    this.#looks.fill(allowance);
    const hasMoved = this.#tryAll();
    this.#budget -= this.#units.length + sum(this.#looks.map((left) => allowance - left));
    if (hasMoved) this.#forgetPlaces();
    return hasMoved;
  }

  #tryAll(): boolean {
    const { board } = this;
    const units = this.#units;
    const isPaid = this.#bar > FREE;
    let hasMoved = false;
    for (let at = 0; at < units.length; at++)
      if ((isPaid || board.isTouched(units[at]!)) && this.#try(units[at]!)) hasMoved = true;
    return hasMoved;
  }

  /** Offers a unit to the choices of its set, and then to other hosts. Returns whether it moved. */
  #try(unit: number): boolean {
    const { board, goal } = this;
    const { hostOf } = board;
    const from = hostOf[unit]!;
    const set = board.setOf[unit]!;
    const cost = board.costOf(unit, NONE);
    const partners = goal.partners(set, from, this.#least(unit, cost));
    if (partners.length === 0) return false;
    const { items, starts } = board.choices;
    for (let next = starts[set]!; next < starts[set + 1]! && hostOf[unit] === from; next++)
      if (items[next] !== NONE && !board.holds(set, items[next]!)) this.#offer(unit, items[next]!);
    if (!board.isOpen || (this.#bar === FREE && cost > 0)) return hostOf[unit] !== from;
    const looks = this.#looks;
    const most = (looks[from]! > 0 ? WIDE : NARROW).partners;
    const reach = this.#bar === FREE ? Math.min(1, FREE_REACH / board.hosts.length) : 1;
    // A sample that thins out towards the end, and differs from unit to unit.
    const shift = (++this.#turn * GOLDEN) % 1;
    const tries = Math.min(Math.floor(partners.length * reach + shift), most);
    for (let tried = 0; tried < tries && hostOf[unit] === from; tried++, looks[from]!--) {
      const skipped = (partners.length - tries) * ((tried + shift) / tries) ** 2;
      this.#offer(unit, partners[tried + Math.round(skipped)]!);
    }
    return hostOf[unit] !== from;
  }

  /** Moves a unit to a host if that is worth it, alone or for one of that host's. */
  #offer(unit: number, to: number): void {
    const { board, goal } = this;
    const from = board.hostOf[unit]!;
    const set = board.setOf[unit]!;
    const cost = board.costOf(unit, to);
    if (this.#bar === FREE && cost > 0) return;
    const wanted = goal.wanted(set, from, to, this.#least(unit, cost));
    if (wanted === undefined || to === from) return;
    const gain = -goal.change(set, from, to);
    const isEnough =
      this.#isWorth(gain, cost, this.#price(unit, cost)) && this.#spares(set, NONE, from, to);
    if (!isEnough) this.#swap(unit, to, gain, goal.amounts.of[set]! - wanted);
    else if (board.fits(unit, to)) board.move(unit, to);
  }

  /** Swaps a unit for the one on a host that is nearest to an amount, of those that are worth it. */
  #swap(first: number, to: number, gain: number, amount: number): void {
    const { board, goal } = this;
    const { hostOf, setOf } = board;
    const from = hostOf[first]!;
    const set = setOf[first]!;
    const cost = board.costOf(first, to);
    const price = this.#price(first, cost);
    const counters = this.#countersFor(set, to);
    const list = counters.listOf(from, to);
    const { units, starts } = counters;
    const start = starts[list]!;
    const end = starts[list + 1]!;
    const split = counters.split(list, amount);
    // A count that is off by one gains one on each host. Those further off are few, and matter most.
    const isPressing = !goal.isGraded && this.#bar > FREE && gain > 2;
    const most = (isPressing || this.#looks[from]! > 0 ? WIDE : NARROW).counters;
    // First on the side where the swap passes all that is wanted.
    const ahead = amount <= goal.amounts.of[set]! ? -1 : 1;
    let fits: boolean | undefined;
    for (let side = 0, step = ahead; side < 2; side++, step = -step) {
      let at = step < 0 ? split - 1 : split;
      for (let left = most; left > 0 && at >= start && at < end; left--, at += step) {
        const unit = units[at]!;
        this.#looks[from]!--;
        if (hostOf[unit] !== to) continue;
        const other = setOf[unit]!;
        if (other === set) continue;
        const both = -goal.swapChange(set, other, from, to);
        if (both <= 0 && goal.isGraded) break;
        const more = board.costOf(unit, from);
        if (!this.#isWorth(both, cost + more, price + this.#price(unit, more))) continue;
        fits ??= board.fits(first, to);
        if (!fits) return;
        if (!this.#spares(set, other, from, to)) continue;
        if (!board.fits(unit, from, first)) continue;
        board.move(first, to);
        board.move(unit, from);
        return;
      }
    }
  }

  /** A free swap in which only one unit goes to a choice of its set is found from that unit's side. */
  #countersFor(set: number, to: number): Counters {
    const { board, goal } = this;
    if (this.#bar > FREE || board.isChoice(set, to)) {
      this.#counters ??= new Counters(board, this.#units, goal.amounts);
      return this.#counters;
    }
    this.#paidCounters ??= new Counters(board, this.#paidUnits(), goal.amounts);
    return this.#paidCounters;
  }

  #paidUnits(): Int32Array {
    return this.#units.filter((unit) => this.board.costOf(unit, NONE) <= 0);
  }

  #forgetPlaces(): void {
    if (this.board.isOpen) this.#counters = this.#paidCounters = undefined;
  }

  /** The gain below which no paid move of a unit is worth it. Some unit of that move is paid for. */
  #least(unit: number, cost: number): number {
    return this.#bar * (cost > 0 ? this.#price(unit, cost) : this.#cheapest);
  }

  #price(unit: number, cost: number): number {
    return cost * this.#prices[this.board.setOf[unit]!]!;
  }

  /** Whether a move, or a swap with a unit of another set, sets back none of the guards. */
  #spares(set: number, other: number, from: number, to: number): boolean {
    const guards = this.#guards;
    for (let at = 0; at < guards.length; at++) {
      const guard = guards[at]!;
      const change =
        other === NONE ? guard.change(set, from, to) : guard.swapChange(set, other, from, to);
      if (change > 0) return false;
    }
    return true;
  }

  #isWorth(gain: number, cost: number, price: number): boolean {
    if (gain <= 0) return false;
    if (this.#bar > FREE) return gain >= this.#bar * price;
    return cost <= 0 && (price <= 0 || this.goal.countsMoves === true);
  }
}
