import { type Block, type BlockSink, DEPENDABLE, MAX_REPLICAS, READABLE } from "../model/block";
import type { ScannedCluster } from "../model/cluster";
import type { ListingPosition } from "../model/loss";
import { type BlockName, Problems, QUORUM, type StopObstacle } from "../model/problem";
import type { Scan } from "../scan/scan";
import { HOSTS, SIZE, SPARE } from "./conflicts";
import type { BatchOptions } from "./plan";
import type { Scheduler } from "./schedule";
import { Units } from "./units";

export type StopScan = Scan & { readonly watcher: Stops };

/** Works out, for each block of a listing, which of its hosts may be down together. */
export class Stops implements BlockSink {
  readonly units: Units;
  readonly obstacles = new Problems<StopObstacle>();
  /** The units that some block cannot do without. */
  readonly blocked = new Set<number>();
  /** Blocks that can spare any one host, but not all their hosts in some rack. */
  readonly crowded: { blocks: number; example?: BlockName } = { blocks: 0 };
  readonly #cluster: ScannedCluster;
  readonly #position: ListingPosition;
  readonly #scheduler: Scheduler | undefined;
  /** The current block. */
  readonly #conflict = new Uint16Array(HOSTS + MAX_REPLICAS);

  constructor(
    cluster: ScannedCluster,
    position: ListingPosition,
    readonly options: BatchOptions,
    scheduler?: Scheduler,
  ) {
    this.#position = position;
    this.#cluster = cluster;
    this.#scheduler = scheduler;
    this.units = new Units(cluster, options.machines === true);
  }

  file(): void {}

  block(block: Block): void {
    if (this.options.ignoreSingleReplica && block.asksForOneReplica()) return;
    this.learnHosts();
    const conflict = this.#conflict;
    const size = this.#gather(block);
    const quorum = block.writeQuorum;
    const keep = Math.max(
      block.needed + (this.options.keep ?? 1) - 1 + block.unverified,
      quorum ?? Infinity,
    );
    if (size <= keep) {
      this.#blockHolders(block, size < keep, quorum);
      return;
    }
    conflict[SIZE] = size;
    conflict[SPARE] = size - keep;
    if (block.striped || this.options.machines) this.#blockRepeats(block);
    if (!this.#scheduler?.addBlock(conflict)) return;
    this.crowded.blocks++;
    this.crowded.example ??= this.#position.nameOf(block);
  }

  /** Adds the hosts that have appeared in the listing since the last call. */
  learnHosts(): void {
    const { hosts } = this.#cluster;
    while (this.units.unitOf.length < hosts.length) {
      const host = hosts[this.units.unitOf.length]!;
      this.units.add(host);
      this.#scheduler?.addHost(host.id, host.rack?.id);
    }
  }

  /** Only replicas that can be counted on go in, and a part that is held twice goes in once. */
  #gather({ count, hostIds, states, parts, striped }: Block): number {
    const { unitOf } = this.units;
    // Without `machines` a host is its own unit, which saves a look-up that often misses the cache.
    const { machines } = this.options;
    let size = 0;
    let seen = 0;
    for (let index = 0; index < count; index++) {
      const part = striped ? 1 << parts[index]! : 0;
      if ((states[index]! & DEPENDABLE) === 0 || seen & part) continue;
      seen |= part;
      const host = hostIds[index]!;
      this.#conflict[HOSTS + size++] = machines ? unitOf[host]! : host;
    }
    return size;
  }

  /** An under-replicated block may depend on its doubtful replicas, so their hosts stay up too. */
  #blockHolders(block: Block, isShort: boolean, quorum: number | undefined): void {
    if (block.isMissing()) return;
    const cause = this.#causeOf(block, quorum);
    for (let index = 0; index < block.count; index++) {
      if ((block.states[index]! & (isShort ? READABLE : DEPENDABLE)) === 0) continue;
      const unit = this.units.unitOf[block.hostIds[index]!]!;
      this.#add(unit, cause, block);
    }
  }

  #add(unit: number, cause: StopObstacle, block: Block): void {
    const name = () => this.#position.nameOf(block);
    this.blocked.add(unit);
    this.obstacles.add(cause, name).addHost(unit, name);
  }

  #causeOf(block: Block, quorum: number | undefined): StopObstacle {
    const { target, needed, unverified } = block;
    const { keep = 1 } = this.options;
    if (block.asksForOneReplica()) return "single-replica";
    if (quorum === undefined) return QUORUM.unknown;
    if (quorum > 1 && target <= quorum) return QUORUM.tooHigh;
    if (keep > 1 && target < needed + keep) return "keep-too-high";
    if (quorum > keep) return QUORUM.below;
    return unverified > 0 ? "unverified-replicas" : "too-few-replicas";
  }

  /** A host can hold several parts of a group, and a machine several replicas. */
  #blockRepeats(block: Block): void {
    const conflict = this.#conflict;
    const spare = conflict[SPARE]!;
    const end = HOSTS + conflict[SIZE]!;
    for (let first = HOSTS; first < end - spare; first++) {
      let held = 1;
      for (let at = first + 1; at < end; at++) if (conflict[at] === conflict[first]) held++;
      if (held !== spare + 1) continue;
      this.#add(conflict[first]!, "shared-host", block);
    }
  }
}
