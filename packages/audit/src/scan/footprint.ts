import { MAX_DEPTH } from "@topo/core";
import { type Block, COPY, DEPENDABLE, PLACED, READABLE } from "../model/block";
import type { ScannedCluster } from "../model/cluster";
import { type FailureDomain, isRetiring, isSilent } from "../model/host";

/** `FailureDomain.replicas` holds two counts up to `MAX_REPLICAS`: those placed, and above them those readable. */
const COUNT_BITS = 13;
const ONE_READABLE = 1 << COUNT_BITS;
const PLACED_BITS = ONE_READABLE - 1;

/** Where one block's replicas stand. It is measured over and over, and allocates nothing. */
export class Footprint {
  /** Replicas, or for an erasure-coded group distinct parts. */
  readable = 0;
  copies = 0;
  /** These three are as in `Layout`. */
  placed = 0;
  unknown = 0;
  silent = 0;
  /** By depth, the distinct domains that are known to hold a replica that the policy sees. */
  readonly spread = new Int32Array(MAX_DEPTH + 1);
  /** The replicas that writes take, or 0 if they take no set number or are refused already. */
  quorum = 0;
  /** The first `crowdedCount` hold more readable replicas than reads or writes can spare. */
  readonly crowded: FailureDomain[] = [];
  crowdedCount = 0;
  hasUnknownRack = false;
  hasDeadHost = false;
  /** One in maintenance. */
  hasRestingHost = false;
  hasRetiringHost = false;
  readonly #cluster: ScannedCluster;

  constructor(cluster: ScannedCluster) {
    this.#cluster = cluster;
  }

  measure(block: Block): this {
    this.#countReplicas(block);
    this.#collectDomains(block);
    return this;
  }

  // The CPU cannot predict whether two replicas share a rack, so a branch on that would be slow.
  #countReplicas(block: Block): void {
    const { parents, hosts } = this.#cluster;
    const { count, states, hostIds, striped } = block;
    let readable = 0;
    let copies = 0;
    let placed = 0;
    this.unknown = 0;
    this.silent = 0;
    this.hasUnknownRack = false;
    this.hasDeadHost = false;
    this.hasRestingHost = false;
    this.hasRetiringHost = false;
    for (let index = 0; index < count; index++) {
      const state = states[index]!;
      const host = hostIds[index]!;
      const isPlaced = state & PLACED ? 1 : 0;
      const isReadable = state & READABLE ? 1 : 0;
      placed += isPlaced;
      readable += isReadable;
      copies += state & COPY ? 1 : 0;
      if ((state & (COPY | DEPENDABLE)) === COPY) {
        if (isSilent(hosts[host]!)) this.silent++;
        if (isRetiring(hosts[host]!)) this.hasRetiringHost = true;
      }
      if (!isReadable) {
        if (hosts[host]!.state === "dead") this.hasDeadHost = true;
        if (hosts[host]!.state === "maintenance") this.hasRestingHost = true;
      }
      let domain = parents[host];
      if (domain === undefined) {
        this.unknown += isPlaced;
        this.hasUnknownRack = true;
      }
      const weight = isPlaced + isReadable * ONE_READABLE;
      for (; domain !== undefined; domain = domain.parent) domain.replicas += weight;
    }
    this.placed = placed;
    this.readable = striped ? block.countIn(READABLE) : readable;
    this.copies = Math.min(striped ? block.countIn(COPY) : copies, block.copiesFound);
  }

  /** Each domain is cleared as it is counted, so that it counts once. */
  #collectDomains({ count, hostIds, needed, writeQuorum = 1 }: Block): void {
    const { parents, depth } = this.#cluster;
    const { spread, crowded } = this;
    this.quorum = writeQuorum <= this.readable ? writeQuorum : 0;
    const tooMany = Math.max(1, this.readable - Math.max(needed, this.quorum) + 1) * ONE_READABLE;
    let crowdedCount = 0;
    for (let level = 1; level <= depth; level++) spread[level] = 0;
    for (let index = 0; index < count; index++) {
      for (let domain = parents[hostIds[index]!]; domain !== undefined; domain = domain.parent) {
        const { replicas } = domain;
        domain.replicas = 0;
        // One if any replica is placed here, without a branch.
        spread[domain.depth]! += ((replicas & PLACED_BITS) + PLACED_BITS) >> COUNT_BITS;
        if (replicas >= tooMany) crowded[crowdedCount++] = domain;
      }
    }
    this.crowdedCount = crowdedCount;
  }
}
