import type { SurveyOptions } from "../audit/options";
import type { ListingSummary } from "../listing/block";
import type { Notice } from "../report";

export type { Leftover, Move, Reassignment, RepairPlan } from "../repair/plan";

export interface RepairOptions extends SurveyOptions {
  /** The most moves in one plan. Default one million. */
  readonly limit?: number;
  /** For HDFS. Default `replicate` where the release has `fsck -replicate`, otherwise `setrep`. */
  readonly method?: "replicate" | "setrep";
}

/** The part of a change that every system understands. */
export interface PlanOptions extends SurveyOptions {
  /** Hosts and domains to empty: names, addresses, broker ids or paths. Each must match something. */
  readonly drain?: readonly string[];
  /** How far from even a host's bytes may end, in percent. */
  readonly tolerance?: number;
  /** The bytes a second that one host may copy. With it, the plan says how long it takes. */
  readonly throttle?: number;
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
