import { MAX_DEPTH } from "@topo/core";
import type { Cluster } from "../cluster/cluster";
import type { Place } from "../cluster/member";
import { type Block, HEALTHY } from "../listing/block";
import type { ListingPosition } from "./loss";
import type { Shapes, ShapeTally } from "./shapes";

/** Three healthy replicas of three, about which the listing has nothing to say. */
export function isUsual(block: Block): boolean {
  const { count, target, states, copiesFound, unverified, writeQuorum } = block;
  if (count !== 3 || target !== 3 || copiesFound < 3 || unverified + writeQuorum > 0) return false;
  if (block.striped || block.flagged || block.open) return false;
  return (states[0]! & states[1]! & states[2]! & HEALTHY) === HEALTHY;
}

/**
 * Nearly every block of a real listing is a usual one. This does the work of `Shapes.add` and
 * `addExposure` for those in one climb of the tree.
 */
export class UsualBlocks {
  readonly #cluster: Cluster;
  readonly #shapes: Shapes;
  /** By the number of levels at which the three stand together, and at which all stand apart. */
  readonly #tallies: (ShapeTally | undefined)[] = Array((MAX_DEPTH + 1) ** 2);

  constructor(cluster: Cluster, shapes: Shapes) {
    this.#cluster = cluster;
    this.#shapes = shapes;
  }

  add(block: Block, position: ListingPosition): void {
    const { parents } = this.#cluster;
    let a: Place | undefined = parents[block.hosts[0]!];
    let b: Place | undefined = parents[block.hosts[1]!];
    let c: Place | undefined = parents[block.hosts[2]!];
    let apart = 0;
    for (; a !== b || b !== c; a = a!.parent, b = b!.parent, c = c!.parent) {
      if (a !== b && b !== c && a !== c) apart++;
    }
    const key = (a ? a.depth : 0) * (MAX_DEPTH + 1) + apart;
    this.#tallies[key] ??= this.#shapes.tallyOf(block, false);
    const tally = this.#tallies[key];
    tally.blocks++;
    tally.replicaBytes += block.bytes;
    for (; a; a = a.parent) a.loss.add(block, position);
  }
}
