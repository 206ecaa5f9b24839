import { MAX_DEPTH } from "@topo/core";
import type { Fleet } from "../cluster/fleet";
import { isSilent } from "../cluster/member";
import { type Block, COPY, DEPENDABLE, PLACED } from "../listing/block";
import type { BlockName } from "../report";
import { isMissing } from "../systems/missing";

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
  /** The replicas that the policy sees. */
  readonly placed: number;
  /** Those of them on hosts whose rack is unknown. */
  readonly unknown: number;
  /** Those that are not live, where the listing does not say which. */
  readonly unverified: number;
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

class Branch {
  readonly next: (Branch | undefined)[] = [];
  tally: ShapeTally | undefined;

  child(key: number): Branch {
    this.next[key] ??= new Branch();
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
  readonly #spread = new Int32Array(MAX_DEPTH + 1);

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  /** The same object for all blocks of one shape. */
  tallyOf(block: Block, missing = isMissing(block)): ShapeTally {
    const { parents, members, outline, upgradeDomains } = this.#fleet;
    const { striped, target, flagged, constrained, unverified, count, states, hosts } = block;
    const { depth } = outline;
    const spread = this.#spread;
    const walk = this.#fleet.newWalk();
    let placed = 0;
    let unknown = 0;
    let silent = 0;
    for (let level = 1; level <= depth; level++) spread[level] = 0;
    for (let index = 0; index < count; index++) {
      const state = states[index]!;
      const host = hosts[index]!;
      if ((state & (COPY | DEPENDABLE)) === COPY && isSilent(members[host]!)) silent++;
      if ((state & PLACED) === 0) continue;
      let place = parents[host];
      placed++;
      if (place === undefined) unknown++;
      for (; place && place.lastWalk !== walk; place = place.parent) {
        place.lastWalk = walk;
        spread[place.depth]!++;
      }
    }
    const copies = block.copies();
    const shared = upgradeDomains.size > 0 ? this.#sharingUpgradeDomains(block) : 0;
    const kind = (striped ? 1 : 0) | (missing ? 2 : 0) | (flagged ? 4 : 0) | (constrained ? 8 : 0);
    // Most blocks have none of the rarer counts, and skip their branches.
    const isPlain = placed === copies && unknown + unverified + silent + shared === 0;
    let branch = this.#root
      .child(isPlain ? kind : kind | 16)
      .child(target)
      .child(copies);
    if (!isPlain)
      branch = branch.child(placed).child(unknown).child(unverified).child(silent).child(shared);
    for (let level = 1; level <= depth; level++) branch = branch.child(spread[level]!);
    if (!branch.tally) {
      const counts = { placed, unknown, unverified, silent, upgradeDomains: placed - shared };
      const shape = {
        striped,
        target,
        copies,
        missing,
        constrained,
        flagged,
        ...counts,
        spread: [...spread.subarray(0, depth + 1)],
      };
      branch.tally = { shape, blocks: 0, replicaBytes: 0, examples: [] };
      this.tallies.push(branch.tally);
    }
    return branch.tally;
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
