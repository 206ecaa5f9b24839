import { type Phrase, phrase, textIn } from "../../../bytes/bytes";
import {
  COLON,
  type Cursor,
  MAX_PHRASE,
  MINUS,
  NEWLINE,
  OPEN_BRACKET,
} from "../../../bytes/cursor";
import { MAX_REPLICAS } from "../../../model/block";
import { HdfsBlock } from "./block";
import type { FileLine } from "./file-line";
import type { BlockId } from "./repeats";
import type { ReplicaList } from "./replicas";

const BLOCK_ID = phrase(":blk_");
const LENGTH = phrase(" len=");
const MISSING = phrase("MISSING!");
const LIVE = phrase("Live_repl=");
const LIVE_IN_HADOOP_2 = phrase("repl=");
const EXPECTED = phrase("Expected_repl=");
const UNDER_REPLICATED = phrase("Under replicated ");
const TARGET = phrase(". Target Replicas is ");
const VIOLATION = phrase("Replica placement policy is violated for ");
const CAPITAL_M = 0x4d;
const UNDERSCORE = 0x5f;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

// What fsck said of a block: two flags, and above them one more than the copies it found.
const FLAGGED = 1;
const CORRUPT = 2;
const COPIES_UNIT = 4;

/** Reads the lines of one file: first fsck's warnings about its blocks, then the blocks. */
export class BlockLines {
  readonly block = new HdfsBlock(() => textIn(this.#cursor.view, this.#nameStart, this.#nameEnd));
  // What the last block line said beyond `block`.
  isCalledMissing = false;
  isCalledCorrupt = false;
  /** Hadoop 3 lists the block that is being written apart, and may not count it. */
  isUnderConstruction = false;
  /** Up to Hadoop 2.7, the state of a block that is being written. */
  braces = "";
  /** After Hadoop 2.7, a replica on a decommissioning host keeps a block from being missing. */
  countsLeavingHosts = false;
  /** The block pool's name and `:blk_`, which nearly every line repeats. */
  #pool: Phrase = phrase("BP-:blk_");
  readonly #cursor: Cursor;
  readonly #replicas: ReplicaList;
  readonly #warnings = new Map<number, number>();
  /** Hadoop 2 tells a file's replication only in a warning. */
  #warnedTarget = 0;
  #id = 0;
  #nameStart = 0;
  #nameEnd = 0;

  constructor(cursor: Cursor, replicas: ReplicaList) {
    this.#cursor = cursor;
    this.#replicas = replicas;
  }

  get blockPool(): string {
    return textIn(this.#pool.view, 0, this.#pool.length - BLOCK_ID.length);
  }

  /** The digits of the last block's id. */
  get id(): BlockId {
    return {
      bytes: this.#cursor.bytes,
      start: this.#nameStart + "blk_".length,
      end: this.#nameEnd,
    };
  }

  /** False when a warning named a block that the file did not list. */
  endFile(): boolean {
    this.#warnedTarget = 0;
    return this.#warnings.size === 0;
  }

  /** False when the text at the cursor is no warning. */
  readWarning(): boolean {
    const cursor = this.#cursor;
    if (cursor.take(VIOLATION)) return this.#readName() && this.#warn(FLAGGED);
    if (!cursor.take(UNDER_REPLICATED) || !this.#readName() || !cursor.take(TARGET)) return false;
    const target = cursor.number();
    if (target < 1 || target > MAX_REPLICAS) return false;
    // The rest of the line counts live, decommissioned and decommissioning replicas.
    let found = 0;
    while (cursor.peek() !== NEWLINE) {
      const count = cursor.number();
      if (count < 0) cursor.at++;
      else found += count;
    }
    this.#warnedTarget = target;
    return this.#warn((Math.min(found, target - 1) + 1) * COPIES_UNIT);
  }

  /** Takes a cursor in `PATH: CORRUPT blockpool POOL block blk_ID`, after the path. */
  readCorruption(): boolean {
    const cursor = this.#cursor;
    if (!cursor.seek(UNDERSCORE)) return false;
    cursor.at++;
    this.#id = cursor.lowBits();
    return this.#warn(CORRUPT);
  }

  /** Fills `block` from a cursor after `12. `. */
  readBlock(file: FileLine): "read" | "no-list" | "malformed" {
    const cursor = this.#cursor;
    const { block } = this;
    const needsId = file.coding !== undefined || this.#warnings.size > 0;
    if (!this.#readName(needsId) || !cursor.take(LENGTH)) return "malformed";
    block.bytes = cursor.number();
    if (!Number.isSafeInteger(block.bytes) || block.bytes < 0) return "malformed";
    cursor.skipBlanks();
    const isMissing = cursor.peek() === CAPITAL_M && cursor.take(MISSING);
    if (isMissing) cursor.skipBlanks();
    const live = this.#readLiveCount();
    if (live < 0 && !isMissing) return "malformed";
    block.count = 0;
    block.unverified = 0;
    block.open = this.isUnderConstruction || this.braces !== "";
    block.striped = file.coding !== undefined;
    cursor.skipBlanks();
    if (cursor.takeByte(OPEN_BRACKET)) {
      if (!this.#replicas.read(block, this.#id, live)) return "malformed";
      cursor.skipBlanks();
    } else if (!isMissing && cursor.peek() === NEWLINE) return "no-list";
    this.#describe(file, live);
    this.isCalledMissing = isMissing;
    this.isCalledCorrupt = block.corrupt;
    if (isMissing || block.corrupt) block.count = 0;
    // Hadoop 2.7 calls a block with no replica corrupt as well.
    if (isMissing) block.corrupt = false;
    return cursor.peek() === NEWLINE ? "read" : "malformed";
  }

  #readLiveCount(): number {
    const cursor = this.#cursor;
    this.isUnderConstruction = false;
    if (cursor.take(LIVE)) this.countsLeavingHosts = true;
    else if (cursor.take(EXPECTED)) this.isUnderConstruction = true;
    else if (!cursor.take(LIVE_IN_HADOOP_2)) return -1;
    return cursor.number();
  }

  #describe({ coding, replication, open }: FileLine, live: number): void {
    const { block } = this;
    const warnings = this.#warnings.size === 0 ? 0 : this.#takeWarnings();
    block.openFile = open;
    block.flagged = (warnings & FLAGGED) !== 0;
    block.corrupt = (warnings & CORRUPT) !== 0;
    block.copiesFound = warnings < COPIES_UNIT ? MAX_REPLICAS : (warnings >> 2) - 1;
    if (coding) {
      // A group shorter than one stripe has fewer data parts, but all its parity.
      const cells = block.open ? coding.data : Math.ceil(block.bytes / coding.cellBytes);
      block.needed = Math.max(1, Math.min(coding.data, cells));
      block.target = block.needed + coding.parity;
      block.firstParityPart = coding.data;
      // Most small files are written to fewer racks than fsck wants, and -replicate leaves them.
      block.enoughDomains = block.needed < coding.data ? 2 : MAX_REPLICAS;
    } else {
      block.needed = 1;
      block.enoughDomains = MAX_REPLICAS;
      const guess = live < 0 ? 0 : Math.max(live, block.flagged || block.count > 1 ? 2 : 1);
      block.target = Math.min(replication || this.#warnedTarget || guess, MAX_REPLICAS);
    }
  }

  #warn(warning: number): true {
    this.#warnings.set(this.#id, (this.#warnings.get(this.#id) ?? 0) | warning);
    return true;
  }

  #takeWarnings(): number {
    const warnings = this.#warnings.get(this.#id) ?? 0;
    this.#warnings.delete(this.#id);
    return warnings;
  }

  /** `POOL:blk_ID_STAMP`; up to Hadoop 2.7, an open block has its state in braces after that. */
  #readName(needsId = true): boolean {
    const cursor = this.#cursor;
    if (!cursor.take(this.#pool) && !this.#readNewPool()) return false;
    this.#nameStart = cursor.at - "blk_".length;
    if (needsId) this.#id = cursor.lowBits();
    else {
      cursor.takeByte(MINUS);
      cursor.skipDigits();
    }
    this.#nameEnd = cursor.at;
    if (!cursor.takeByte(UNDERSCORE)) return false;
    cursor.skipDigits();
    this.braces = "";
    if (cursor.peek() !== OPEN_BRACE) return true;
    const start = cursor.at;
    if (!cursor.seek(CLOSE_BRACE)) return false;
    this.braces = textIn(cursor.view, start, ++cursor.at);
    return true;
  }

  // The name holds the NameNode's address, which has colons of its own in IPv6.
  #readNewPool(): boolean {
    const cursor = this.#cursor;
    const start = cursor.at;
    while (cursor.seek(COLON)) {
      if (cursor.take(BLOCK_ID)) {
        const pool = phrase(textIn(cursor.view, start, cursor.at));
        if (pool.length >= MAX_PHRASE) return false;
        this.#pool = pool;
        return true;
      }
      cursor.at++;
    }
    return false;
  }
}
