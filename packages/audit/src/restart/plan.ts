import { COUNT, FLAG, kind, NAMES, type OptionKinds } from "topo-internal";
import * as v from "valibot";
import type { Problem } from "../model/problem";
import type { Quorum } from "../model/quorum";

export type { Quorum };

import type { BlockedHosts, Words } from "../model/report";
import type { Question } from "../scan/tallies";

const names = v.array(v.string());
const QUORUMS = kind(
  "a list of { name, hosts }",
  v.array(
    v.strictObject({
      name: v.string(),
      hosts: names,
      down: v.optional(names),
      needs: v.optional(COUNT.schema),
    }),
  ),
);

/** What shapes the batches. */
export interface BatchOptions extends Pick<Question, "except" | "ignoreSingleReplica"> {
  /** The most hosts in one batch. */
  readonly maxHosts?: number;
  /**
   * The live replicas that every block keeps while a batch is down. Default 1. An erasure-coded
   * group keeps `keep - 1` parts more than reading it takes. It never lowers `min.insync.replicas`.
   */
  readonly keep?: number;
  /** Hosts and domains that have been restarted already: names, addresses, broker ids or paths. */
  readonly done?: readonly string[];
  /**
   * Let a batch span racks where that takes fewer batches. Such a batch is safe only for the blocks
   * listed, so by default racks are mixed only where none is known.
   */
  readonly mixRacks?: boolean;
  /** Never mix: with no rack known, that is one host at a time. */
  readonly byRack?: boolean;
  /** Groups of which a majority must stay up, besides those that a live cluster states. */
  readonly quorums?: readonly Quorum[];
  /** Hosts whose batch goes last, such as the active controller. */
  readonly last?: readonly string[];
  /**
   * Plan for machines, and name them by host name or address. All the DataNodes or brokers on one
   * machine are then taken to stop together.
   */
  readonly machines?: boolean;
  /** Only a DataNode's or broker's own process stops, and no JournalNode or controller beside it. */
  readonly eachServer?: boolean;
  /** Plan although the listing does not show where the files that are being written are. */
  readonly ignoreOpenFiles?: boolean;
}

export const BATCH_OPTIONS: OptionKinds<BatchOptions> = {
  maxHosts: COUNT,
  keep: COUNT,
  done: NAMES,
  except: NAMES,
  mixRacks: FLAG,
  byRack: FLAG,
  quorums: QUORUMS,
  last: NAMES,
  machines: FLAG,
  eachServer: FLAG,
  ignoreSingleReplica: FLAG,
  ignoreOpenFiles: FLAG,
};

export interface RestartPlan extends BlockedHosts {
  /** Host names. While one batch is down and all others are up, every block can be read. */
  readonly batches: readonly (readonly string[])[];
  /** No safe plan for these hosts has fewer batches, even with racks mixed. */
  readonly lowerBound: number;
  /** What would make the restart shorter. */
  readonly advice: readonly Problem[];
}

/** A plan, with what it takes to show it. Plain data. */
export interface RestartReport extends RestartPlan {
  readonly words: Words;
  readonly hasHostIds: boolean;
  /** What the batches are safe for, as in `Every block under / keeps at least 1 live replica.` */
  readonly promise: string;
  /** The hosts that `done` matched. */
  readonly done: readonly string[];
  readonly warnings: readonly Problem[];
  /** Every host that the plan names. One of unknown rack has no `rack`. */
  readonly hosts: readonly {
    name: string;
    hostname?: string;
    rack?: string;
    /** The running DataNodes or brokers that stop with it. */
    servers: readonly string[];
    votes?: true;
    last?: true;
  }[];
}
