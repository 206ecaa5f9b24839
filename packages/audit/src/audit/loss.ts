import type { Block, FileName } from "../listing/block";
import { bytesIn, sameBytes, textIn, viewOf } from "../listing/bytes";
import { SLASH } from "../listing/cursor";
import type { BlockName, DirectoryLoss, Loss } from "../report";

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
  /** The current file's path. */
  #path = viewOf(new Uint8Array(256));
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

  nameOf(block: Block): BlockName {
    return { file: textIn(this.#path, 0, this.#pathLength), block: block.name() };
  }

  /** The first `kept` bytes are in place already. */
  #keepPath(view: DataView, start: number, length: number, kept: number): void {
    if (length > this.#path.byteLength) {
      const longer = new Uint8Array(length * 2);
      longer.set(bytesIn(this.#path, 0, kept));
      this.#path = viewOf(longer);
    }
    const path = this.#path;
    let at = kept;
    for (; at + 4 <= length; at += 4) path.setInt32(at, view.getInt32(start + at, true), true);
    for (; at < length; at++) path.setUint8(at, view.getUint8(start + at));
    this.#pathLength = length;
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

type Size = Pick<Loss, "blocks" | "bytes">;

const largerFirst = (a: Size, b: Size) => b.blocks - a.blocks || b.bytes - a.bytes;

/** Adds up the blocks that one event would take. */
export class LossTally {
  #blocks = 0;
  #bytes = 0;
  #files = 0;
  #singleReplica = 0;
  #lastFile = 0;
  #open: OpenTally | undefined;
  readonly #worst: DirectoryLoss[] = [];

  add(block: Block, { file, directory }: ListingPosition): void {
    let open = this.#open;
    if (open === undefined || open.directory !== directory) {
      open = { owner: this, directory, outer: open, blocks: 0, bytes: 0, files: 0 };
      directory.tallies.push(open);
      this.#open = open;
    }
    open.blocks++;
    open.bytes += block.bytes;
    if (this.#lastFile !== file) open.files++;
    this.#lastFile = file;
    if (block.asksForOneReplica()) this.#singleReplica++;
  }

  /** The path is made only for a directory that is among the worst so far. */
  close(tally: OpenTally, path: () => string): void {
    const { blocks, bytes, files, outer } = tally;
    this.#open = outer;
    this.#blocks += blocks;
    this.#bytes += bytes;
    this.#files += files;
    const worst = this.#worst;
    if (worst.length === WORST_DIRECTORIES) {
      if (largerFirst(tally, worst.at(-1)!) >= 0) return;
      worst.pop();
    }
    worst.push({ path: path(), blocks, bytes, files });
    worst.sort(largerFirst);
  }

  /** Complete once the position has finished. */
  total(): Loss {
    return {
      blocks: this.#blocks,
      bytes: this.#bytes,
      files: this.#files,
      singleReplicaBlocks: this.#singleReplica,
      worstDirectories: this.#worst,
    };
  }
}
