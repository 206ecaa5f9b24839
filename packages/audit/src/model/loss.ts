import { bytesIn, sameBytes, textIn, viewOf } from "../bytes/bytes";
import { SLASH } from "../bytes/cursor";
import type { Block, FileName } from "./block";
import type { BlockName } from "./problem";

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

const WORST_DIRECTORIES = 5;

/** One loss in one directory that is still being listed. */
interface OpenTally {
  readonly owner: LossTally;
  readonly directory: OpenDirectory;
  /** The owner's tally in the nearest directory above. */
  readonly outer: OpenTally | undefined;
  blocks: number;
  bytes: number;
  files: number;
}

interface OpenDirectory {
  /** Its path is this many bytes of the current one. */
  readonly length: number;
  readonly tallies: OpenTally[];
}

/**
 * Where the listing has got to. fsck walks the tree depth first, so a directory that it leaves is
 * done: only the directories above the current file are held, however many there are in all.
 */
export class ListingPosition {
  /** Rises with each file. */
  file = 0;
  directory: OpenDirectory = { length: 0, tallies: [] };
  readonly #above: OpenDirectory[] = [];
  /** The size of `#path`, which a DataView is slow to tell. */
  #room = 256;
  /** The current file's path. */
  #path = viewOf(new Uint8Array(this.#room));
  #pathLength = 0;

  enter({ view, start, directoryEnd, end }: FileName): void {
    this.file++;
    const length = directoryEnd - start;
    for (let held = this.directory.length; held > 0; held = this.directory.length) {
      const fits = held === length || (held < length && view.getUint8(start + held) === SLASH);
      if (fits && sameBytes(view, start, this.#path, 0, held)) break;
      this.#leave();
    }
    this.#keepPath(view, start, end - start, this.directory.length);
    if (this.directory.length === length) return;
    this.#above.push(this.directory);
    this.directory = { length, tallies: [] };
  }

  path(): string {
    return textIn(this.#path, 0, this.#pathLength);
  }

  nameOf(block: Block): BlockName {
    return { file: this.path(), block: block.name() };
  }

  /** The first `kept` bytes are in place already. */
  #keepPath(view: DataView, start: number, length: number, kept: number): void {
    if (length > this.#room) {
      this.#room = length * 2;
      const longer = new Uint8Array(this.#room);
      longer.set(bytesIn(this.#path, 0, kept));
      this.#path = viewOf(longer);
    }
    const path = this.#path;
    this.#pathLength = length;
    if (length < 4) {
      bytesIn(path, 0, length).set(bytesIn(view, start, start + length));
      return;
    }
    // The last word overlaps the one before it.
    const last = length - 4;
    for (let at = kept; at < last; at += 4)
      path.setInt32(at, view.getInt32(start + at, true), true);
    path.setInt32(last, view.getInt32(start + last, true), true);
  }

  finish(): void {
    while (this.#above.length > 0) this.#leave();
    this.#leave();
  }

  #leave(): void {
    const { length, tallies } = this.directory;
    const path = () => textIn(this.#path, 0, length) || "/";
    for (const tally of tallies) tally.owner.close(tally, path);
    this.directory = this.#above.pop() ?? { length: 0, tallies: [] };
  }
}

/** Tells the first block of each file, among some of the blocks of a listing. */
export class FirstBlocks {
  #lastFile = 0;
  /** These may come again, for an open block that was held back. */
  readonly #openFiles = new WeakSet();

  isFirst({ openFile }: Block, { file }: ListingPosition): boolean {
    const isFirst = openFile ? !this.#openFiles.has(openFile) : this.#lastFile !== file;
    this.#lastFile = file;
    if (openFile) this.#openFiles.add(openFile);
    return isFirst;
  }
}

type Size = Pick<Loss, "blocks" | "bytes">;

const largerFirst = (a: Size, b: Size) => b.blocks - a.blocks || b.bytes - a.bytes;

/** Adds up the blocks that one event would take. */
export class LossTally {
  /** Complete once the position has finished. */
  readonly total = {
    blocks: 0,
    bytes: 0,
    files: 0,
    singleReplicaBlocks: 0,
    worstDirectories: [] as DirectoryLoss[],
  };
  readonly #firstBlocks = new FirstBlocks();
  #open: OpenTally | undefined;

  add(block: Block, position: ListingPosition): void {
    const { directory } = position;
    let open = this.#open;
    if (open === undefined || open.directory !== directory) {
      open = { owner: this, directory, outer: open, blocks: 0, bytes: 0, files: 0 };
      directory.tallies.push(open);
      this.#open = open;
    }
    open.blocks++;
    open.bytes += block.bytes;
    if (this.#firstBlocks.isFirst(block, position)) open.files++;
    if (block.asksForOneReplica()) this.total.singleReplicaBlocks++;
  }

  /** The path is made only for a directory that is among the worst so far. */
  close(tally: OpenTally, path: () => string): void {
    const { blocks, bytes, files, outer } = tally;
    this.#open = outer;
    this.total.blocks += blocks;
    this.total.bytes += bytes;
    this.total.files += files;
    const worst = this.total.worstDirectories;
    const least = worst[WORST_DIRECTORIES - 1];
    if (least && largerFirst(tally, least) >= 0) return;
    const entry = { path: path(), blocks, bytes, files };
    // A directory comes again in another name service, and for its blocks that are being written.
    const again = worst.findIndex((other) => other.path === entry.path);
    for (const other of again < 0 ? [] : worst.splice(again, 1)) {
      for (const count of ["blocks", "bytes", "files"] as const) entry[count] += other[count];
    }
    worst.push(entry);
    worst.sort(largerFirst).splice(WORST_DIRECTORIES);
  }
}
