import { remembered, sum } from "topo-internal";
import type { Mended } from "../mend/mending";
import { type Block, typeAt } from "../model/block";
import { type Cluster, NONE } from "../model/cluster";
import { DomainTally, type SetLimits } from "../model/tally";
import { capsOf, isMatroid } from "./limits";
import { fairShares } from "./shares";

/**
 * The host of every replica while the plan is built. A slot is one replica's index; a set's are
 * adjacent.
 */
export class Assignment {
  /** The hosts that are balanced: in service, staying, and in a known rack. */
  readonly members: number[];
  readonly hostOf: Int32Array;
  readonly setOf: Int32Array;
  /** The number of each set's group, or `NONE`, and the sets in each group. */
  readonly groupOf: Int32Array;
  readonly groupSets: number[] = [];
  readonly replicas: Float64Array;
  readonly bytes: Float64Array;
  /** Whether no plan under the same rules could have fewer moves than the flow finds. */
  isExact = true;
  /** 1 for a slot whose replica has to be copied to where it stands. */
  readonly isNew: Uint8Array;
  /** By slot and apart from `blocks`, since swaps look at millions of them. */
  readonly #sizes: Float64Array;
  readonly #isLeader: Uint8Array;
  readonly #isTouched: Uint8Array;
  /** The first slot of each set, and then the end of the last. */
  readonly start: Int32Array;
  /** Absent for a set that may not be moved for balance. */
  readonly #rules: (SetLimits | undefined)[] = [];
  /** Sets with equal limits share one object, so that their load is shared out together. */
  readonly #known: SetLimits[] = [];
  readonly #tally: DomainTally;
  #lifted = NONE;
  #setsBySize: number[] | undefined;

  constructor(
    readonly cluster: Cluster,
    readonly blocks: readonly Block[],
  ) {
    const slots = sum(blocks.map(({ was, goal }) => Math.max(was.length, goal.replication)));
    this.members = cluster.racks().flat();
    const numbers = new Map<string, number>();
    const newGroup = () => this.groupSets.push(0) - 1;
    this.#sizes = new Float64Array(slots);
    this.#isLeader = new Uint8Array(slots);
    this.groupOf = new Int32Array(blocks.length);
    blocks.forEach(({ group }, set) => {
      this.groupOf[set] = group === undefined ? NONE : remembered(numbers, group, newGroup);
      if (group !== undefined) this.groupSets[this.groupOf[set]]!++;
    });
    this.hostOf = new Int32Array(slots);
    this.setOf = new Int32Array(slots);
    this.isNew = new Uint8Array(slots);
    this.#isTouched = new Uint8Array(blocks.length);
    this.replicas = new Float64Array(cluster.hosts.length);
    this.bytes = new Float64Array(cluster.hosts.length);
    this.start = new Int32Array(blocks.length + 1);
    this.#tally = new DomainTally(cluster);
  }

  /** Takes the sets in order, as they are mended. */
  append({ now, floors, moves, lowerBound, obstacle }: Mended): void {
    const set = this.#rules.length;
    const block = this.blocks[set]!;
    let slot = this.start[set]!;
    let isMovable =
      !block.fixed &&
      !block.home &&
      !obstacle &&
      block.types.every((types) => types === block.types[0]);
    for (let at = 0; at < now.length; at++) {
      const host = now[at]!;
      this.hostOf[slot] = host;
      this.isNew[slot] = Number(now !== block.was && !block.was.includes(host));
      this.#sizes[slot] = block.size;
      this.#isLeader[slot] = Number(host === block.leader);
      this.setOf[slot++] = set;
      this.replicas[host]!++;
      this.bytes[host]! += block.size;
      // A set that is already at risk, or whose racks are in doubt, is not disturbed for balance.
      isMovable &&=
        this.cluster.stays(host) && !this.cluster.isUnknown(host) && !block.lagging.includes(host);
    }
    this.start[set + 1] = slot;
    this.#isTouched[set] = Number(now !== block.was);
    this.#rules.push(isMovable ? this.#limitsOf(block, now, floors) : undefined);
    if (isMovable) this.isExact &&= moves === lowerBound && isMatroid(this.cluster, block);
    else this.isExact &&= now === block.was;
  }

  hostsOf(set: number): number[] {
    const first = this.start[set]!;
    const hosts = new Array<number>(this.start[set + 1]! - first);
    for (let at = 0; at < hosts.length; at++) hosts[at] = this.hostOf[first + at]!;
    return hosts;
  }

  blockAt(slot: number): Block {
    return this.blocks[this.setOf[slot]!]!;
  }

  get slotCount(): number {
    return this.start[this.blocks.length]!;
  }

  sizeAt(slot: number): number {
    return this.#sizes[slot]!;
  }

  movableSlots(): Int32Array {
    return this.#movableSlotsOf(this.blocks.map((_, set) => set));
  }

