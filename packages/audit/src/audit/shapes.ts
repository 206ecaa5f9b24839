import type { Fleet } from "../cluster/fleet";
import { isRetiring } from "../cluster/member";
import { type Block, COPY, PLACED } from "../listing/block";
import type { BlockName } from "../report";
import { Footprint } from "./footprint";

/** All that a policy needs to know of a block. */
export interface Shape {
  readonly striped: boolean;
  readonly target: number;
  readonly copies: number;
  readonly missing: boolean;
  /** The topic has placement constraints of its own, so no plan moves it. */
  readonly constrained: boolean;
  /** fsck objected to the block's placement. */
  readonly flagged: boolean;
  /** It is listed on a host that the report calls dead. */
  readonly hasDeadHost: boolean;
  /** One rack holds more of an erasure-coded group's parts than the group can spare. */
  readonly isCrowded: boolean;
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

export interface ShapeTally {
  readonly shape: Shape;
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

class Branch {
  readonly next: (Branch | undefined)[] = [];
  tally: ShapeTally | undefined;

  child(key: number): Branch {
    return this.next[key] ?? this.#grow(key);
  }

  below(keys: readonly number[]): Branch {
    return keys.reduce((branch: Branch, key) => branch.child(key), this);
  }

  #grow(key: number): Branch {
    this.next[key] = new Branch();
    return this.next[key];
  }
}

/**
 * Counts blocks by shape. What a policy asks for depends on how many racks there are, which is known
 * only once the listing has ended; so the few shapes are judged then, in place of the many blocks.
 */
export class Shapes {
  readonly tallies: ShapeTally[] = [];
  readonly #fleet: Fleet;
  readonly #root = new Branch();
  readonly #footprint: Footprint;

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
    this.#footprint = new Footprint(fleet);
  }

  /** The same object for all blocks of one shape. */
  tallyOf(block: Block, footprint = this.#footprint.measure(block)): ShapeTally {
    const { depth, upgradeDomains } = this.#fleet;
    const { striped, target, flagged, constrained, unverified, needed } = block;
    const { readable, copies, placed, unknown, silent, spread } = footprint;
    const shared = upgradeDomains.size > 0 ? this.#sharingUpgradeDomains(block) : 0;
    const marks =
      (striped ? 1 : 0) |
      (readable < needed ? 2 : 0) |
      (flagged ? 4 : 0) |
      (constrained ? 8 : 0) |
      (footprint.hasDeadHost ? 32 : 0) |
      (striped && this.#crowdsRack(footprint) ? 256 : 0) |
      (footprint.hasRetiringHost && this.#needsRetiring(block) ? 64 : 0) |
      (unverified > 0 && needsUnverified(block, copies) ? 128 : 0) |
      (unverified > 0 && mayLackCopies(block, footprint) ? 16 : 0);
    const oddities = marks + unknown + unverified + silent + shared;
    let branch = this.#root.child(target);
    // Most blocks differ in nothing but their spread, and skip the branches for all else.
    if (oddities === 0 && copies === target && placed === target) branch = branch.child(0);
    else branch = branch.below([1 + marks, copies, placed, unknown, unverified, silent, shared]);
    for (let level = 1; level <= depth; level++) branch = branch.child(spread[level]!);
    branch.tally ??= this.#newTally(block, footprint, placed - shared);
    return branch.tally;
  }

  #newTally(block: Block, footprint: Footprint, upgradeDomains: number): ShapeTally {
    const { striped, target, flagged, constrained, unverified, needed } = block;
    const { readable, copies, placed, unknown, silent, hasDeadHost } = footprint;
    const marks = { striped, missing: readable < needed, constrained, flagged, hasDeadHost };
    const counts = { target, copies, placed, unknown, unverified, silent, upgradeDomains };
    const spread = [...footprint.spread.subarray(0, this.#fleet.depth + 1)];
    const doubts = {
      mayLackCopies: mayLackCopies(block, footprint),
      needsRetiring: footprint.hasRetiringHost && this.#needsRetiring(block),
      needsUnverified: unverified > 0 && needsUnverified(block, copies),
    };
    const isCrowded = striped && this.#crowdsRack(footprint);
    const shape = { ...marks, ...counts, ...doubts, isCrowded, spread };
    const tally = { shape, blocks: 0, replicaBytes: 0, examples: [] };
    this.tallies.push(tally);
    return tally;
  }

  #crowdsRack({ crowded, crowdedCount }: Footprint): boolean {
    const { rackDepth } = this.#fleet.outline;
    return crowded.some(({ depth }, index) => index < crowdedCount && depth === rackDepth);
  }

  #needsRetiring(block: Block): boolean {
    const { members } = this.#fleet;
    return block.countOn(COPY, (host) => !isRetiring(members[host]!)) < block.target;
  }

  /** The replicas that add no upgrade domain to those before them. */
  #sharingUpgradeDomains({ count, states, hosts }: Block): number {
    const ids = this.#fleet.upgradeDomainIds;
    let sharing = 0;
    for (let index = 1; index < count; index++) {
      const id = ids[hosts[index]!]!;
      if (id === 0 || (states[index]! & PLACED) === 0) continue;
      let other = 0;
      while (other < index && !(ids[hosts[other]!] === id && states[other]! & PLACED)) other++;
      if (other < index) sharing++;
    }
    return sharing;
  }
}
