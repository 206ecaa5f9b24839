import { type Block, COPY, PLACED } from "../model/block";
import type { ScannedCluster } from "../model/cluster";
import { domainAt, isRetiring } from "../model/host";
import type { BlockName } from "../model/problem";
import { Footprint } from "./footprint";

/** How a block that needs several replicas or parts at once stands in its racks, or its data centres. */
export interface Crowding {
  /** Those that must outlast a rack: the data parts, or the write quorum if that is known. */
  readonly needed: number | undefined;
  /** The most that are known to go with one rack. */
  readonly fullest: number;
  /** Those that must leave their racks for the block to outlast any one. */
  readonly surplus: number;
}

/** All that a policy needs to know of a block. */
export interface Layout {
  readonly striped: boolean;
  readonly target: number;
  readonly copies: number;
  readonly missing: boolean;
  /** The system has placement constraints of its own for it, so no plan moves it. */
  readonly pinned: boolean;
  /** fsck objected to the block's placement. */
  readonly flagged: boolean;
  /** It is listed on a host that the report calls dead. */
  readonly hasDeadHost: boolean;
  /** Absent when no rack can hold more of the block than it can spare. */
  readonly crowding?: Crowding;
  /** The same for the domains at `spreadDepth`, if those are above the racks. */
  readonly wideCrowding?: Crowding;
  /** As in `Block`. */
  readonly enoughDomains: number;
  /** With replicas on hosts in maintenance: by depth, the domains that they add, and at 0 their count. */
  readonly resting?: readonly number[];
  /** The replicas that the policy sees. */
  readonly placed: number;
  /** Those of them on hosts whose rack is unknown. */
  readonly unknown: number;
  /** Those that are not live, where the listing does not say which. */
  readonly unverified: number;
  /** Without those, it may be missing or under-replicated. */
  readonly mayLackCopies: boolean;
  /** Its copies are enough only with those on hosts that are leaving service, or have left. */
  readonly needsRetiring: boolean;
  /** Its copies are enough only with those that fsck lists but does not count as live. */
  readonly needsUnverified: boolean;
  /** The copies on hosts that may be down. */
  readonly silent: number;
  readonly upgradeDomains: number;
  /** By depth, the distinct domains that are known to hold the block. */
  readonly spread: readonly number[];
}

export interface LayoutTally {
  readonly layout: Layout;
  blocks: number;
  /** The bytes of one replica of each. */
  replicaBytes: number;
  readonly examples: BlockName[];
}

function mayLackCopies(
  { unverified, needed, count, target }: Block,
  footprint: Footprint,
): boolean {
  const { readable, copies } = footprint;
  // fsck warns when its copies are too few, but it also counted those on hosts that the report has
  // since ruled out.
  const isRecounted = copies < count && copies >= target;
  return readable - unverified < needed || (isRecounted && copies - unverified < target);
}

function needsUnverified({ striped, count, unverified, target }: Block, copies: number): boolean {
  // A part that is listed twice is one copy, and one of the two is among the unverified.
  return (striped ? count : copies) - unverified < target;
}

const keysOf = ({ needed = 0, fullest, surplus }: Crowding) => [needed, fullest, surplus];

class Branch {
  readonly next: (Branch | undefined)[] = [];
  tally: LayoutTally | undefined;

  child(key: number): Branch {
    this.next[key] ??= new Branch();
    return this.next[key];
  }

  below(keys: readonly number[]): Branch {
    return keys.reduce((branch: Branch, key) => branch.child(key), this);
  }
}

/**
 * Counts blocks by layout. What a policy asks for depends on how many racks there are, which is known
 * only once the listing has ended; so the few layouts are judged then, in place of the many blocks.
 */
export class Layouts {
  readonly tallies: LayoutTally[] = [];
  readonly #cluster: ScannedCluster;
  readonly #root = new Branch();
  readonly #footprint: Footprint;

  constructor(cluster: ScannedCluster) {
    this.#cluster = cluster;
    this.#footprint = new Footprint(cluster);
  }

