import { ADDRESS_PATTERN } from "../hosts/address";
import { MAX_NAME_LENGTH, NAME_PATTERN } from "../hosts/spelling";
import { hashOn } from "./hash-slots";

const SEPARATORS = ",;=|";
const GAP = String.raw`(?:[${SEPARATORS}][ \t]*|[ \t]+)`;
const [ADDRESS, NAME] = [`(${ADDRESS_PATTERN})${GAP}`, `(${NAME_PATTERN})${GAP}`];
/** A name, an address or both, each spelled as its own key, before one more word. */
const KEYS = new RegExp(
  String.raw`[ \t]*(?:${ADDRESS}(?:${NAME})?|${NAME}(?:${ADDRESS})?)(?=[^\s#${SEPARATORS}])`,
  "y",
);
const LINE_END = /[ \t]*(?:\n|$|[ \t]#)/y;

const NEWLINE = 0x0a;
const SPACE = 0x20;
const DOT = 0x2e;
const NINE = 0x39;
const COLON = 0x3a;

// What a shape tells of each key and the gap after it. Each separator has a bit above these.
const HAS_DOT = 1;
const IS_ADDRESS = 2;
const BLANK = 4;
const SHAPE_BITS = 3 + SEPARATORS.length;
const TRAITS = new Uint8Array(256).fill(BLANK, 0, SPACE + 1);
for (const [at, char] of [...SEPARATORS].entries()) TRAITS[char.charCodeAt(0)] = BLANK << (at + 1);
TRAITS[DOT] = HAS_DOT;
TRAITS[COLON] = IS_ADDRESS;

/** Measures one row of a table after another, and makes no string of any. */
export class RowOutline {
  /** Equal for rows whose keys are of the same kinds, with the same separators after them. */
  shape = 0;
  keyHash = 0;
  /** The same as `keyHash` in a row with one key. */
  firstKeyHash = 0;
  /** That of `dn1.` for `dn1.example`, or else 0. */
  labelHash = 0;
  rackHash = 0;
  rackStart = 0;
  rackEnd = 0;
  readonly #text: string;
  /** One for each character, as bytes are quicker to read. What is not ASCII is 0. */
  readonly #bytes: Uint8Array;

  constructor(text: string) {
    this.#text = text;
    this.#bytes = new Uint8Array(text.length + 1);
    const encode = (whole: string) =>
      new TextEncoder().encodeInto(whole, this.#bytes.subarray(0, -1));
    if (encode(text).read < text.length) encode(text.replace(/[\x80-\uffff]/g, "\0"));
  }

  /** False unless the row is one or two plain keys, one more word, and perhaps a comment. */
  measure(start: number): boolean {
    KEYS.lastIndex = start;
    if (!KEYS.test(this.#text)) return false;
    const rackStart = KEYS.lastIndex;
    if (rackStart - start > MAX_NAME_LENGTH) return false;
    this.#measureKeys(start, rackStart);
    const bytes = this.#bytes;
    let at = rackStart;
    let hash = 0;
    for (let byte = bytes[at]!; byte > SPACE; byte = bytes[++at]!) hash = hashOn(hash, byte);
    this.rackHash = hash;
    this.rackStart = rackStart;
    this.rackEnd = at;
    if (bytes[at] === NEWLINE) return true;
    LINE_END.lastIndex = at;
    return LINE_END.test(this.#text);
  }

  /** Whether the last word is the same as another that has been measured. */
  hasRackAt(start: number, end: number): boolean {
    const bytes = this.#bytes;
    const shift = this.rackStart - start;
    let at = start;
    while (at < end && bytes[at] === bytes[at + shift]) at++;
    return at === end && end + shift === this.rackEnd;
  }

  /** The keys of a row that `measure` has passed. A host with no name goes by its address. */
  keysAt(start: number): { name: string; address: string | undefined } {
    KEYS.lastIndex = start;
    const keys = KEYS.exec(this.#text)!;
    const address = keys[1] ?? keys[4];
    return { name: keys[2] ?? keys[3] ?? address!, address };
  }

  #measureKeys(start: number, end: number): void {
    const bytes = this.#bytes;
    const traitsOf = TRAITS;
    let at = start;
    let shape = 0;
    this.labelHash = 0;
    while (bytes[at]! <= SPACE) at++;
    while (at < end) {
      let kind = bytes[at]! <= NINE ? IS_ADDRESS : 0;
      let hash = 0;
      for (let byte = bytes[at]!; traitsOf[byte]! < BLANK; byte = bytes[++at]!) {
        hash = hashOn(hash, byte);
        if (byte === DOT && kind === 0) this.labelHash = hash;
        kind |= traitsOf[byte]!;
      }
      while (at < end && traitsOf[bytes[at]!]! >= BLANK) kind |= traitsOf[bytes[at++]!]!;
      if (shape === 0) this.firstKeyHash = hash;
      this.keyHash = hash;
      shape = (shape << SHAPE_BITS) | kind;
    }
    this.shape = shape;
  }
}
