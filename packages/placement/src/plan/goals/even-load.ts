import { NOTHING, sum } from "topo-internal";
import { clamp, distanceFrom, type Ranges } from "../model/shares";
import type { Board } from "../search/board";
import type { Amounts, Target } from "../search/goal";

/** Bringing a host into its range gains this part of a mean amount, however near it was. */
const SETTLING = 1 / 16;
/** A distance of a whole share counts this much more, so that hosts share what none can hold. */
const CURVE = 0.05;
/** A move that gains less for its price than this part of the usual is not worth making. */
const LOWEST_BAR = 1 / 500;

interface LoadOptions extends Partial<Pick<Target, "prices" | "countsMoves">> {
  /** Another load that moves may set back, by less than they gain here, as weighted parts of the totals. */
  readonly rival?: { readonly load: EvenLoad; readonly weight: number };
  /** In place of `LOWEST_BAR`, for a load that need not end in its range. */
  readonly lowestBar?: number;
}

/** Each host's sum of some amount is within its range: its replicas, its bytes, the bytes it leads. */
export class EvenLoad implements Target {
  readonly loads: Float64Array;
  readonly prices: Amounts | undefined;
  readonly countsMoves: boolean | undefined;
  readonly #rival: EvenLoad | undefined;
  /** What one of the rival's penalty counts for here. */
  readonly #exchangeRate: number;
  readonly isGraded = true;
  readonly #lowestBar: number;
  readonly #bonus: number;
  readonly #curve: number;
  readonly #penalties: Float64Array;
  /** As last surveyed, the furthest from its share first in each. */
  #hosts: Record<"lightest" | "heaviest" | "lacking" | "uneven", readonly number[]> = {
    lightest: NOTHING,
    heaviest: NOTHING,
    lacking: NOTHING,
    uneven: NOTHING,
  };
  #mostLacking = 0;

  constructor(
    private readonly board: Board,
    readonly amounts: Amounts,
    readonly ranges: Ranges,
    { prices, countsMoves, rival, lowestBar = LOWEST_BAR }: LoadOptions = {},
  ) {
    [this.prices, this.countsMoves, this.#rival] = [prices, countsMoves, rival?.load];
    this.#exchangeRate = rival ? (rival.weight * amounts.total) / rival.load.amounts.total : 0;
    this.#lowestBar = lowestBar;
    this.loads = board.loadsOf(amounts);
    this.#bonus = prices ? SETTLING * amounts.mean : 0;
    this.#curve = (CURVE * board.hosts.length) / (sum(this.loads) || 1);
    this.#penalties = this.loads.map((_, host) => this.#penalty(host, 0));
    board.goals.push(this);
  }

  change(set: number, from: number, to: number): number {
    const own = this.#passing(this.amounts.of[set]!, from, to);
    return this.#rival ? own + this.#exchangeRate * this.#rival.change(set, from, to) : own;
  }

  swapChange(set: number, other: number, from: number, to: number): number {
    const own = this.#passing(this.amounts.of[set]! - this.amounts.of[other]!, from, to);
    return this.#rival
      ? own + this.#exchangeRate * this.#rival.swapChange(set, other, from, to)
      : own;
  }

  move(set: number, from: number, to: number): void {
    this.loads[from]! -= this.amounts.of[set]!;
    this.loads[to]! += this.amounts.of[set]!;
    this.#penalties[from] = this.#penalty(from, 0);
    this.#penalties[to] = this.#penalty(to, 0);
  }

  /** A move that brings both its hosts nearer by its whole amount just clears the first. */
  *bars(): Iterable<number> {
    const { amounts, prices = amounts } = this;
    const best = amounts.of.reduce((most, own, set) => Math.max(most, own / prices.of[set]!), 0);
    const lowest = (this.#lowestBar * amounts.total) / prices.total;
    for (let bar = 1.98 * best; bar > lowest; bar /= 2) yield bar;
  }

  survey(): number {
    const distance = (host: number) => Math.abs(this.#excess(host));
    const lightest = this.board.hosts.toSorted((a, b) => this.#surplus(a) - this.#surplus(b));
    const uneven = lightest.filter(distance).sort((a, b) => distance(b) - distance(a));
    const lacking = uneven.filter((host) => this.#excess(host) < 0);
    this.#hosts = { lightest, heaviest: lightest.toReversed(), lacking, uneven };
    this.#mostLacking = lacking.length > 0 ? distance(lacking[0]!) : 0;
    return sum(uneven.map(distance));
  }

  partners(set: number, from: number, least: number): readonly number[] {
    const { lightest, heaviest, lacking, uneven } = this.#hosts;
    const excess = this.#excess(from);
    if (least === 0) return excess === 0 ? uneven : excess > 0 ? lightest : heaviest;
    const own = this.#relief(set, excess);
    if (own >= least) return lightest;
    return own + this.#relief(set, this.#mostLacking) >= least ? lacking : NOTHING;
  }

  /** Enough to bring both into their ranges, but no more than would make them level. */
  wanted(set: number, from: number, to: number, least: number): number | undefined {
    const giver = this.#excess(from);
    const taker = this.#excess(to);
    if (least > 0 && this.#relief(set, giver) + this.#relief(set, -taker) < least) return undefined;
    const half = (this.#surplus(from) - this.#surplus(to)) / 2;
    const wanted =
      half > 0
        ? Math.min(half, Math.max(0, giver, -taker))
        : Math.max(half, Math.min(0, giver, -taker));
    return wanted || undefined;
  }

  /** What the penalty would rise by, if an amount went from one host to another. */
  #passing(amount: number, from: number, to: number): number {
    // Each host's part is summed first, so that a move and its reverse cancel exactly.
    const giver = this.#penalty(from, -amount) - this.#penalties[from]!;
    return giver + (this.#penalty(to, amount) - this.#penalties[to]!);
  }

  /** How far a host is above its range, or below 0 under it. */
  #excess(host: number): number {
    const load = this.loads[host]!;
    return load - clamp(load, this.ranges.low[host]!, this.ranges.high[host]!);
  }

  #surplus(host: number): number {
    return this.loads[host]! - (this.ranges.low[host]! + this.ranges.high[host]!) / 2;
  }

  /** The most that a unit of a set could take off the penalty for a distance. */
  #relief(set: number, distance: number): number {
    const amount = this.amounts.of[set]!;
    return this.#penaltyFor(distance) - this.#penaltyFor(distance - amount);
  }

  #penalty(host: number, extra: number): number {
    return this.#penaltyFor(distanceFrom(this.ranges, host, this.loads[host]! + extra));
  }

  #penaltyFor(distance: number): number {
    return distance > 0 ? this.#bonus + distance * (1 + this.#curve * distance) : 0;
  }
}
