import type { SurveyOptions } from "../audit/options";
import type { Notice, RestartPlan, Words } from "../report";

/** What shapes the batches. */
export interface BatchOptions {
  /** The most hosts in one batch. */
  readonly maxHosts?: number;
  /**
   * The live replicas that every block keeps while a batch is down. Default 1. An erasure-coded
   * group keeps `keep - 1` parts more than reading it takes. It never lowers `min.insync.replicas`.
   */
  readonly keep?: number;
  /** Hosts and domains that have been restarted already: names, addresses, broker ids or paths. */
  readonly done?: readonly string[];
  /** Keep every batch within one rack, however many batches that takes. */
  readonly byRack?: boolean;
  /**
   * Plan for machines, and name them by host name or address. All the DataNodes or brokers on one
   * machine are then taken to stop together.
   */
  readonly machines?: boolean;
  /** Plan as if files that ask for one replica did not exist. */
  readonly ignoreSingleReplica?: boolean;
  /** Plan although the listing does not show where the files that are being written are. */
  readonly ignoreOpenFiles?: boolean;
}

export interface RestartOptions extends SurveyOptions, BatchOptions {}

/** A plan, with what it takes to show it. Plain data. */
export interface RestartReport extends RestartPlan {
  readonly words: Words;
  /** What the batches are safe for, as in `Every block under / keeps at least 1 live replica.` */
  readonly promise: string;
  /** The hosts that `done` matched. */
  readonly done: readonly string[];
  readonly warnings: readonly Notice[];
  /** Every host that the plan names. One of unknown rack has no `rack`. */
  readonly hosts: readonly { name: string; hostname?: string; rack?: string }[];
}
