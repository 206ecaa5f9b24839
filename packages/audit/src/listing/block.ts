import { STORAGE_TYPES as KNOWN_STORAGE_TYPES } from "@topo/core";

/** The replica counts towards the number of copies that the file asks for. */
export const COPY = 1;
/** The placement policy sees the replica. */
export const PLACED = 2;
/** A client can read the replica. */
export const READABLE = 4;
/** Nothing suggests that the replica is about to go. */
export const DEPENDABLE = 8;
export const HEALTHY = COPY | PLACED | READABLE | DEPENDABLE;

// What Kafka's listing says of a replica, as bits of `Block.roles`.
/** Listed under `Isr:`. A partition with no leader may still list its last replica there. */
export const IN_SYNC = 1;
/** Confluent Server keeps an observer out of the in-sync replicas on purpose. */
export const OBSERVER = 2;
export const ADDING = 4;
export const REMOVING = 8;
export const OFFLINE = 16;
/** Listed under `Elr:`: out of sync, but known to hold every committed record. */
export const ELIGIBLE = 32;

/** What `Block.storage` stands for. */
export const STORAGE_TYPES = [undefined, ...KNOWN_STORAGE_TYPES] as const;

/** HDFS allows 512 by default, and lists excess replicas on top of those. */
export const MAX_REPLICAS = 4096;

/**
 * An HDFS block, an erasure-coded group or a Kafka partition. A reader fills one instance over and
 * over, so that a listing of any length allocates nothing for each block.
 */
export class Block {
  /** The replicas listed: the used length of `hosts` and the arrays below it. */
  count = 0;
  readonly hosts = new Int32Array(MAX_REPLICAS);
  /** For a striped group, the part that each replica holds. */
  readonly parts = new Uint8Array(MAX_REPLICAS);
  readonly states = new Uint8Array(MAX_REPLICAS);
  /** Indexes into `STORAGE_TYPES`. Only `-locations` without `-racks` shows them; otherwise 0. */
  readonly storage = new Uint8Array(MAX_REPLICAS);
  readonly roles = new Uint8Array(MAX_REPLICAS);
  bytes = 0;
  striped = false;
  /** The replicas or distinct parts that the block should have. */
  target = 0;
  /** The replicas or distinct parts that reading it takes. */
  needed = 1;
  firstParityPart = 0;
  /** The replicas that writing to it takes: Kafka's `min.insync.replicas`, or 0 if not stated. */
  writeQuorum = 0;
  /** How many of the listed replicas are not live, where the listing does not say which. */
  unverified = 0;
  /** The copies that fsck found, where it calls the block under-replicated. */
  copiesFound = MAX_REPLICAS;
  /** fsck says that the block breaks the NameNode's placement policy. */
  flagged = false;
  corrupt = false;
  /** Still being written, so it can be lost but is not yet judged. */
  open = false;
  /** Its file is open for writing, though this block may be complete. */
  fileOpen = false;
  partition = 0;
  /** The host that leads the partition, or -1. */
  leader = -1;
  reassigning = false;
  /** The topic has Confluent's placement constraints. */
  constrained = false;

  constructor(readonly name: () => string) {}

  /** The replicas in a state; in a striped group, a part that is held twice counts once. */
  countIn(state: number): number {
    const { count, states, parts, striped } = this;
    let found = 0;
    let seen = 0;
    for (let index = 0; index < count; index++) {
      if ((states[index]! & state) === 0) continue;
      if (striped) {
        const bit = 1 << parts[index]!;
        if (seen & bit) continue;
        seen |= bit;
      }
      found++;
    }
    return found;
  }

  /** Like `countIn`, over the hosts that pass a test. */
  countOn(state: number, isCounted: (host: number) => boolean): number {
    let found = 0;
    let seen = 0;
    for (let index = 0; index < this.count; index++) {
      const bit = this.striped ? 1 << this.parts[index]! : 0;
      if ((this.states[index]! & state) === 0 || seen & bit) continue;
      if (!isCounted(this.hosts[index]!)) continue;
      seen |= bit;
      found++;
    }
    return found;
  }

