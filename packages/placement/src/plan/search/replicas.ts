import { holds } from "topo-internal";
import { type Fleet, NONE } from "../model/fleet";
import { type SetSpec, typeAt } from "../model/set-spec";
import { fairShares } from "../model/shares";
import { DomainTally, type SetLimits } from "../model/tally";
import { Board, packed } from "./board";
import type { Amounts } from "./goal";

/** The host of every replica. A slot is one replica's index; those of a set are adjacent. */
export class Replicas extends Board {
  /** 1 for a slot whose replica has to be copied to where it stands. */
  readonly isNew: Uint8Array;
  /** The first slot of each set, and then the end of the last. */
  readonly #start: Int32Array;
  /** The replicas that each set gains or drops. */
  readonly #changes: Int32Array;
  readonly #limits: (SetLimits | undefined)[];
  readonly #tally: DomainTally;
  #lifted = NONE;

  /** `limits` has none for a set that may not be moved for balance. */
  constructor(
    fleet: Fleet,
    readonly specs: readonly SetSpec[],
    mended: readonly (readonly number[])[],
    limits: (SetLimits | undefined)[],
    readonly isExact: boolean,
  ) {
    const { items, starts } = packed(mended);
    const formerHosts = packed(specs.map(({ was }) => was));
    super(fleet, fleet.racks().flat(), items, items.slice(), formerHosts, true);
    this.isNew = new Uint8Array(items.length);
    this.#start = starts;
    this.#changes = new Int32Array(specs.length);
    this.#tally = new DomainTally(fleet);
    this.#limits = limits;
    specs.forEach(({ was }, set) => {
      this.#changes[set] = Math.max(0, was.length - mended[set]!.length);
      for (let slot = starts[set]!; slot < starts[set + 1]!; slot++) {
        this.setOf[slot] = set;
        if (mended[set] === was || holds(was, items[slot]!)) continue;
        this.isNew[slot] = 1;
        this.#changes[set]!++;
      }
    });
  }

  /** `was` itself for a set that stands as it stood. */
  hostsOf(set: number): readonly number[] {
    const first = this.#start[set]!;
    const { was } = this.specs[set]!;
    const length = this.#start[set + 1]! - first;
    if (this.#changes[set] === 0) return was;
    const hosts = new Array<number>(length);
    for (let at = 0; at < length; at++) hosts[at] = this.hostOf[first + at]!;
    return hosts;
  }

  specAt(slot: number): SetSpec {
    return this.specs[this.setOf[slot]!]!;
  }

  movable(sets: Int32Array): Int32Array {
    const slots = new Int32Array(this.hostOf.length);
    let count = 0;
    for (let at = 0; at < sets.length; at++) {
      const set = sets[at]!;
      const end = this.#limits[set] ? this.#start[set + 1]! : 0;
      for (let slot = this.#start[set]!; slot < end; slot++) slots[count++] = slot;
    }
    return slots.subarray(0, count);
  }

  /** Leaves a set where it stands from now on. Returns whether it could move until now. */
  pin(set: number): boolean {
    const limits = this.#limits[set];
    this.#limits[set] = undefined;
    return limits !== undefined;
  }

  isTouched(slot: number): boolean {
    return this.#changes[this.setOf[slot]!]! > 0;
  }

  holds(set: number, host: number): boolean {
    for (let slot = this.#start[set]!; slot < this.#start[set + 1]!; slot++)
      if (this.hostOf[slot] === host) return true;
    return false;
  }

  costOf(slot: number, to: number): number {
    return Number(to === NONE || !this.isChoice(this.setOf[slot]!, to)) - this.isNew[slot]!;
  }

  /** Whether the policy lets a slot's replica go to some host from `first` to `last`. */
  admits(slot: number, first: number, last: number): boolean {
    if (this.#lifted !== slot) this.#lift(slot);
    return this.#tally.admits(first, last, this.hostOf[slot]!, this.#limits[this.setOf[slot]!]!);
  }

  /** By the policy, the replica's storage and the host's room. */
  fits(slot: number, host: number, leaving = NONE): boolean {
    const { fleet } = this;
    if (host === this.hostOf[slot] || !this.admits(slot, host, host)) return false;
    const spec = this.specAt(slot);
    if (this.isChoice(this.setOf[slot]!, host)) return fleet.stays(host) && !fleet.isUnknown(host);
    if (fleet.weight[host] === 0 || (fleet.types[host]! & typeAt(spec, 0)) === 0) return false;
    const freed = leaving !== NONE && this.isNew[leaving] ? this.specAt(leaving).size : 0;
    const hasRoom = fleet.room[host]! + freed >= spec.size;
    if (!hasRoom) fleet.hasLackedRoom = true;
    return hasRoom;
  }

  override move(slot: number, to: number): void {
    // The tally holds the set's other replicas, which are where they were.
    if (this.#lifted !== slot) this.#lift(NONE);
    const { was, size } = this.specAt(slot);
    const isNew = Number(!holds(was, to));
    this.fleet.room[this.hostOf[slot]!]! += this.isNew[slot]! * size;
    this.fleet.room[to]! -= isNew * size;
    this.#changes[this.setOf[slot]!]! += isNew - this.isNew[slot]!;
    this.isNew[slot] = isNew;
    super.move(slot, to);
  }

  /** Each host's fair part of an amount. */
  shares(amounts: Amounts): Float64Array {
    const loads = this.loadsOf(amounts);
    const unmovable = new Float64Array(loads.length);
    const masses = new Map<SetLimits, number>();
    this.#limits.forEach((limits, set) => {
      const mass = amounts.of[set]!;
      if (limits) masses.set(limits, (masses.get(limits) ?? 0) + mass);
      else for (const host of this.hostsOf(set)) unmovable[host]! += mass;
    });
    // A host that can get no new replica can only give some up.
    const limitOf = (host: number) => (this.fleet.types[host] ? Infinity : loads[host]!);
    return fairShares(this.fleet, this.hosts, unmovable, [...masses], limitOf);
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
    const { rules, lagging, evicted, excluded } = this.specs[set]!;
    tally.rules = rules;
    for (let other = this.#start[set]!; other < this.#start[set + 1]!; other++) {
      if (other !== slot) tally.count(this.hostOf[other]!, false, step);
    }
    for (let at = 0; at < lagging.length; at++) tally.bar(lagging[at]!, step);
    for (let at = 0; at < evicted.length; at++) tally.bar(evicted[at]!, step);
    for (let at = 0; at < excluded.length; at++) tally.bar(excluded[at]!, step);
  }
}
