import { STORAGE_TYPES as KNOWN_STORAGE_TYPES } from "@topo/core";
import { phrase } from "../bytes/bytes";

/** The replica counts towards the number of copies that the file asks for. */
export const COPY = 1;
/** The placement policy sees the replica. */
export const PLACED = 2;
/** A client can read the replica. */
export const READABLE = 4;
/** Nothing suggests that the replica is about to go. */
export const DEPENDABLE = 8;
/** The host keeps the replica, but out of sync on purpose. */
export const STANDBY = 16;
export const HEALTHY = COPY | PLACED | READABLE | DEPENDABLE;

/** What `Block.storage` stands for. */
export const STORAGE_TYPES = [undefined, ...KNOWN_STORAGE_TYPES] as const;

/** HDFS allows 512 by default, and lists excess replicas on top of those. */
export const MAX_REPLICAS = 4096;

/**
 * The unit of replication: a block, an erasure-coded group, a partition. A reader fills one instance
 * over and over, so that a listing of any length allocates nothing for each block.
 */
export class Block {
  /** The replicas listed: the used length of `hostIds` and the arrays below it. */
  count = 0;
  readonly hostIds = new Int32Array(MAX_REPLICAS);
  /** For a striped group, the part that each replica holds. */
  readonly parts = new Uint8Array(MAX_REPLICAS);
  readonly states = new Uint8Array(MAX_REPLICAS);
  /** Indexes into `STORAGE_TYPES`, or 0 where the source does not say. */
  readonly storage = new Uint8Array(MAX_REPLICAS);
  bytes = 0;
  striped = false;
  /** The replicas or distinct parts that the block should have. */
  target = 0;
  /** The replicas or distinct parts that reading it takes. */
  needed = 1;
  /** If it outlasts any rack, this many will do, whatever the policy asks for. */
  enoughDomains = MAX_REPLICAS;
  /** The replicas in sync that a write takes: 0 if it takes no set number, undefined if not known. */
  writeQuorum: number | undefined = 0;
  /** How many of the listed replicas are not live, where the listing does not say which. */
  unverified = 0;
  /** The copies that the system found, where it calls the block under-replicated. */
  copiesFound = MAX_REPLICAS;
  /** The system itself says that the block breaks its placement policy. */
  flagged = false;
  corrupt = false;
  /** Still being written, so it can be lost but is not yet judged. */
  open = false;
  /** Stands for its file, if that is open for writing. This block may be complete all the same. */
  openFile: object | undefined;
  /** The host that leads the block, or -1. */
  leader = -1;
  /** The system has placement constraints of its own for it, so no plan moves it. */
  pinned = false;

  constructor(readonly name: () => string) {}

  /** The replicas in a state; in a striped group, a part that is held twice counts once. */
  countIn(state: number): number {
    return this.countOn(state);
  }

  /** Like `countIn`, over the hosts that pass a test. */
  countOn(state: number, isCounted?: (host: number) => boolean): number {
    let found = 0;
    let seen = 0;
    for (let index = 0; index < this.count; index++) {
      const bit = this.striped ? 1 << this.parts[index]! : 0;
      if ((this.states[index]! & state) === 0 || seen & bit) continue;
      if (isCounted && !isCounted(this.hostIds[index]!)) continue;
      seen |= bit;
      found++;
    }
    return found;
  }

  copies(): number {
    return Math.min(this.countIn(COPY), this.copiesFound);
  }

  /** The host of each replica. */
  holders<Holder>(hosts: readonly Holder[]): Holder[] {
    return Array.from(this.hostIds.subarray(0, this.count), (id) => hosts[id]!);
  }

  /** The bytes of one replica or part. */
  replicaBytes(): number {
    return this.striped ? Math.ceil(this.bytes / this.needed) : this.bytes;
  }

  /** Too few replicas or parts can be read. */
  isMissing(): boolean {
    return this.countIn(READABLE) < this.needed;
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

/** A name that is its own directory, such as a topic's. */
export function groupName(name: string): FileName {
  const { view, length } = phrase(name);
  return { view, start: 0, directoryEnd: length, end: length };
}

/** Takes what a reader finds: each file, then its blocks. */
export interface BlockSink {
  /** It passes over the blocks of the last file. */
  readonly isLeftOut?: boolean;
  /** A file comes again before a block of it that was held back. */
  file(name: FileName, comesAgain?: boolean): void;
  block(block: Block): void;
}
