import { ADDRESS_PATTERN } from "../hosts/address";
import { MAX_NAME_LENGTH, NAME_PATTERN } from "../hosts/spelling";
import { hashBytes } from "./hash-slots";

const SEPARATORS = ",;=|";
/** A key that is spelled as it is matched, with a gap and more of the row after it. */
const keyBeforeMore = (pattern: string) =>
  new RegExp(String.raw`(?:${pattern})(?=[${SEPARATORS} \t][ \t]*[^\s#${SEPARATORS}])`, "y");
const ADDRESS = keyBeforeMore(ADDRESS_PATTERN);
const NAME = keyBeforeMore(NAME_PATTERN);

const DOT = 0x2e;
const SLASH = 0x2f;

// What a shape tells of each key and the gap after it. Each separator has a bit above these.
const HAS_DOT = 1;
const IS_ADDRESS = 2;
const BLANK = 4;
const SHAPE_BITS = 3 + SEPARATORS.length;
const GAPS = new Uint8Array(128);
for (const char of " \t") GAPS[char.charCodeAt(0)] = BLANK;
for (const [at, char] of [...SEPARATORS].entries()) GAPS[char.charCodeAt(0)] = BLANK << (at + 1);

/** A stretch of the text. It is empty for a key that the row lacks. */
export interface Span {
  start: number;
  end: number;
}

/** Measures one row of a table after another, and makes no string of any. */
export class RowOutline {
  readonly address: Span = { start: 0, end: 0 };
  readonly name: Span = { start: 0, end: 0 };
  /** `dn1.` in `dn1.example`. */
  readonly label: Span = { start: 0, end: 0 };
  /** What follows the keys, up to any comment. */
  readonly rest: Span = { start: 0, end: 0 };
  /** Equal for rows whose keys are of the same kinds, with the same separators after them. */
  shape = 0;
  readonly #text: string;
  /** One for each character, as bytes are quicker to read. What is not ASCII is 0. */
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  #nextComment = -1;

  constructor(text: string) {
    this.#text = text;
    this.#bytes = new Uint8Array(text.length + 4);
    this.#view = new DataView(this.#bytes.buffer);
    const encode = (whole: string) =>
      new TextEncoder().encodeInto(whole, this.#bytes.subarray(0, text.length));
    if (encode(text).read < text.length) encode(text.replace(/[\x80-\uffff]/g, "\0"));
  }

  /** False unless the row starts with a name, an address or both, and goes on after them. */
  measureKeys(start: number): boolean {
    const { address, name, label, rest } = this;
    address.end = address.start;
    name.end = name.start;
    label.end = label.start;
    this.shape = 0;
    rest.start = start;
    while (GAPS[this.#bytes[rest.start]!] === BLANK) rest.start++;
    const hasAddress = this.#take(ADDRESS, address);
    const hasName = this.#take(NAME, name);
    if (hasName && !hasAddress) this.#take(ADDRESS, address);
    return (hasAddress || hasName) && name.end - name.start <= MAX_NAME_LENGTH;
  }

  /** Call it after `measureKeys`, for rows in their order. False for a `#` that opens no comment. */
  measureRest(lineEnd: number): boolean {
    const { rest } = this;
    if (this.#nextComment < rest.start) {
      const found = this.#text.indexOf("#", rest.start);
      this.#nextComment = found < 0 ? this.#text.length : found;
    }
    rest.end = Math.min(lineEnd, this.#nextComment);
    return rest.end === lineEnd || GAPS[this.#bytes[rest.end - 1]!] === BLANK;
  }

  /** Whether `rest` has the same text as another span. */
  restEquals({ start, end }: Span): boolean {
    const view = this.#view;
    const shift = this.rest.start - start;
    let at = start;
    while (at + 4 <= end && view.getInt32(at) === view.getInt32(at + shift)) at += 4;
    while (at < end && this.#bytes[at] === this.#bytes[at + shift]) at++;
    return at === end && end + shift === this.rest.end;
  }

  /** 0 for an empty span. */
  hashOf({ start, end }: Span): number {
    return hashBytes(this.#view, start, end);
  }

  textOf({ start, end }: Span): string {
    return this.#text.slice(start, end);
  }

  /** Moves `rest` past a key and its gap, if it starts with one. */
  #take(pattern: RegExp, key: Span): boolean {
    const bytes = this.#bytes;
    const { start } = this.rest;
    if (bytes[start] === SLASH) return false;
    pattern.lastIndex = start;
    if (!pattern.test(this.#text)) return false;
    const end = pattern.lastIndex;
    key.start = start;
    key.end = end;
    let at = start;
    while (at < end && bytes[at] !== DOT) at++;
    let traits = (at < end ? HAS_DOT : 0) | (pattern === ADDRESS ? IS_ADDRESS : 0);
    if (traits === HAS_DOT) {
      this.label.start = start;
      this.label.end = at + 1;
    }
    for (at = end; GAPS[bytes[at]!] !== 0; at++) traits |= GAPS[bytes[at]!]!;
    this.shape = (this.shape << SHAPE_BITS) | traits;
    this.rest.start = at;
    return true;
  }
}
