import { type Buckets, bucketed, gathered } from "../../buckets";
import { NONE } from "../model/fleet";
import type { Board } from "./board";
import { Counters } from "./counters";
import type { Goal, Target } from "./goal";

/** The bar of a sweep that makes only the moves that cost nothing. */
export const FREE = 0;
/** The hosts that one unit is offered to, and the units of each that it looks at for a swap. */
const WIDE = { partners: 24, counters: 200 };
/** The same, on a host that has spent its share. So the small units get their turn too. */
const NARROW = { partners: 2, counters: 2 };
/**
 * For a free move, a unit tries the same part of its partners as this is of all hosts. Or the last few
 * uneven hosts of a large cluster would be offered every unit of it, in every sweep.
 */
const FREE_REACH = 100;
/** Two hosts with fewer sets in common than this can seldom swap. */
const FEW_SHARED = 8;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Finds the moves for one goal, and makes them. */
export class Mover {
  readonly #prices: Float64Array;
  readonly #cheapest: number;
  #counters: Counters | undefined;
  /** Those that are paid for already, and so can go anywhere at no cost. */
  #paidCounters: Counters | undefined;
  /** The units on each host, smallest first, as they stood. */
  #held: Buckets | undefined;
  #bar = Infinity;
  #guards: readonly Goal[] = [];
  #looks!: Int32Array;
  #turn = 0;

  /** `units` are those that may move, largest first. */
  constructor(
    private readonly board: Board,
    private readonly goal: Target,
    private readonly units: Int32Array,
  ) {
    this.#prices = (goal.prices ?? goal.amounts).of;
    this.#cheapest = goal.prices?.of.reduce((a, b) => Math.min(a, b), Infinity) ?? 0;
  }

  /**
   * Tries each unit, and returns whether any moved. A move must gain `bar` for its price, and set back
   * none of the guards. `looks` counts down what each host may spend.
   */
  sweep(bar: number, guards: readonly Goal[], looks: Int32Array): boolean {
    const { board, units } = this;
    [this.#bar, this.#guards, this.#looks] = [bar, guards, looks];
    let hasMoved = false;
    for (let at = 0; at < units.length; at++)
      if ((bar > FREE || board.isTouched(units[at]!)) && this.#try(units[at]!)) hasMoved = true;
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
    const isSparse = !board.isOpen && end - start < FEW_SHARED;
    if (isSparse && this.#bar > FREE && this.#isWorth(gain, cost, price) && most > NARROW.counters)
      this.#rotate(first, to, counters);
  }

  /**
   * A swap by way of a third host, which takes a unit from the second and gives one to the first.
   * It is for a closed board, where a set has one unit, of the same number.
   */
  #rotate(first: number, to: number, counters: Counters): void {
    const { board, goal, units } = this;
    const { hostOf, choices } = board;
    const { of } = goal.amounts;
    const from = hostOf[first]!;
    const below = goal.isGraded ? of[first]! : Infinity;
    this.#held ??= bucketed(units, gathered(hostOf, units), board.fleet.hosts.length);
    const { items, starts } = this.#held;
    const end = Math.min(starts[to + 1]!, starts[to]! + WIDE.counters);
    for (let at = starts[to]!; at < end && of[items[at]!]! < below; at++) {
      const second = items[at]!;
      for (let next = choices.starts[second]!; next < choices.starts[second + 1]!; next++) {
        const third = choices.items[next]!;
        if (hostOf[second] !== to || third === NONE || third === to || third === from) continue;
        const list = counters.listOf(from, third);
        this.#looks[from]!--;
        for (let back = counters.starts[list]!; back < counters.starts[list + 1]!; back++) {
          const last = counters.units[back]!;
          if (hostOf[last] !== third || of[last]! >= below || !board.fits(last, from)) continue;
          if (this.#moveAll([first, second, last], [to, third, from])) return;
        }
      }
    }
  }

  /** Sends each unit to its host, if that is worth it as a whole. */
  #moveAll(units: readonly number[], hosts: readonly number[]): boolean {
    const { board } = this;
    const goals = [this.goal, ...this.#guards];
    const changes = new Float64Array(goals.length);
    let [cost, price] = [0, 0];
    units.forEach((unit, step) => {
      const [from, to] = [board.hostOf[unit]!, hosts[step]!];
      for (let at = 0; at < goals.length; at++) changes[at]! += goals[at]!.change(unit, from, to);
      cost += board.costOf(unit, to);
      price += this.#price(unit, board.costOf(unit, to));
      board.move(unit, to);
    });
    if (this.#isWorth(-changes[0]!, cost, price) && changes.every((change) => change <= 0))
      return true;
    for (let step = 0; step < units.length; step++) board.move(units[step]!, hosts.at(step - 1)!);
    return false;
  }

  /** A free swap in which only one unit goes to a choice of its set is found from that unit's side. */
  #countersFor(set: number, to: number): Counters {
    const { board, goal } = this;
    if (this.#bar > FREE || board.isChoice(set, to)) {
      this.#counters ??= new Counters(board, this.units, goal.amounts);
      return this.#counters;
    }
    this.#paidCounters ??= new Counters(board, this.#paidUnits(), goal.amounts);
    return this.#paidCounters;
  }

  #paidUnits(): Int32Array {
    const { board, units } = this;
    const paid = new Int32Array(units.length);
    let count = 0;
    for (let at = 0; at < units.length; at++)
      if (board.costOf(units[at]!, NONE) <= 0) paid[count++] = units[at]!;
    return paid.subarray(0, count);
  }

  forgetPlaces(): void {
    this.#held = undefined;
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