  /** The same object for all blocks of one layout. */
  tallyOf(block: Block, footprint = this.#footprint.measure(block)): LayoutTally {
    const { depth, upgradeDomains } = this.#cluster;
    const { striped, target, flagged, pinned, unverified, needed } = block;
    const { readable, copies, placed, unknown, silent, spread } = footprint;
    const shared = upgradeDomains.size > 0 ? this.#sharingUpgradeDomains(block) : 0;
    const crowding = this.#crowdingOf(block, footprint, this.#cluster.outline.rackDepth);
    const wide = this.#wideCrowdingOf(block, footprint);
    const marks =
      (striped ? 1 : 0) |
      (readable < needed ? 2 : 0) |
      (flagged ? 4 : 0) |
      (pinned ? 8 : 0) |
      (footprint.hasDeadHost ? 32 : 0) |
      (crowding ? 256 : 0) |
      (wide ? 512 : 0) |
      (footprint.hasRestingHost ? 1024 : 0) |
      (footprint.hasRetiringHost && this.#needsRetiring(block) ? 64 : 0) |
      (unverified > 0 && needsUnverified(block, copies) ? 128 : 0) |
      (unverified > 0 && mayLackCopies(block, footprint) ? 16 : 0);
    const oddities = marks + unknown + unverified + silent + shared;
    let branch = this.#root.child(target);
    // Most blocks differ in nothing but their spread, and skip the branches for all else.
    if (oddities === 0 && copies === target && placed === target) branch = branch.child(0);
    else branch = branch.below([1 + marks, copies, placed, unknown, unverified, silent, shared]);
    if (striped) branch = branch.child(Math.min(block.enoughDomains, target));
    if (crowding) branch = branch.below(keysOf(crowding));
    if (wide) branch = branch.below(keysOf(wide));
    if (footprint.hasRestingHost) branch = branch.below(this.#restingOf(block));
    for (let level = 1; level <= depth; level++) branch = branch.child(spread[level]!);
    branch.tally ??= this.#newTally(block, footprint, placed - shared);
    return branch.tally;
  }

  #newTally(block: Block, footprint: Footprint, upgradeDomains: number): LayoutTally {
    const { striped, target, flagged, pinned, unverified, needed } = block;
    const { readable, copies, placed, unknown, silent, hasDeadHost } = footprint;
    const marks = { striped, missing: readable < needed, pinned, flagged, hasDeadHost };
    const counts = { target, copies, placed, unknown, unverified, silent, upgradeDomains };
    const spread = [...footprint.spread.subarray(0, this.#cluster.depth + 1)];
    const doubts = {
      mayLackCopies: mayLackCopies(block, footprint),
      needsRetiring: footprint.hasRetiringHost && this.#needsRetiring(block),
      needsUnverified: unverified > 0 && needsUnverified(block, copies),
    };
    const domains = {
      crowding: this.#crowdingOf(block, footprint, this.#cluster.outline.rackDepth),
      wideCrowding: this.#wideCrowdingOf(block, footprint),
      enoughDomains: block.enoughDomains,
      resting: footprint.hasRestingHost ? this.#restingOf(block) : undefined,
      spread,
    };
    const layout = { ...marks, ...counts, ...doubts, ...domains };
    // -0 makes the field a double from the start. If it became one later, V8 would never optimise
    // `tallyOf`.
    const tally = { layout, blocks: 0, replicaBytes: -0, examples: [] };
    this.tallies.push(tally);
    return tally;
  }

  #wideCrowdingOf(block: Block, footprint: Footprint): Crowding | undefined {
    const { options, outline } = this.#cluster;
    const depth = options.spreadDepth;
    if (depth === undefined || depth >= outline.rackDepth) return undefined;
    return this.#crowdingOf(block, footprint, depth);
  }

  #crowdingOf(
    block: Block,
    { placed, unknown, spread }: Footprint,
    depth: number,
  ): Crowding | undefined {
    const needed = block.striped ? block.needed : block.writeQuorum;
    // Where one replica is enough, any policy that knows of racks sees to it.
    if (needed !== undefined && needed <= 1) return undefined;
    const { hosts } = this.#cluster;
    const { count, hostIds, states } = block;
    const distinct = block.striped ? block.countIn(PLACED) : placed;
    const spare = needed === undefined ? 1 : Math.max(block.target, distinct) - needed;
    if (placed - (spread[depth] || 1) < spare) return undefined;
    for (let index = 0; index < count; index++) {
      const domain = domainAt(hosts[hostIds[index]!]!, depth);
      if (domain && states[index]! & PLACED) domain.replicas++;
    }
    let fullest = 0;
    let surplus = 0;
    for (let index = 0; index < count; index++) {
      const domain = domainAt(hosts[hostIds[index]!]!, depth);
      if (!domain?.replicas) continue;
      // A part that has a second copy in another domain does not go with this one.
      const held =
        distinct === placed
          ? domain.replicas
          : distinct - block.countOn(PLACED, (host) => domainAt(hosts[host]!, depth) !== domain);
      domain.replicas = 0;
      fullest = Math.max(fullest, held);
      if (needed !== undefined) surplus += Math.max(0, held - Math.max(0, spare));
    }
    return fullest + unknown > spare ? { needed, fullest, surplus } : undefined;
  }

  #restingOf({ count, hostIds, states }: Block): number[] {
    const { hosts, depth } = this.#cluster;
    const holders = Array.from(hostIds.subarray(0, count), (id) => hosts[id]!);
    const placed = holders.filter((_, index) => states[index]! & PLACED);
    const resting = holders.filter(({ state }) => state === "maintenance");
    const spread = (some: typeof holders, at: number) =>
      new Set(some.flatMap((host) => domainAt(host, at) ?? [])).size;
    return Array.from({ length: depth + 1 }, (_, at) =>
      at === 0 ? resting.length : spread([...placed, ...resting], at) - spread(placed, at),
    );
  }

  #needsRetiring(block: Block): boolean {
    const { hosts } = this.#cluster;
    return block.countOn(COPY, (host) => !isRetiring(hosts[host]!)) < block.target;
  }

  /** The replicas that add no upgrade domain to those before them. */
  #sharingUpgradeDomains({ count, states, hostIds }: Block): number {
    const ids = this.#cluster.upgradeDomainIds;
    let sharing = 0;
    for (let index = 1; index < count; index++) {
      const id = ids[hostIds[index]!]!;
      if (id === 0 || (states[index]! & PLACED) === 0) continue;
      let other = 0;
      while (other < index && !(ids[hostIds[other]!] === id && states[other]! & PLACED)) other++;
      if (other < index) sharing++;
    }
    return sharing;
  }
}
