import type { ListingPosition } from "../audit/loss";
import type { Fleet } from "../cluster/fleet";
import { inNameOrder } from "../cluster/member";
import { type Block, type BlockSink, DEPENDABLE, MAX_REPLICAS, READABLE } from "../listing/block";
import type { BlockName } from "../report";
import { isMissing } from "../systems/missing";
import { Blockers, type Cause } from "./blockers";
import { HOSTS, SIZE, SPARE } from "./conflicts";
import type { BatchOptions } from "./plan";
import { type Effort, Scheduler } from "./schedule";
import { Units } from "./units";

/** Works out, for each block of a listing, which of its hosts may be down together. */
export class RestartPlanner implements BlockSink {
  readonly options: BatchOptions;
  readonly units: Units;
  readonly blockers = new Blockers();
  readonly scheduler: Scheduler;
  /** Blocks that can spare any one host, but not all their hosts in some rack. */
  readonly crowded: { blocks: number; example?: BlockName } = { blocks: 0 };
  readonly #fleet: Fleet;
  readonly #position: ListingPosition;
  readonly #keep: number;
  /** The current block. */
  readonly #conflict = new Uint16Array(HOSTS + MAX_REPLICAS);

  constructor(fleet: Fleet, position: ListingPosition, options: BatchOptions, effort: Effort) {
    this.#position = position;
    this.#fleet = fleet;
    this.options = options;
    this.#keep = options.keep ?? 1;
    this.units = new Units(fleet, options.machines === true);
    this.scheduler = new Scheduler(effort, () =>
      this.units.of(inNameOrder(fleet.members)).filter((unit) => !this.blockers.has(unit)),
    );
  }

  file(): void {}

  block(block: Block): void {
    if (this.options.ignoreSingleReplica && block.asksForOneReplica()) return;
    this.learnHosts();
    const conflict = this.#conflict;
    const size = this.#gather(block);
    const quorum = this.#fleet.system.writeQuorum(block);
    const keep = Math.max(block.needed + this.#keep - 1 + block.unverified, quorum ?? Infinity);
    if (size <= keep) {
      this.#holdUp(block, size < keep, quorum);
      return;
    }
    conflict[SIZE] = size;
    conflict[SPARE] = size - keep;
    if (block.striped || this.options.machines) this.#holdUpRepeats(block);
    if (!this.scheduler.addBlock(conflict)) return;
    this.crowded.blocks++;
    this.crowded.example ??= this.#position.nameOf(block);
  }

  /** Adds the hosts that have appeared in the listing since the last call. */
  learnHosts(): void {
    const { members } = this.#fleet;
    while (this.units.unitOf.length < members.length) {
      const member = members[this.units.unitOf.length]!;
      this.units.add(member);
      this.scheduler.addHost(member.id, member.rack?.id);
    }
  }

  /** Only replicas that can be counted on go in, and a part that is held twice goes in once. */
  #gather({ count, hosts, states, parts, striped }: Block): number {
    const { unitOf } = this.units;
    // Without `machines` a host is its own unit, which saves a look-up that often misses the cache.
    const { machines } = this.options;
    let size = 0;
    let seen = 0;
    for (let index = 0; index < count; index++) {
      const part = striped ? 1 << parts[index]! : 0;
      if ((states[index]! & DEPENDABLE) === 0 || seen & part) continue;
      seen |= part;
      const host = hosts[index]!;
      this.#conflict[HOSTS + size++] = machines ? unitOf[host]! : host;
    }
    return size;
  }

  /** An under-replicated block may depend on its doubtful replicas, so their hosts stay up too. */
  #holdUp(block: Block, isShort: boolean, quorum: number | undefined): void {
    if (isMissing(block)) return;
    const cause = this.#causeOf(block, quorum);
    for (let index = 0; index < block.count; index++) {
      if ((block.states[index]! & (isShort ? READABLE : DEPENDABLE)) === 0) continue;
      const unit = this.units.unitOf[block.hosts[index]!]!;
      this.blockers.add(unit, cause, () => this.#position.nameOf(block));
    }
  }

  #causeOf(block: Block, quorum: number | undefined): Cause {
    const { target, needed, unverified } = block;
    if (block.asksForOneReplica()) return "single-replica";
    if (quorum === undefined) return "unknown-min-isr";
    if (quorum > 1 && target <= quorum) return "min-isr-too-high";
    if (this.#keep > 1 && target < needed + this.#keep) return "keep-too-high";
    if (quorum > this.#keep) return "below-min-isr";
    return unverified > 0 ? "unverified-replicas" : "too-few-replicas";
  }

  /** A host can hold several parts of a group, and a machine several replicas. */
  #holdUpRepeats(block: Block): void {
    const conflict = this.#conflict;
    const spare = conflict[SPARE]!;
    const end = HOSTS + conflict[SIZE]!;
    for (let first = HOSTS; first < end - spare; first++) {
      let held = 1;
      for (let at = first + 1; at < end; at++) if (conflict[at] === conflict[first]) held++;
      if (held !== spare + 1) continue;
      this.blockers.add(conflict[first]!, "shared-host", () => this.#position.nameOf(block));
    }
  }
}
