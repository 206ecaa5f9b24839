import type { Disk, HostState } from "./host";
import type { ListingSummary } from "./listing";
import type { Loss } from "./loss";
import type { BlockName, Problem, ProblemWith } from "./problem";

/** What a system calls things, in the singular. */
export interface Words {
  readonly block: string;
  readonly file: string;
  readonly host: string;
  readonly directory: string;
  /** What a cluster id stands for, if the loss of one from the listings is a fault. */
  readonly namespace?: string;
  /** The setting that gives a block's write quorum, if there is one. */
  readonly quorum?: string;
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
  /** What a yes does not cover, to stand after it in brackets. */
  readonly caveat?: string;
}

/**
 * The state of the cluster as it is, from best to worst.
 * - `unverified`: no fault was found, but something unknown may hide one.
 * - `at-risk`: a block is mis-replicated or under-replicated, or refuses writes, or a disk is full.
 */
export type Verdict = "healthy" | "unverified" | "at-risk" | "data-missing";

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
  /** Of the disks that tell their size, the one that is most full. One that is too full comes first. */
  readonly fullestDisk?: Disk & { readonly tooFull: boolean };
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
  /** Kafka's partitions that would start to refuse writes, and those of them that are not lost. */
  readonly unwritable?: number;
  readonly readOnly?: number;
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
  readonly doubts: readonly Problem[];
  /** Those of `hosts` whose machines a quorum needs, or may need. `doubts` says why. */
  readonly keepOn: readonly string[];
  /** A sole NameNode of unknown rack, which is taken to stand outside the domains that stop. */
  readonly assumes: readonly string[];
}

/** One reason why hosts cannot be restarted. */
export type RestartObstacle = ProblemWith<"hosts" | "byHost">;

/** The running hosts that cannot stop even one at a time. */
export interface BlockedHosts {
  readonly blocked: readonly string[];
  readonly obstacles: readonly RestartObstacle[];
}

export interface Reracking {
  /** Hosts that the table puts elsewhere than the listing or the report does. */
  readonly moved: readonly { name: string; from: string; to: string }[];
  /** Mis-replicated blocks that fsck, with today's racks, did not object to. */
  readonly newlyMisReplicated: number;
}

type Fault = "misReplicated" | "underReplicated" | "missing" | "unverified" | "belowMinIsr";

/** Plain data. For Kafka, read partition for block and topic for file. */
export interface AuditReport {
  /** Of this format. The first release wrote none. */
  readonly version: 1;
  /** True when the verdict is `healthy` and the failure, if one was asked about, is safe. */
  readonly ok: boolean;
  readonly verdict: Verdict;
  readonly system: string;
  readonly words: Words;
  /** False for Kafka, where every count of bytes is 0. */
  readonly hasSizes: boolean;
  /** Hosts go by numbers, as brokers do, which other clusters have too. */
  readonly hasHostIds: boolean;
  /** When the oldest listing was made, in ISO 8601. */
  readonly listedAt?: string;
  readonly scope: Scope;
  /** What it was judged by. A baseline must have the same `policy`, `spreadDepth` and `except`. */
  readonly rules: {
    readonly policy: string;
    readonly spreadDepth?: number;
    readonly except: readonly string[];
    readonly ignoreSingleReplica: boolean;
  };
  /** What `except` took. It counts nowhere else, but in what each host and domain holds. */
  readonly leftOut: { readonly blocks: number; readonly files: number };
  readonly blocks: number;
  readonly files: number;
  readonly bytes: number;
  readonly misReplicated: number;
  readonly underReplicated: number;
  /** Blocks that cannot be read. They count nowhere else, but in `belowMinIsr`. */
  readonly missing: number;
  /** Kafka's partitions that refuse writes with acks=all now. */
  readonly belowMinIsr?: number;
  /** Those whose minimum is not known. With any, a count of writes is a floor, and absent if 0. */
  readonly unknownMinimum?: number;
  /** Blocks that are healthy only if something unknown turns out well. `doubts` says what. */
  readonly unverified: number;
  /** A few blocks of each count. */
  readonly examples: Readonly<Record<Fault, readonly BlockName[]>>;
  /** Each count by topic, or by the first two levels of the directory. None is 0. */
  readonly byDirectory: Readonly<Record<Fault, Readonly<Record<string, number>>>>;
  /** Why blocks are unverified, and what the listings do not show. With any, `ok` is false. */
  readonly doubts: readonly Problem[];
  /** The disks that have no room left, where a live cluster tells. With any, it is at risk. */
  readonly fullDisks?: number;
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
  /** Kafka's partitions that would start to refuse writes, by rack. */
  readonly unwritableIfRackFails?: Readonly<Record<string, number>>;
  /** With `fail`: the blocks that this failure would take. */
  readonly lost?: number;
  readonly failure?: FailureReport;
  /** With a table that moves hosts. */
  readonly reracking?: Reracking;
  readonly restart: BlockedHosts;
  /** Hosts that may stand in any rack. They count in no entry of `domains`. */
  readonly unknownRackHosts: readonly string[];
  /** Hosts that the table or the broker list lacks. */
  readonly unmappedHosts: readonly string[];
  /** Hosts whose location is a placeholder, such as `/default-rack`. */
  readonly defaultRackHosts: readonly string[];
  readonly warnings: readonly Problem[];
  readonly domains: readonly DomainReport[];
  readonly hosts: readonly HostReport[];
  readonly listings: readonly ListingSummary[];
}
