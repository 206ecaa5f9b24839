import type { HostState, ListingSummary } from "./listing/block";

/** What a system calls things, in the singular. */
export interface Words {
  readonly block: string;
  readonly file: string;
  readonly host: string;
  readonly directory: string;
}

/** What the listings cover. No answer holds beyond it. */
export interface Scope {
  /** Block pools, or Kafka's topic ids. Reports with none in common are of different clusters. */
  readonly clusterIds: readonly string[];
  /** The paths that fsck was given, sorted. */
  readonly paths: readonly string[];
  readonly topics?: readonly string[];
  /** To follow a noun in a sentence: `under /data`. */
  readonly description: string;
}

/**
 * The state of the cluster as it is, from best to worst.
 * - `unverified`: no fault was found, but something unknown may hide one.
 * - `at-risk`: a block is mis-replicated or under-replicated.
 */
export type Verdict = "healthy" | "unverified" | "at-risk" | "data-missing";

/** The files directly in one directory, or one Kafka topic. */
export interface DirectoryLoss {
  readonly path: string;
  readonly blocks: number;
  readonly bytes: number;
  readonly files: number;
}

/** Blocks that can be read now and could not be after some failure. */
export interface Loss {
  readonly blocks: number;
  /** 0 for Kafka, whose listing has no sizes. */
  readonly bytes: number;
  readonly files: number;
  /** The part of `blocks` in files that ask for one replica. */
  readonly singleReplicaBlocks: number;
  /** Up to five, most blocks first. */
  readonly worstDirectories: readonly DirectoryLoss[];
}

/** What a host or a domain holds, and what would be lost if it failed. */
export interface Holding {
  readonly replicas: number;
  readonly bytes: number;
  /** From a report. */
  readonly capacity?: number;
  readonly used?: number;
  readonly loss: Loss;
}

export interface HostReport extends Holding {
  /** A DataNode's address and port, or a broker's id. */
  readonly name: string;
  readonly location: string;
  /** From the table, the report or the broker list. */
  readonly hostname?: string;
  readonly state: HostState;
  /** The Kafka partitions that it leads. */
  readonly leaders?: number;
  readonly upgradeDomain?: string;
}

export interface DomainReport extends Holding {
  readonly path: string;
  /** Every level above the racks is a `data-centre`. */
  readonly kind: "data-centre" | "rack" | "node-group";
  readonly hosts: number;
  /**
   * Blocks that would be lost besides `loss`, if the hosts with an unknown rack are in this domain.
   */
  readonly mayAlsoLose: number;
}

export interface BlockName {
  /** The path, or the topic. */
  readonly file: string;
  /** `blk_1073741825`, or the partition's number. */
  readonly block: string;
}

/** The answer to "may I stop these now?". */
export interface FailureReport {
  /** True only if nothing is lost and nothing is in doubt. */
  readonly safe: boolean;
  /** The names of the hosts that `fail` matched. */
  readonly hosts: readonly string[];
  readonly loss: Loss;
  /** A few of the blocks in `loss`. */
  readonly examples: readonly BlockName[];
  /** With `listLost`. */
  readonly lostBlocks?: readonly BlockName[];
  /** Why stopping the hosts may do more harm than `loss` says. */
  readonly doubts: readonly Notice[];
}

export interface RestartPlan {
  /** Host names. While one batch is down and all others are up, every block can be read. */
  readonly batches: readonly (readonly string[])[];
  /** No safe plan for these hosts has fewer batches. */
  readonly lowerBound: number;
  /** Running hosts that are in no batch. `obstacles` says why. */
  readonly blocked: readonly string[];
  readonly obstacles: readonly RestartObstacle[];
  /** What would make the restart shorter. */
  readonly advice: readonly Notice[];
}

/** One reason why hosts cannot be restarted. */
export interface RestartObstacle extends Notice {
  readonly hosts: readonly string[];
  /** For each host: how many of its blocks are concerned, and one of them. */
  readonly byHost: readonly { name: string; blocks: number; example: BlockName }[];
}

export interface Notice {
  readonly code: string;
  /** Names the blocks or hosts concerned, and what would settle the matter. */
  readonly message: string;
  /** How many blocks it concerns, and a few of them. */
  readonly blocks?: number;
  readonly examples?: readonly BlockName[];
  readonly hosts?: readonly string[];
}

export interface Reracking {
  /** Hosts that the table puts elsewhere than the listing or the report does. */
  readonly moved: readonly { name: string; from: string; to: string }[];
  /** Mis-replicated blocks that fsck, with today's racks, did not object to. */
  readonly newlyMisReplicated: number;
}

/** Plain data. For Kafka, read partition for block and topic for file. */
export interface AuditReport {
  /** Of this format. The first release wrote none. */
  readonly version: 1;
  /** True when the verdict is `healthy` and the failure, if one was asked about, is safe. */
  readonly ok: boolean;
  readonly verdict: Verdict;
  readonly system: ListingSummary["system"];
  readonly words: Words;
  /** False for Kafka, where every count of bytes is 0. */
  readonly hasSizes: boolean;
  /** When the oldest listing was made, in ISO 8601. */
  readonly listedAt?: string;
  readonly scope: Scope;
  readonly blocks: number;
  readonly files: number;
  readonly bytes: number;
  readonly misReplicated: number;
  readonly underReplicated: number;
  /** Blocks that cannot be read. They count nowhere else. */
  readonly missing: number;
  /** Blocks that are healthy only if something unknown turns out well. `doubts` says what. */
  readonly unverified: number;
  /** A few blocks of each count. */
  readonly examples: Readonly<
    Record<"misReplicated" | "underReplicated" | "missing" | "unverified", readonly BlockName[]>
  >;
  /** Why blocks are unverified, and what the listings do not show. With any, `ok` is false. */
  readonly doubts: readonly Notice[];
  /** The part of `missing` whose replicas exist but are corrupt. */
  readonly corrupt: number;
  /** Blocks still being written. They can be lost, but are not judged. */
  readonly open: number;
  /** Files that ask for one replica. */
  readonly singleReplica: { files: number; blocks: number; bytes: number };
  /** The least that any repair must copy. */
  readonly toCopy: { replicas: number; bytes: number };
  /** Blocks lost, by rack. */
  readonly lostIfRackFails: Readonly<Record<string, number>>;
  /** With `fail`: the blocks that this failure would take. */
  readonly lost?: number;
  readonly failure?: FailureReport;
  /** With a table that moves hosts. */
  readonly reracking?: Reracking;
  readonly restart: RestartPlan;
  /** Hosts that may stand in any rack. They count in no entry of `domains`. */
  readonly unknownRackHosts: readonly string[];
  /** Hosts that the table or the broker list lacks. */
  readonly unmappedHosts: readonly string[];
  /** Hosts whose location is a placeholder, such as `/default-rack`. */
  readonly defaultRackHosts: readonly string[];
  readonly warnings: readonly Notice[];
  readonly domains: readonly DomainReport[];
  readonly hosts: readonly HostReport[];
  readonly listings: readonly ListingSummary[];
}
