import { bytesIn, sameBytes, viewOf } from "./bytes";
import { CLOSE_BRACKET, COMMA, EACH_BYTE, HIGH_BITS, MAX_PHRASE } from "./cursor";

const GOLDEN_RATIO = 0x9e3779b1 | 0;
const COMMAS = COMMA * EACH_BYTE;
const BRACKETS = CLOSE_BRACKET * EACH_BYTE;
// Setting this bit turns an opening parenthesis into a comma, so one test finds both.
const PAREN_BITS = 0x04 * EACH_BYTE;
// A slot is four numbers: the token's hash, its place in the pool, its length, and its value.
const SLOT = 4;

/**
 * A map from tokens to numbers, so that a replica finds its host without making a string. A token
 * runs to the next `,`, `(` or `]`; one pass over its bytes finds that end and its hash.
 */
export class TokenTable {
  /** Where the token of the last `get` ends. */
  end = 0;
  #hash = 0;
  #slots = new Int32Array(SLOT << 6);
  #shift = 32 - 6;
  #size = 0;
  #pool = viewOf(new Uint8Array(1 << 12));
  #poolLength = 0;

  /** The value of the token at `start`, or -1. */
  get(view: DataView, start: number): number {
    const hash = this.#scan(view, start);
    const slots = this.#slots;
    const length = this.end - start;
    for (let at = (hash >>> this.#shift) * SLOT; ; at = (at + SLOT) & (slots.length - 1)) {
      if (slots[at + 2] === 0) return -1;
      if (slots[at] !== hash || slots[at + 2] !== length) continue;
      if (sameBytes(view, start, this.#pool, slots[at + 1]!, length)) return slots[at + 3]!;
    }
  }

  /** Gives a value to the token that the last `get` did not find. */
  setLast(view: DataView, start: number, value: number): void {
    if (++this.#size * 2 * SLOT > this.#slots.length) this.#grow();
    const place = this.#store(bytesIn(view, start, this.end));
    this.#insert(Int32Array.of(this.#hash, place, this.end - start, value));
  }

  #scan(view: DataView, start: number): number {
    let hash = 0;
    for (let at = start, limit = start + MAX_PHRASE - 4; at < limit; at += 4) {
      const word = view.getInt32(at, true);
      const comma = (word | PAREN_BITS) ^ COMMAS;
      const bracket = word ^ BRACKETS;
      const hits =
        (((comma - EACH_BYTE) & ~comma) | ((bracket - EACH_BYTE) & ~bracket)) & HIGH_BITS;
      if (hits === 0) {
        hash = Math.imul(hash ^ (hash >>> 15) ^ word, GOLDEN_RATIO);
        continue;
      }
      const first = hits & -hits;
      this.end = at + ((31 - Math.clz32(first)) >> 3);
      this.#hash = Math.imul(hash ^ (hash >>> 15) ^ (word & ((first >>> 7) - 1)), GOLDEN_RATIO);
      return this.#hash;
    }
    this.end = start;
    return 0;
  }

  #store(token: Uint8Array): number {
    const place = this.#poolLength;
    this.#poolLength += token.length;
    if (this.#poolLength > this.#pool.byteLength) {
      const larger = new Uint8Array(this.#poolLength * 2);
      larger.set(bytesIn(this.#pool, 0, place));
      this.#pool = viewOf(larger);
    }
    bytesIn(this.#pool, place, this.#poolLength).set(token);
    return place;
  }

  #insert(slot: Int32Array): void {
    const slots = this.#slots;
    let at = (slot[0]! >>> this.#shift) * SLOT;
    while (slots[at + 2] !== 0) at = (at + SLOT) & (slots.length - 1);
    slots.set(slot, at);
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    this.#shift--;
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at + 2] !== 0) this.#insert(old.subarray(at, at + SLOT));
    }
  }
}