  /** The movable slots, smallest first. */
  bySize(): Int32Array {
    return this.#movableSlotsOf(this.setsBySize());
  }

  /** Smallest first. */
  setsBySize(): readonly number[] {
    const { blocks } = this;
    this.#setsBySize ??= blocks
      .map((_, set) => set)
      .sort((a, b) => blocks[a]!.size - blocks[b]!.size);
    return this.#setsBySize;
  }

  #movableSlotsOf(sets: readonly number[]): Int32Array {
    const { start } = this;
    const slots = new Int32Array(this.slotCount);
    let count = 0;
    for (const set of sets) {
      const end = this.#rules[set] ? start[set + 1]! : 0;
      for (let slot = start[set]!; slot < end; slot++) slots[count++] = slot;
    }
    return slots.subarray(0, count);
  }

  /** Leaves a set where it stands from now on. */
  pin(set: number): void {
    this.#rules[set] = undefined;
  }

  /** Whether a slot's set has been changed, even if it was changed back. */
  isTouched(slot: number): boolean {
    return this.#isTouched[this.setOf[slot]!] === 1;
  }

  isMovable(slot: number): boolean {
    return this.#rules[this.setOf[slot]!] !== undefined;
  }

  isLeader(slot: number): boolean {
    return this.#isLeader[slot] === 1;
  }

  /** By how many the plan's moves change if a slot's replica goes to a host: -1, 0 or 1. */
  costOf(slot: number, to: number): number {
    return Number(!this.blockAt(slot).was.includes(to)) - this.isNew[slot]!;
  }

  /** Whether the policy lets a slot's replica go to some host from `first` to `last`. */
  admits(slot: number, first: number, last: number): boolean {
    if (this.#lifted !== slot) this.#lift(slot);
    return this.#tally.admits(first, last, this.hostOf[slot]!, this.#rules[this.setOf[slot]!]!);
  }

  /** Whether a slot's replica may go to a host: by the policy, its storage and its room. */
  fits(slot: number, host: number): boolean {
    const { cluster } = this;
    if (host === this.hostOf[slot] || !this.admits(slot, host, host)) return false;
    const block = this.blockAt(slot);
    if (block.was.includes(host)) return true;
    if (cluster.weight[host] === 0 || (cluster.types[host]! & typeAt(block, 0)) === 0) return false;
    if (cluster.room[host]! < block.size) cluster.hasLackedRoom = true;
    return cluster.room[host]! >= block.size;
  }

  move(slot: number, to: number): void {
    this.#lift(NONE);
    const { was, size, leader } = this.blockAt(slot);
    const from = this.hostOf[slot]!;
    this.hostOf[slot] = to;
    this.#isLeader[slot] = Number(to === leader);
    this.#isTouched[this.setOf[slot]!] = 1;
    this.replicas[from]!--;
    this.replicas[to]!++;
    this.bytes[from]! -= size;
    this.bytes[to]! += size;
    if (this.isNew[slot]) this.cluster.room[from]! += size;
    this.isNew[slot] = Number(!was.includes(to));
    if (this.isNew[slot]) this.cluster.room[to]! -= size;
  }

  /** Each host's fair load. */
  shares(measure: "replicas" | "bytes"): Float64Array {
    const massOf = ({ size }: Block) => (measure === "bytes" ? size : 1);
    // A host that can get no new replica can only give some up.
    const limitOf = (host: number) => (this.cluster.types[host] ? Infinity : this[measure][host]!);
    const unmovable = new Float64Array(this.cluster.hosts.length);
    const masses = new Map<SetLimits, number>();
    this.blocks.forEach((block, set) => {
      const rule = this.#rules[set];
      if (rule) masses.set(rule, (masses.get(rule) ?? 0) + massOf(block));
      else for (const host of this.hostsOf(set)) unmovable[host]! += massOf(block);
    });
    const kinds = [...masses].map(([rule, mass]) => ({ ...rule, mass }));
    return fairShares(this.cluster, this.members, unmovable, kinds, limitOf);
  }

  #limitsOf(block: Block, now: readonly number[], floors: readonly number[]): SetLimits {
    const caps = capsOf(this.cluster, block, now);
    const isSame = (known: SetLimits) =>
      known.replicas === now.length &&
      floors.every(
        (floor, level) => known.floors[level] === floor && known.caps[level] === caps[level],
      );
    const limits = { replicas: now.length, floors, caps };
    return this.#known.find(isSame) ?? this.#known[this.#known.push(limits) - 1]!;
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
    const { goal, lagging, excluded } = this.blocks[set]!;
    tally.goal = goal;
    for (let other = this.start[set]!; other < this.start[set + 1]!; other++) {
      if (other !== slot) tally.count(this.hostOf[other]!, false, step);
    }
    for (let at = 0; at < lagging.length; at++) tally.bar(lagging[at]!, step);
    for (let at = 0; at < excluded.length; at++) tally.bar(excluded[at]!, step);
  }
}
