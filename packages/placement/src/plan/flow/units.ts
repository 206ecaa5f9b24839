import type { HostPool } from "./host-pool";

/** The hosts on offer for a step that changes the cost of the plan by -1, 0 or 1. */
export type Targets = readonly [saving: HostPool, free: HostPool, costing: HostPool];

export function isAnyOpen(targets: Targets): boolean {
  return !(targets[0].isEmpty && targets[1].isEmpty && targets[2].isEmpty);
}

/** Things that are counted on hosts and can be moved between them: replicas, or leaderships. */
export interface Units {
  /** The units that may move. */
  readonly movable: Int32Array;
  readonly hostOf: Int32Array;
  /** Moves of equal cost are tried in tiers, the most preferred first. The last tier allows any. */
  readonly tiers: number;
  /** How many of the first tiers are only preferences, and so not worth a long search. */
  readonly softTiers: number;
  /** A host on offer that the unit may go to, or `NONE`. */
  findTarget(unit: number, targets: Targets, tier: number): number;
  move(unit: number, to: number): void;
}
