import type { SurveyOptions } from "../audit/options";
import type { ListingSummary } from "../listing/block";
import type { BlockName, Notice, Words } from "../report";

export const REPAIR_METHODS = ["replicate", "setrep"] as const;

/** `replicate` needs `fsck -replicate`, which came with Hadoop 3.3. `setrep` works on any release. */
export type RepairMethod = (typeof REPAIR_METHODS)[number];

export interface RepairOptions extends SurveyOptions {
  /** The most moves in one plan. Default one million. */
  readonly limit?: number;
  /** For HDFS. Default `replicate` where the release has it, otherwise `setrep`. */
  readonly method?: RepairMethod;
}

export const DEFAULT_LIMIT = 1_000_000;

/** One new replica. Moves are in the order to make them. */
export interface Move extends BlockName {
  /**
   * - `copy`: the block gains a replica.
   * - `rebuild`: an erasure-coded group gains the part that it lacks.
   * - `move`: once the new replica is complete, the one on `from` is deleted.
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

/** One piece of work for the NameNode: an fsck of a path, or a higher replication for a while. */
export type RepairStep =
  | { readonly method: "replicate"; readonly path: string; readonly openFiles: boolean }
  | {
      readonly method: "setrep";
      readonly files: readonly string[];
      readonly replication: number;
      readonly raised: number;
    };

/** Blocks that the plan leaves with a fault, for one reason. */
export interface Leftover extends Notice {
  readonly blocks: number;
  readonly example: BlockName;
}

export interface RepairPlan {
  /** True when the plan leaves no fault. */
  readonly complete: boolean;
  readonly system: ListingSummary["system"];
  readonly words: Words;
  /** No full repair has fewer moves. */
  readonly lowerBound: number;
  readonly bytes: number;
  readonly moves: readonly Move[];
  /** The files or topics that the plan touches. */
  readonly files: readonly string[];
  /** HDFS: what has the NameNode re-replicate the misplaced blocks. */
  readonly steps?: readonly RepairStep[];
  /** HDFS: each step as a shell command. The script of `repairFile` is safer to interrupt. */
  readonly commands?: readonly string[];
  /** Kafka: absent when nothing moves, since Kafka refuses an empty one. */
  readonly reassignment?: Reassignment;
  readonly leftovers: readonly Leftover[];
  readonly warnings: readonly Notice[];
}

/** The part of a change that every system understands. */
export interface PlanOptions extends SurveyOptions {
  /** Hosts and domains to empty: names, addresses, broker ids or paths. Each must match something. */
  readonly drain?: readonly string[];
  /** How far from even a host's bytes may end, in percent. */
  readonly tolerance?: number;
  /** The bytes a second that one host may copy. With it, the plan says how long it takes. */
  readonly throttle?: number;
  /** The most replicas to copy in one stage. */
  readonly batchMoves?: number;
  /** The most bytes to copy in one stage. */
  readonly batchSize?: number;
}

export interface Load {
  readonly replicas: number;
  readonly bytes: number;
  /** Kafka's preferred leaders. */
  readonly leaders?: number;
  /** The share of the capacity in use, where it is known. 1 is full. */
  readonly fullness?: number;
}

export interface HostChange {
  /** A DataNode's address and port, or a broker's id. */
  readonly name: string;
  readonly hostname?: string;
  readonly location: string;
  readonly before: Load;
  readonly after: Load;
}

export interface RackChange {
  readonly path: string;
  readonly hosts: number;
  readonly before: Load;
  readonly after: Load;
}

/** One reason why the change cannot be made, or cannot be shown to be safe. */
export interface Obstacle extends Notice {
  /** The blocks or partitions that it concerns. */
  readonly blocks?: number;
  /** Their files or topics. */
  readonly files?: readonly string[];
  readonly hosts?: readonly string[];
}

/** What the plans of all systems share. Plain data. */
export interface ChangePlan {
  readonly system: ListingSummary["system"];
  /** True when there is no obstacle. */
  readonly feasible: boolean;
  /** To copy. */
  readonly bytes: number;
  /** No plan for this change copies fewer replicas. */
  readonly lowerBound: number;
  readonly obstacles: readonly Obstacle[];
  readonly hosts: readonly HostChange[];
  readonly racks: readonly RackChange[];
  /** With `throttle`: how long the copying takes. */
  readonly seconds?: number;
  readonly warnings: readonly Notice[];
}

/** A file that carries a plan out. Planning writes nothing, so the caller saves it. */
export interface PlanFile {
  readonly name: string;
  readonly text: string;
  readonly executable?: boolean;
}
