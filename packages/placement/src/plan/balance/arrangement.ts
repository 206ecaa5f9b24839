import { sum } from "topo-internal";
import { type Job, typeAt } from "../job";
import type { Mended } from "../mending";
import { NONE, type Site } from "../site";
import { DomainTally } from "../tally";
import { type BalanceRule, RuleBook } from "./rule-book";
import { fairShares } from "./shares";

/**
 * The host of every replica while the plan is built. A slot is one replica's index; a set's are
 * adjacent.
 */
export class Arrangement {
  /** The hosts that are balanced: in service, staying, and in a known rack. */
  readonly members: number[];
  readonly hostOf: Int32Array;
  readonly setOf: Int32Array;
  readonly replicas: Float64Array;
  readonly bytes: Float64Array;
  /** Whether no plan under the same rules could have fewer moves than the flow finds. */
  isExact = true;
  readonly #isNew: Uint8Array;
  readonly #isTouched: Uint8Array;
  readonly #leaders: Int32Array;
  readonly #sizes: Float64Array;
  /** The first slot of each set, and then the end of the last. */
  readonly start: Int32Array;
  /** Absent for a set that may not be moved for balance. */
  readonly #rules: (BalanceRule | undefined)[] = [];
  readonly #ruleBook: RuleBook;
  readonly #tally: DomainTally;
  #lifted = NONE;

