import { phrase, textIn } from "../../../bytes/bytes";
import { COLON, COMMA, type Cursor, isDigit, SLASH, SPACE } from "../../../bytes/cursor";
import type { FileName } from "../../../model/block";

const REPLICATED = phrase(" bytes, replicated");
const REPLICATION = phrase(": replication=");
const ERASURE_CODED = phrase(" bytes, erasure-coded");
const POLICY = phrase(": policy=");
const BYTES = phrase(" bytes, ");
const BLOCKS = phrase(" block(s)");
const OPEN = phrase(", OPENFORWRITE");

export function fileNameOf(path: string): FileName {
  const { view, length } = phrase(path);
  const directoryEnd = phrase(path.slice(0, path.lastIndexOf("/"))).length;
  return { view, start: 0, directoryEnd, end: length };
}

/** A part's index is the low four bits of its block id. */
export const MAX_PARTS = 16;

export interface ErasureCoding {
  readonly data: number;
  readonly parity: number;
  readonly cellBytes: number;
}

/** Every policy's name, a user's own too, ends like `RS-6-3-1024k`. */
function parseCoding(name: string): ErasureCoding | undefined {
  const [data = 0, parity = 0, cell = 0] =
    /-(\d+)-(\d+)-(\d+)k$/.exec(name)?.slice(1).map(Number) ?? [];
  const isValid = data > 0 && parity > 0 && cell > 0 && data + parity <= MAX_PARTS;
  return isValid ? { data, parity, cellBytes: cell * 1024 } : undefined;
}

/**
 * The line that opens a file, in one of three forms:
 *
 *     PATH 900 bytes, 1 block(s):
 *     PATH 900 bytes, replicated: replication=3, 1 block(s):
 *     PATH 900 bytes, erasure-coded: policy=RS-6-3-1024k, 1 block(s), OPENFORWRITE:
 *
 * A path may hold any of this text but the colon, which HDFS refuses in names. So the line is read
 * outwards from its first colon.
 */
export class FileLine implements FileName {
  readonly view: DataView;
  start = 0;
  directoryEnd = 0;
  end = 0;
  blocks = 0;
  /** New for each file that is open for writing, as two name services may hold one path. */
  open: object | undefined;
  /** 0 where the line does not say. */
  replication = 0;
  coding: ErasureCoding | undefined;
  readonly #cursor: Cursor;
  #lastPolicy = { name: phrase(""), coding: undefined as ErasureCoding | undefined };

  constructor(cursor: Cursor) {
    this.#cursor = cursor;
    this.view = cursor.view;
  }

  /** Takes a cursor at the line's first colon, and leaves it after the last. */
  read(lineStart: number): boolean {
    const cursor = this.#cursor;
    const colon = cursor.at;
    this.start = lineStart;
    this.replication = 0;
    this.coding = undefined;
    if (cursor.isAfter(REPLICATED)) {
      if (!cursor.take(REPLICATION)) return false;
      this.replication = cursor.number();
      return (
        this.replication > 0 && this.#readBlocks() && this.#readPath(colon - REPLICATED.length)
      );
    }
    if (!cursor.isAfter(ERASURE_CODED)) return this.#readHadoop2();
    return this.#readCoding() && this.#readBlocks() && this.#readPath(colon - ERASURE_CODED.length);
  }

  #readCoding(): boolean {
    const cursor = this.#cursor;
    if (!cursor.take(POLICY)) return false;
    const start = cursor.at;
    if (!cursor.take(this.#lastPolicy.name) || cursor.peek() !== COMMA) {
      cursor.at = start;
      if (!cursor.seek(COMMA) || cursor.at - start > 100) return false;
      const name = textIn(this.view, start, cursor.at);
      this.#lastPolicy = { name: phrase(name), coding: parseCoding(name) };
    }
    this.coding = this.#lastPolicy.coding;
    return this.coding !== undefined;
  }

  #readBlocks(): boolean {
    const cursor = this.#cursor;
    if (!cursor.takeByte(COMMA) || !cursor.takeByte(SPACE)) return false;
    this.blocks = cursor.number();
    if (this.blocks < 0 || !cursor.take(BLOCKS)) return false;
    this.open = cursor.peek() === COMMA && cursor.take(OPEN) ? {} : undefined;
    return cursor.takeByte(COLON);
  }

  #readHadoop2(): boolean {
    const cursor = this.#cursor;
    if (cursor.isAfter(OPEN)) cursor.at -= OPEN.length;
    if (!cursor.isAfter(BLOCKS)) return false;
    cursor.at = this.#startOfNumber(cursor.at - BLOCKS.length);
    if (!cursor.isAfter(BYTES)) return false;
    const sizeEnd = cursor.at - BYTES.length;
    cursor.at -= ", ".length;
    return this.#readBlocks() && this.#readPath(sizeEnd);
  }

  #readPath(sizeEnd: number): boolean {
    const { bytes } = this.#cursor;
    this.end = this.#startOfNumber(sizeEnd) - 1;
    if (this.end < this.start || this.end === sizeEnd - 1 || bytes[this.end] !== SPACE)
      return false;
    this.directoryEnd = this.#cursor.findLast(SLASH, this.start, this.end);
    return true;
  }

  #startOfNumber(end: number): number {
    const { bytes } = this.#cursor;
    let at = end;
    while (at > this.start && isDigit(bytes[at - 1]!)) at--;
    return at;
  }
}
