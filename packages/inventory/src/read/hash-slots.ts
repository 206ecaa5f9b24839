const GOLDEN_RATIO = 0x9e3779b1 | 0;
const LOWER_CASE = 0x20202020;
/** No key is longer, so the rest of a text need not count. */
const SCRATCH = new Uint8Array(260);
const SCRATCH_VIEW = new DataView(SCRATCH.buffer);

/** Letter case makes no difference. It reads four bytes at a time, and so up to four past `end`. */
export function hashBytes(view: DataView, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at += 4) {
    const word = (view.getInt32(at) | LOWER_CASE) >>> (at + 4 > end ? 8 * (at + 4 - end) : 0);
    hash = Math.imul(hash ^ (hash >>> 15) ^ word, GOLDEN_RATIO);
  }
  return hash;
}

export function hashOf(text: string): number {
  const length = Math.min(text.length, SCRATCH.length - 4);
  for (let at = 0; at < length; at++) SCRATCH[at] = text.charCodeAt(at);
  return hashBytes(SCRATCH_VIEW, 0, length);
}

/** A number for each hash, or 0. Unlike a `Map` of names, it needs no string for a key. */
export class HashSlots {
  /** Each hash, followed by its number. At most half are in use. */
  #slots: Int32Array;
  #shift: number;
  #size = 0;

  constructor(expected = 64) {
    this.#shift = Math.clz32(expected | 1) - 1;
    this.#slots = new Int32Array(2 << (32 - this.#shift));
  }

  get(hash: number): number {
    return this.#slots[this.#find(hash) + 1]!;
  }

  /** Gives a hash its number unless it has one, and returns the one that it had. */
  add(hash: number, value: number): number {
    const at = this.#find(hash);
    const known = this.#slots[at + 1]!;
    if (known !== 0) return known;
    this.#slots[at] = hash;
    this.#slots[at + 1] = value;
    if (++this.#size * 4 > this.#slots.length) this.#grow();
    return 0;
  }

  replace(hash: number, value: number): void {
    this.#slots[this.#find(hash) + 1] = value;
  }

  #find(hash: number): number {
    const slots = this.#slots;
    let at = (hash >>> this.#shift) * 2;
    while (slots[at + 1] !== 0 && slots[at] !== hash) at = (at + 2) & (slots.length - 1);
    return at;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    this.#shift--;
    this.#size = 0;
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] !== 0) this.add(old[at]!, old[at + 1]!);
    }
  }
}