  copies(): number {
    return Math.min(this.countIn(COPY), this.copiesFound);
  }

  /** The bytes of one replica or part. */
  replicaBytes(): number {
    return this.striped ? Math.ceil(this.bytes / this.needed) : this.bytes;
  }

  asksForOneReplica(): boolean {
    return this.target === 1;
  }
}

/** A file's path or a topic's name, as UTF-8 that is only valid during the call that passes it. */
export interface FileName {
  readonly view: DataView;
  readonly start: number;
  /** The end of the directory's path, without its last slash. A topic is its own directory. */
  readonly directoryEnd: number;
  readonly end: number;
}

export type ListedSystem = "hdfs" | "kafka";

/** Takes what a reader finds: each file, then its blocks. */
export interface BlockSink {
  /** Called before the first host or block of each listing. */
  begin?(system: ListingSummary["system"]): void;
  file(name: FileName): void;
  block(block: Block): void;
}

/**
 * - `stale`: the NameNode has not heard from it lately.
 * - `leaving`: decommissioning or entering maintenance.
 * - `out-of-service`: the table calls it failed, offline or the like.
 * - `unlisted`: in the table, but no DataNode or broker as far as the input shows.
 */
export type HostState =
  | "live"
  | "stale"
  | "leaving"
  | "decommissioned"
  | "maintenance"
  | "out-of-service"
  | "dead"
  | "unlisted";

/** Gives the hosts of a listing small, dense ids. */
export interface HostDirectory {
  dataNode(address: string, listedLocation: string | undefined): number;
  broker(id: number): number;
  noteState(host: number, state: HostState): void;
  noteUpgradeDomain?(host: number, name: string): void;
  /** Called before the hosts of a name service in a Router's listing. */
  noteNameService?(name: string): void;
  /** A report vouches for the host. */
  isReportedLive?(host: number): boolean;
  /** The most that a replica on this host can be, as bits of `HEALTHY`. */
  readonly replicaStates: Uint8Array;
}

/** Something that a listing hides, and that could change an answer. */
export interface ListingDoubt {
  readonly code:
    | "unlisted-open-files"
    | "unlisted-open-blocks"
    | "hidden-replicas"
    | "silent-name-service"
    | "single-name-service"
    | "failed-run"
    | "unknown-line";
  /** Names what is hidden, and what would settle it. */
  readonly message: string;
  /** The first line that raised the doubt. */
  readonly line?: number;
}

/** What one run of fsck or kafka-topics covered, and what it said of itself. */
export interface ListingSummary {
  readonly system: ListedSystem | "records";
  readonly file?: string;
  readonly files: number;
  readonly blocks: number;
  readonly doubts: readonly ListingDoubt[];
  /** When fsck started, in ISO 8601. Absent where the zone's name has two meanings, as CST has. */
  readonly time?: string;
  readonly timeAsPrinted?: string;
  /** The path that fsck was given. */
  readonly path?: string;
  readonly blockPool?: string;
  /** In a Router's listing, which has one summary for each name service. */
  readonly nameService?: string;
  /** 2 stands for any release whose file lines give no replication. */
  readonly hadoop?: 2 | 3;
  /** The release has `fsck -replicate`. */
  readonly canReplicate?: boolean;
  /** fsck's own counts. */
  readonly liveHosts?: number;
  readonly racks?: number;
  readonly misReplicated?: number;
  /** Open files that fsck left out, for want of `-openforwrite`. */
  readonly unlistedFiles?: number;
  /** With `-storagepolicies`, the blocks that are not on the storage types their policy asks for. */
  readonly wrongStorage?: number;
  /** Nothing in Kafka's listing shows whether these are all of the cluster's topics. */
  readonly topics?: readonly string[];
  readonly topicIds?: readonly string[];
  /** The topics whose `min.insync.replicas` the listing does not state. */
  readonly topicsWithoutMinIsr?: readonly string[];
}
