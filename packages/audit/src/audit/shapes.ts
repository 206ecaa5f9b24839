import { MAX_DEPTH } from "@topo/core";
import type { Cluster } from "../cluster/cluster";
import type { Place } from "../cluster/member";
import { type Block, PLACED } from "../listing/block";

/** All that a policy needs to know of a block. */
export interface Shape {
  readonly striped: boolean;
  readonly target: number;
  readonly copies: number;
  readonly missing: boolean;
  /** fsck objected to the block's placement. */
  readonly flagged: boolean;
  /** Some of the replicas counted here are not live. */
  readonly unverified: boolean;
  /** By depth, the distinct domains that hold the block. */
  readonly spread: readonly number[];
}

export interface ShapeTally {
  readonly shape: Shape;
  blocks: number;
  /** The bytes of one replica of each. */
  replicaBytes: number;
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
  readonly #cluster: Cluster;
  readonly #root = new Branch();
  readonly #spread = new Int32Array(MAX_DEPTH + 1);

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  add(block: Block, missing: boolean): void {
    const tally = this.tallyOf(block, missing);
    tally.blocks++;
    tally.replicaBytes += block.replicaBytes();
  }

  /** The same object for all blocks of one shape. */
  tallyOf(block: Block, missing: boolean): ShapeTally {
    const { striped, target, flagged } = block;
    const unverified = block.unverified > 0;
    const copies = block.copies();
    const depth = this.#measureSpread(block);
    const kind = (striped ? 1 : 0) | (missing ? 2 : 0) | (flagged ? 4 : 0) | (unverified ? 8 : 0);
    let branch = this.#root.child(kind).child(target).child(copies);
    for (let level = 1; level <= depth; level++) branch = branch.child(this.#spread[level]!);
    if (!branch.tally) {
      const spread = [...this.#spread.subarray(0, depth + 1)];
      const shape = { striped, target, copies, missing, flagged, unverified, spread };
      branch.tally = { shape, blocks: 0, replicaBytes: 0 };
      this.tallies.push(branch.tally);
    }
    return branch.tally;
  }

  #measureSpread(block: Block): number {
    const { parents, topology } = this.#cluster;
    const { depth } = topology;
    const spread = this.#spread;
    const walk = this.#cluster.newWalk();
    for (let level = 1; level <= depth; level++) spread[level] = 0;
    for (let index = 0; index < block.count; index++) {
      if ((block.states[index]! & PLACED) === 0) continue;
      let place: Place | undefined = parents[block.hosts[index]!];
      for (; place && place.lastWalk !== walk; place = place.parent) {
        place.lastWalk = walk;
        spread[place.depth]!++;
      }
    }
    return depth;
  }
}
