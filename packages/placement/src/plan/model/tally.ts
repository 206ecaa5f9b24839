import { type Fleet, NONE } from "./fleet";

// What it costs to put a replica in a domain that already has one, from the worst reason down.
export const MAKES_FATAL = 2 ** 48;
const MISSES_POLICY = 2 ** 44;
const LOSES_LIVE_DOMAIN = 2 ** 38;
const LOSES_DOMAIN = 2 ** 32;
const UNKNOWN_RACK = 2 ** 28;
const CROWDS = 2 ** 16;
/** Crowding at one level outweighs any at the next. */
const LEVEL_STEP = 2 ** -8;

/** A policy's rules for one replica count, as a number for each of the cluster's levels. */
export interface SetRules {
  readonly replication: number;
  /** The domains that the policy requires. */
  readonly required: readonly number[];
  /** No new replica may go to a domain that holds this many. */
  readonly cap: readonly number[];
  /**
   * A domain with more replicas than this must give some up. Infinite unless the policy spreads
   * evenly, or the set has a quorum.
   */
  readonly evenCap: readonly number[];
  /**
   * At this many levels, from the top, a set must keep as many domains as it has, whatever the
   * policy.
   */
  readonly keptLevels: number;
  /**
   * Whether the minimum-cost flow is sure to find the fewest moves (the valid sets form a matroid).
   */
  readonly isMatroid: boolean;
}

/** How many domains of each level a set spans: with all its replicas, and with those in sync. */
export interface Span {
  readonly all: readonly number[];
  readonly live: readonly number[];
}

/** What a move for balance must keep to. */
export interface SetLimits {
  readonly rules: SetRules;
  /** For each level, the domains that the set must span. */
  readonly floors: readonly number[];
  /** By level and domain, the most replicas that the set can do without, where that binds. */
  readonly safe: readonly (readonly number[])[];
}

/** The most replicas to put in one domain. */
export function capOf({ rules, safe }: SetLimits, level: number, domain: number): number {
  return Math.min(rules.cap[level]!, rules.evenCap[level]!, safe[level]?.[domain] ?? Infinity);
}

/**
 * Counts the replicas of one set in every domain, so that each question about one more replica
 * takes constant time. One tally serves every set in turn; each must be taken out again.
 */
export class DomainTally implements Span {
  rules!: SetRules;
  readonly all: number[];
  readonly live: number[];
  /** The replicas beyond `evenCap`, at each level. */
  readonly excess: number[];
  size = 0;
  unknown = 0;
  readonly #fleet: Fleet;
  readonly #domainOf: readonly Int32Array[];
  readonly #counts: readonly Int32Array[];
  readonly #liveCounts: readonly Int32Array[];
  readonly #barred: Int32Array;

  constructor(fleet: Fleet) {
    const { levels, hosts } = fleet;
    this.#fleet = fleet;
    this.#domainOf = levels.map(({ domainOf }) => domainOf);
    this.#counts = levels.map(() => new Int32Array(hosts.length));
    this.#liveCounts = levels.map(() => new Int32Array(hosts.length));
    this.#barred = new Int32Array(hosts.length);
    this.all = levels.map(() => 0);
    this.live = levels.map(() => 0);
    this.excess = levels.map(() => 0);
  }

  /** Counts a replica in, or with a `step` of -1 out. */
  count(host: number, isLive: boolean, step: 1 | -1): void {
    this.bar(host, step);
    this.size += step;
    if (this.#fleet.isUnknown(host)) this.unknown += step;
    for (let level = 0; level < this.#domainOf.length; level++) {
      const domain = this.#domainOf[level]![host]!;
      if (domain === NONE) continue;
      const rank = change(this.#counts[level]!, domain, step);
      if (rank === 1) this.all[level]! += step;
      if (rank > this.rules.evenCap[level]!) this.excess[level]! += step;
      if (isLive && change(this.#liveCounts[level]!, domain, step) === 1) this.live[level]! += step;
    }
  }

  /** Keeps new replicas off a host, or with a `step` of -1 stops doing so. */
  bar(host: number, step: 1 | -1): void {
    this.#barred[host]! += step;
  }

  /** The replicas in a host's domain. */
  countAt(level: number, host: number): number {
    return this.#counts[level]![this.#domainOf[level]![host]!] ?? 0;
  }

  span(): Span {
    return { all: this.all.slice(), live: this.live.slice() };
  }

  /** The domains that the set surely lacks at a level. Each unknown rack may be a further one. */
  lacking(level: number): number {
    const hoped = this.#fleet.levels[level]!.depth === undefined ? 0 : this.unknown;
    return Math.max(0, this.rules.required[level]! - this.all[level]! - hoped);
  }

  /**
   * A score for how badly the set breaks the policy, at best: 0 if it might meet it. With `moves`,
   * the lowest score that so many moves could reach.
   */
  fault(moves = 0): number {
    let fault = 0;
    for (let level = 0; level < this.all.length; level++) {
      fault += Math.max(0, this.lacking(level) - moves) * CROWDS;
      fault += Math.max(0, this.excess[level]! - moves);
    }
    return fault;
  }

  /**
   * The lowest penalty that any host from `first` to `last` could have for a new replica. It is 0
   * for an ideal host and infinite for a forbidden one. `kept` is what the set should still span.
   */
  penalty(first: number, last: number, kept: Span): number {
    if (first === last && this.#barred[first]) return Infinity;
    const { required, cap, evenCap } = this.rules;
    let penalty = this.#fleet.isUnknown(first) ? UNKNOWN_RACK : 0;
    for (let level = 0, scale = CROWDS; level < this.all.length; level++, scale *= LEVEL_STEP) {
      if (!this.#isOneDomain(level, first, last)) continue;
      const domain = this.#domainOf[level]![first]!;
      const count = domain === NONE ? 1 : this.#counts[level]![domain]!;
      if (count === 0) continue;
      if (domain !== NONE && count >= cap[level]!) return Infinity;
      if (this.all[level]! < required[level]!) penalty += MISSES_POLICY;
      if (this.all[level]! < kept.all[level]!) penalty += LOSES_DOMAIN;
      const hasLive = domain === NONE || this.#liveCounts[level]![domain]! > 0;
      if (hasLive && this.live[level]! < kept.live[level]!) penalty += LOSES_LIVE_DOMAIN;
      if (evenCap[level] !== Infinity) penalty += count * scale;
    }
    return penalty;
  }

  /**
   * Whether some host from `first` to `last` may replace the replica on `from`, which has been
   * counted out, and keep the set within its limits.
   */
  admits(first: number, last: number, from: number, limits: SetLimits): boolean {
    if (first === last && this.#barred[first]) return false;
    for (let level = 0; level < this.all.length; level++) {
      const domainOf = this.#domainOf[level]!;
      if (domainOf[first] === domainOf[from] || !this.#isOneDomain(level, first, last)) continue;
      const count = this.#counts[level]![domainOf[first]!]!;
      if (count === 0) continue;
      if (this.all[level]! < limits.floors[level]!) return false;
      if (count >= capOf(limits, level, domainOf[first]!)) return false;
    }
    return true;
  }

  #isOneDomain(level: number, first: number, last: number): boolean {
    if (first === last) return true;
    const domainOf = this.#domainOf[level]!;
    return domainOf[first] === domainOf[last] && this.#fleet.levels[level]!.depth !== undefined;
  }
}

/** Changes a count, and gives the position of the replica that came or went: 1 for the first. */
function change(counts: Int32Array, domain: number, step: 1 | -1): number {
  return step > 0 ? ++counts[domain]! : counts[domain]!--;
}
