import { TopoError } from "@topo/core";
import { remembered } from "topo-internal";
import { hasPhrase, phrase } from "../../../bytes/bytes";
import { MINUS } from "../../../bytes/cursor";
import type { Block, FileName } from "../../../model/block";

/** A NameNode numbers its blocks in turn, so ids that differ in their last three digits share a page. */
const PAGE = { digits: 3, ids: 1000 };
const MOST_PAGES = 3_000_000;
const LONGEST_ID = 19;
const ZERO = 0x30;

// How much a sight of a block has told. Above these comes its replication.
const LEFT_OUT = 1;
const ALL = 255;

/**
 * fsck lists a block once for each snapshot that has it, and once more if its file still exists.
 * This remembers the blocks of one pool that have been passed on, in a byte for each.
 */
export class SeenBlocks {
  /** For ids from 0 up, and for those below. */
  readonly #pages = [new Map<number, Uint8Array>(), new Map<number, Uint8Array>()];

  /**
   * Takes the block's id as text. A block is news a second time only if a false yes could come of
   * dropping it: its first path was left out, or its file is now open or asks for more replicas.
   */
  isNews(id: BlockId, block: Block, path: "live" | "snapshot" | "left-out"): boolean {
    const { bytes, end } = id;
    const sign = bytes[id.start] === MINUS ? 1 : 0;
    const start = id.start + sign;
    const split = Math.max(start, end - PAGE.digits);
    // Starting below 0 keeps sixteen digits within what a double holds exactly.
    let high = end - start === LONGEST_ID ? -1 : 0;
    let low = 0;
    for (let at = start; at < split; at++) high = high * 10 + (bytes[at]! - ZERO);
    for (let at = split; at < end; at++) low = low * 10 + (bytes[at]! - ZERO);
    const pages = this.#pages[sign]!;
    const page = pages.get(high) ?? remembered(pages, high, () => newPage(pages.size));
    const tells = block.open ? ALL : Math.min(ALL, LEFT_OUT + 1 + block.target);
    const weight = path === "left-out" ? LEFT_OUT : tells;
    if (weight <= page[low]! || (path === "snapshot" && page[low]! > LEFT_OUT)) return false;
    page[low] = weight;
    return true;
  }
}

const SNAPSHOT = phrase("/.snapshot/");

/** HDFS allows no other directory of that name. */
export function hasSnapshotIn({ view, start, end }: FileName): boolean {
  for (let at = start; at + SNAPSHOT.length <= end; at++) {
    if (hasPhrase(view, at, SNAPSHOT)) return true;
  }
  return false;
}

export const isSnapshotPath = (path = "") => `${path}/`.includes("/.snapshot/");

export interface BlockId {
  readonly bytes: Uint8Array;
  readonly start: number;
  readonly end: number;
}

function newPage(pages: number): Uint8Array {
  if (pages < MOST_PAGES) return new Uint8Array(PAGE.ids);
  const message =
    "There are too many blocks to count each once across snapshots. Audit a few directories at a time.";
  throw new TopoError("too-large", message);
}
