import type { ListingSummary } from "../listing/block";
import type { BlockName, Notice, Words } from "../report";

/** One new replica. Moves are in the order to make them. */
export interface Move extends BlockName {
  /**
   * - `copy`: the block gains a replica.
   * - `rebuild`: an erasure-coded group gains the part that it lacks.
   * - `move`: once the new replica is whole, the one on `from` goes.
   */
  readonly kind: "copy" | "rebuild" | "move";
  readonly from?: string;
  readonly to: string;
  readonly toLocation: string;
  /** For an erasure-coded group. */
  readonly part?: number;
  readonly bytes: number;
}

/** The input of `kafka-reassign-partitions --execute`. */
export interface Reassignment {
  readonly version: 1;
  readonly partitions: readonly { topic: string; partition: number; replicas: number[] }[];
}

/** Blocks that the plan leaves with a fault, for one reason. */
export interface Leftover extends Notice {
  readonly code: "missing" | "no-host" | "unclear" | "limit";
  readonly blocks: number;
  readonly example: BlockName;
}

export interface RepairPlan {
  /** True when the moves leave no fault. */
  readonly complete: boolean;
  readonly system: ListingSummary["system"];
  readonly words: Words;
  /** No full repair has fewer moves. */
  readonly lowerBound: number;
  readonly bytes: number;
  readonly moves: readonly Move[];
  /** The files or topics that the plan touches. */
  readonly files: readonly string[];
  /** HDFS: POSIX shell commands that have the NameNode re-replicate the misplaced blocks. */
  readonly commands?: readonly string[];
  /** Kafka: absent when nothing moves, since Kafka refuses an empty one. */
  readonly reassignment?: Reassignment;
  readonly leftovers: readonly Leftover[];
  readonly warnings: readonly Notice[];
}
