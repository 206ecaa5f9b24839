import { MEASURES } from "@topo/placement";
import { AMOUNT, COUNT, kind, NAMES, type OptionKinds, PERCENTAGE } from "topo-internal";
import * as v from "valibot";
import type { BlockName, Problem, ProblemWith } from "../model/problem";
import type { Words } from "../model/report";
import type { ScanOptions } from "../scan/options";

export interface RepairOptions extends ScanOptions {
  /** The most moves in one plan. Default one million. */
  readonly limit?: number;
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

/** Blocks that the plan leaves with a fault, for one reason. */
export type Leftover = ProblemWith<"blocks" | "example">;

export interface RepairPlan {
  /** True when the plan leaves no fault, and the listing hides none. */
  readonly complete: boolean;
  readonly system: string;
  readonly words: Words;
  /** No full repair has fewer moves. */
  readonly lowerBound: number;
  readonly bytes: number;
  readonly moves: readonly Move[];
  /** The files or topics that the plan touches. */
  readonly files: readonly string[];
  readonly leftovers: readonly Leftover[];
  readonly warnings: readonly Problem[];
}

export const REPAIR_OPTIONS = { limit: COUNT };

/** What a plan can even out. Each system refuses those that it lacks. */
export const BALANCES = [...MEASURES, "disks"] as const;

/** The part of a change that every system understands. */
export interface PlanOptions extends ScanOptions {
  /** Hosts and domains to empty: names, addresses, broker ids or paths. Each must match something. */
  readonly drain?: readonly string[];
  /** How far from even a host's bytes may end, in percent. */
  readonly tolerance?: number;
  /** What to even out. */
  readonly balance?: readonly (typeof BALANCES)[number][];
}

export const PLAN_OPTIONS = {
  drain: NAMES,
  tolerance: PERCENTAGE,
  balance: kind(`a list of ${BALANCES.join(", ")}`, v.array(v.picklist(BALANCES))),
};

/** For a system whose plans are carried out in stages. */
export interface StageOptions {
  /** The bytes a second that one host may copy. With it, the plan says how long it takes. */
  readonly throttle?: number;
  /** The most replicas to copy in one stage. */
  readonly batchMoves?: number;
  /** The most bytes to copy in one stage. */
  readonly batchSize?: number;
}

export const STAGE_OPTIONS: OptionKinds<StageOptions> = {
  throttle: AMOUNT,
  batchMoves: COUNT,
  batchSize: AMOUNT,
};

export interface Load {
  readonly replicas: number;
  readonly bytes: number;
  /** Kafka's preferred leaders. */
  readonly leaders?: number;
  /** The share of the capacity in use, where it is known. 1 is full. */
  readonly fullness?: number;
}

export interface LoadChange {
  readonly before: Load;
  readonly after: Load;
}

export interface HostChange extends LoadChange {
  /** A DataNode's address and port, or a broker's id. */
  readonly name: string;
  readonly hostname?: string;
  readonly location: string;
}

export interface RackChange extends LoadChange {
  readonly path: string;
  readonly hosts: number;
}

/** What the plans of all systems share. Plain data. */
export interface ChangePlan {
  readonly system: string;
  /** True when there is no obstacle. */
  readonly feasible: boolean;
  /** To copy. */
  readonly bytes: number;
  /** No plan for this change copies fewer replicas. */
  readonly lowerBound: number;
  readonly obstacles: readonly Problem[];
  readonly hosts: readonly HostChange[];
  readonly racks: readonly RackChange[];
  /** With `throttle`: how long the copying takes. */
  readonly seconds?: number;
  readonly warnings: readonly Problem[];
}

/** A file that carries a plan out. Planning writes nothing, so the caller saves it. */
export interface PlanFile {
  readonly name: string;
  readonly text: string;
  /** The text a piece at a time, where all of it at once would take much memory. */
  readonly pieces?: Iterable<string>;
  readonly executable?: boolean;
}

/** The blocks that a repair would have moved, but for its limit. */
export function pastLimit(blocks: readonly BlockName[]): Leftover[] {
  const message = "The plan reached its limit of moves. Apply it, then plan again.";
  return blocks[0] ? [{ code: "limit", message, blocks: blocks.length, example: blocks[0] }] : [];
}