  constructor(
    readonly site: Site,
    readonly jobs: readonly Job[],
  ) {
    const slots = sum(jobs.map(({ was, goal }) => Math.max(was.length, goal.replication)));
    this.members = [...site.hosts.keys()].filter((host) => this.#isMember(host));
    this.hostOf = new Int32Array(slots);
    this.setOf = new Int32Array(slots);
    this.#isNew = new Uint8Array(slots);
    this.#sizes = new Float64Array(jobs.length);
    this.#leaders = new Int32Array(jobs.length);
    this.#isTouched = new Uint8Array(jobs.length);
    this.replicas = new Float64Array(site.hosts.length);
    this.bytes = new Float64Array(site.hosts.length);
    this.start = new Int32Array(jobs.length + 1);
    this.#ruleBook = new RuleBook(site);
    this.#tally = new DomainTally(site);
  }

  /** Takes the sets in order, as they are mended. */
  append({ now, floors, moves, lowerBound, obstacle }: Mended): void {
    const set = this.#rules.length;
    const job = this.jobs[set]!;
    let slot = this.start[set]!;
    let isMovable =
      !job.fixed && !job.home && !obstacle && job.types.every((types) => types === job.types[0]);
    for (let at = 0; at < now.length; at++) {
      const host = now[at]!;
      this.hostOf[slot] = host;
      this.#isNew[slot] = Number(now !== job.was && !job.was.includes(host));
      this.setOf[slot++] = set;
      this.replicas[host]!++;
      this.bytes[host]! += job.size;
      // A set that is already at risk, or whose racks are in doubt, is not disturbed for balance.
      isMovable &&= this.#isMember(host) && !job.lagging.includes(host);
    }
    this.start[set + 1] = slot;
    this.#sizes[set] = job.size;
    this.#leaders[set] = job.leader;
    this.#isTouched[set] = Number(now !== job.was);
    this.#rules.push(isMovable ? this.#ruleBook.ruleOf(job, now, floors) : undefined);
    if (isMovable) this.isExact &&= moves === lowerBound && this.#ruleBook.isMatroid(job);
    else this.isExact &&= now === job.was;
  }

  hostsOf(set: number): number[] {
    const hosts: number[] = [];
    for (let slot = this.start[set]!; slot < this.start[set + 1]!; slot++) {
      hosts.push(this.hostOf[slot]!);
    }
    return hosts;
  }

  isUnchanged(set: number): boolean {
    if (!this.#isTouched[set]) return true;
    const { was } = this.jobs[set]!;
    const start = this.start[set]!;
    if (this.start[set + 1]! - start !== was.length) return false;
    for (let at = 0; at < was.length; at++)
      if (!was.includes(this.hostOf[start + at]!)) return false;
    return true;
  }

  jobAt(slot: number): Job {
    return this.jobs[this.setOf[slot]!]!;
  }

  get slotCount(): number {
    return this.start[this.jobs.length]!;
  }

  sizeAt(slot: number): number {
    return this.#sizes[this.setOf[slot]!]!;
  }

  /** In the order of the sets, or in the one given. */
  movableSlots(order?: readonly number[]): Int32Array {
    const slots = new Int32Array(this.slotCount);
    let count = 0;
    for (let at = 0; at < this.jobs.length; at++) {
      const set = order ? order[at]! : at;
      if (!this.#rules[set]) continue;
      for (let slot = this.start[set]!; slot < this.start[set + 1]!; slot++) slots[count++] = slot;
    }
    return slots.subarray(0, count);
  }

  /** Whether a slot's replica has to be copied to where it stands. */
  isNew(slot: number): boolean {
    return this.#isNew[slot] === 1;
  }

  /** Whether a slot's set has been changed, even if it was changed back. */
  isTouched(slot: number): boolean {
    return this.#isTouched[this.setOf[slot]!] === 1;
  }

  isMovable(slot: number): boolean {
    return this.#rules[this.setOf[slot]!] !== undefined;
  }

  isLeader(slot: number): boolean {
    return this.#leaders[this.setOf[slot]!] === this.hostOf[slot];
  }

  countMoves(): number {
    let moves = 0;
    for (let slot = 0; slot < this.slotCount; slot++) moves += this.#isNew[slot]!;
    return moves;
  }

  /** By how many the plan's moves change if a slot's replica goes to a host: -1, 0 or 1. */
  costOf(slot: number, to: number): number {
    return Number(!this.jobAt(slot).was.includes(to)) - this.#isNew[slot]!;
  }

  /** Whether the policy lets a slot's replica go to some host from `first` to `last`. */
  admits(slot: number, first: number, last: number): boolean {
    if (this.#lifted !== slot) this.#lift(slot);
    return this.#tally.admits(first, last, this.hostOf[slot]!, this.#rules[this.setOf[slot]!]!);
  }

  /** Whether a slot's replica may go to a host: by the policy, its storage and its room. */
  fits(slot: number, host: number): boolean {
    const { site } = this;
    if (host === this.hostOf[slot] || !this.admits(slot, host, host)) return false;
    const job = this.jobAt(slot);
    if (job.was.includes(host)) return true;
    if (site.weight[host] === 0 || (site.types[host]! & typeAt(job, 0)) === 0) return false;
    if (site.room[host]! < job.size) site.hasLackedRoom = true;
    return site.room[host]! >= job.size;
  }

  move(slot: number, to: number): void {
    this.#lift(NONE);
    const { was, size } = this.jobAt(slot);
    const from = this.hostOf[slot]!;
    this.hostOf[slot] = to;
    this.#isTouched[this.setOf[slot]!] = 1;
    this.replicas[from]!--;
    this.replicas[to]!++;
    this.bytes[from]! -= size;
    this.bytes[to]! += size;
    if (this.isNew(slot)) this.site.room[from]! += size;
    this.#isNew[slot] = Number(!was.includes(to));
    if (this.isNew(slot)) this.site.room[to]! -= size;
  }

  /** Each host's fair load, where one replica of a set weighs `massOf` it. */
  shares(massOf: (job: Job) => number, limitOf: (host: number) => number): Float64Array {
    const unmovable = new Float64Array(this.site.hosts.length);
    const masses = new Map<BalanceRule, number>();
    this.jobs.forEach((job, set) => {
      const rule = this.#rules[set];
      if (rule) masses.set(rule, (masses.get(rule) ?? 0) + massOf(job));
      else for (const host of this.hostsOf(set)) unmovable[host]! += massOf(job);
    });
    const kinds = [...masses].map(([rule, mass]) => ({ ...rule, mass }));
    return fairShares(this.site, this.members, unmovable, kinds, limitOf);
  }

  #isMember(host: number): boolean {
    return this.site.stays(host) && !this.site.isUnknown(host);
  }

  /** Loads a slot's set into the tally, leaving out that slot's replica. */
  #lift(slot: number): void {
    if (this.#lifted !== NONE) this.#countOthers(this.#lifted, -1);
    if (slot !== NONE) this.#countOthers(slot, 1);
    this.#lifted = slot;
  }

  #countOthers(slot: number, step: 1 | -1): void {
    const tally = this.#tally;
    const set = this.setOf[slot]!;
    const { goal, lagging, excluded } = this.jobs[set]!;
    tally.goal = goal;
    for (let other = this.start[set]!; other < this.start[set + 1]!; other++) {
      if (other !== slot) tally.count(this.hostOf[other]!, false, step);
    }
    for (let at = 0; at < lagging.length; at++) tally.bar(lagging[at]!, step);
    for (let at = 0; at < excluded.length; at++) tally.bar(excluded[at]!, step);
  }
}
