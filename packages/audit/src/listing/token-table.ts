import { bytesIn, sameBytes, viewOf } from "./bytes";

const GOLDEN_RATIO = 0x9e3779b1 | 0;
// A slot is four numbers: the token's hash, its place in the pool, its length, and its value.
const SLOT = 4;

function hashOf(view: DataView, start: number, end: number): number {
  let hash = end - start;
  if (hash < 4) return hash;
  for (let at = start; at < end - 4; at += 4) {
    hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), GOLDEN_RATIO);
  }
  return Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(end - 4, true), GOLDEN_RATIO);
}

/** A map from runs of bytes to numbers, so that a replica finds its host without making a string. */
export class TokenTable {
  #slots = new Int32Array(SLOT << 6);
  #shift = 32 - 6;
  #size = 0;
  #pool = viewOf(new Uint8Array(1 << 12));
  #poolLength = 0;

  /** -1 for a token that was never set. */
  get(view: DataView, start: number, end: number): number {
    const slots = this.#slots;
    const hash = hashOf(view, start, end);
    const length = end - start;
    for (let at = (hash >>> this.#shift) * SLOT; ; at = (at + SLOT) & (slots.length - 1)) {
      if (slots[at + 2] === 0) return -1;
      if (slots[at] !== hash || slots[at + 2] !== length) continue;
      if (sameBytes(view, start, this.#pool, slots[at + 1]!, length)) return slots[at + 3]!;
    }
  }

  /** The token must be new and not empty. */
  set(view: DataView, start: number, end: number, value: number): void {
    if (++this.#size * 2 * SLOT > this.#slots.length) this.#grow();
    const place = this.#store(bytesIn(view, start, end));
    this.#insert(Int32Array.of(hashOf(view, start, end), place, end - start, value));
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
