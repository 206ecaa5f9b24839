import { bytesIn, sameBytes, viewOf } from "./bytes";
import { CLOSE_BRACKET, COMMA, EACH_BYTE, firstByte, MAX_PHRASE, zeroBytes } from "./cursor";

const GOLDEN_RATIO = 0x9e3779b1 | 0;
const COMMAS = COMMA * EACH_BYTE;
const BRACKETS = CLOSE_BRACKET * EACH_BYTE;
// Setting this bit turns an opening parenthesis into a comma, so one test finds both.
const PAREN_BITS = 0x04 * EACH_BYTE;
// In the pool, a token follows two 32-bit numbers: its length and its value.
const HEADER = 8;

function hashOn(hash: number, word: number): number {
  return Math.imul(((hash << 13) | (hash >>> 19)) ^ word, GOLDEN_RATIO);
}

/**
 * A map from tokens to numbers, so that a replica finds its host without making a string. A token
 * runs to the next `,`, `(` or `]`; one pass over its bytes finds that end and its hash.
 */
export class TokenTable {
  /** Where the token of the last `get` ends. */
  end = 0;
  /** Places in the pool, or 0. Mostly empty, so that a token is nearly always in its first slot. */
  #slots = new Int32Array(1 << 8);
  #shift = 32 - 8;
  #size = 0;
  #shortest = 0;
  #pool = viewOf(new Uint8Array(1 << 12));
  #poolLength = 0;

  /** The value of the token at `start`, or -1. */
  get(view: DataView, start: number): number {
    const slots = this.#slots;
    const pool = this.#pool;
    let slot = this.#scan(view, start, this.#shortest) >>> this.#shift;
    const length = this.end - start;
    for (let at = slots[slot]!; at !== 0; at = slots[++slot & (slots.length - 1)]!) {
      if (pool.getInt32(at - HEADER, true) !== length) continue;
      if (sameBytes(view, start, pool, at, length)) return pool.getInt32(at - 4, true);
    }
    return -1;
  }

  /** Gives a value to a new token. Does nothing if the token at `start` does not run to `end`. */
  set(view: DataView, start: number, end: number, value: number): void {
    const shortest = this.#size === 0 ? MAX_PHRASE : this.#shortest;
    this.#shortest = Math.min(shortest, end - start, MAX_PHRASE - 4);
    const hash = this.#scan(view, start);
    if (this.end !== end) return;
    if (++this.#size * 3 > this.#slots.length) this.#grow();
    const at = this.#poolLength + HEADER;
    this.#poolLength = at + (end - start) + 1;
    if (this.#poolLength + MAX_PHRASE > this.#pool.byteLength) {
      const larger = new Uint8Array(this.#poolLength * 2);
      larger.set(bytesIn(this.#pool, 0, at - HEADER));
      this.#pool = viewOf(larger);
    }
    this.#pool.setInt32(at - HEADER, end - start, true);
    this.#pool.setInt32(at - 4, value, true);
    // The byte that ends the token is kept, so that it can be scanned again.
    for (let from = start; from <= end; from++)
      this.#pool.setUint8(at + from - start, view.getUint8(from));
    this.#insert(hash, at);
  }

  #scan(view: DataView, start: number, shortest = 0): number {
    let hash = 0;
    let at = start;
    // A token that ends sooner than any in the table is not in it, wherever it is taken to end.
    for (const sure = start + shortest - 3; at < sure; at += 4)
      hash = hashOn(hash, view.getInt32(at, true));
    for (const limit = start + MAX_PHRASE - 4; at < limit; at += 4) {
      const word = view.getInt32(at, true);
      const hits = zeroBytes((word | PAREN_BITS) ^ COMMAS) | zeroBytes(word ^ BRACKETS);
      if (hits === 0) {
        hash = hashOn(hash, word);
        continue;
      }
      this.end = at + firstByte(hits);
      const first = hits & -hits;
      return hashOn(hash, word & ((first >>> 7) - 1));
    }
    this.end = start;
    return 0;
  }

  #insert(hash: number, place: number): void {
    const slots = this.#slots;
    let slot = hash >>> this.#shift;
    while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = place;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    this.#shift--;
    for (const place of old) if (place !== 0) this.#insert(this.#scan(this.#pool, place), place);
  }
}
