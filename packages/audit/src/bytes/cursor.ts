import { hasPhrase, type Phrase, textIn, viewOf } from "./bytes";

export const NEWLINE = 0x0a;
export const RETURN = 0x0d;
export const SPACE = 0x20;
export const OPEN_PAREN = 0x28;
export const CLOSE_PAREN = 0x29;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const COLON = 0x3a;
export const OPEN_BRACKET = 0x5b;
export const CLOSE_BRACKET = 0x5d;
const TAB = 0x09;
const ZERO = 0x30;

export const EACH_BYTE = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;
const NEWLINES = NEWLINE * EACH_BYTE;

/** The longest phrase that `take` may be given, and so the slack that follows the last line. */
export const MAX_PHRASE = 512;

export function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 < 10;
}

/** Not 0 if a byte of the word is 0. Subtracting one from each byte sets the high bit of the first such. */
export function zeroBytes(word: number): number {
  return (word - EACH_BYTE) & ~word & HIGH_BITS;
}

/** The place in a word of the first byte that has a bit set. */
export function firstByte(bits: number): number {
  return (31 - Math.clz32(bits & -bits)) >> 3;
}

/**
 * A position in a buffer of whole lines. Every line ends in a newline and no step passes one except
 * `nextLine`, so no step needs to check for the buffer's end.
 */
export class Cursor {
  readonly view: DataView;
  at = 0;
  /** Where the last whole line ends. */
  end = 0;
  line = 1;

  constructor(readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
  }

  peek(): number {
    return this.bytes[this.at]!;
  }

  takeByte(byte: number): boolean {
    if (this.bytes[this.at] !== byte) return false;
    this.at++;
    return true;
  }

  take(wanted: Phrase): boolean {
    if (!hasPhrase(this.view, this.at, wanted)) return false;
    this.at += wanted.length;
    return true;
  }

  isAfter(wanted: Phrase): boolean {
    const start = this.at - wanted.length;
    return start >= 0 && hasPhrase(this.view, start, wanted);
  }

  /** A whole number, or -1 where there is no digit. */
  number(): number {
    const { bytes } = this;
    let { at } = this;
    let digit = bytes[at]! - ZERO;
    if (digit >>> 0 > 9) return -1;
    let value = 0;
    do {
      value = value * 10 + digit;
      digit = bytes[++at]! - ZERO;
    } while (digit >>> 0 < 10);
    this.at = at;
    return value;
  }

  /** The low 32 bits of a signed number. Block ids have 64, which no double can hold. */
  lowBits(): number {
    const { bytes } = this;
    const isNegative = this.takeByte(MINUS);
    let { at } = this;
    let value = 0;
    for (let digit = bytes[at]! - ZERO; digit >>> 0 < 10; digit = bytes[++at]! - ZERO) {
      value = (Math.imul(value, 10) + digit) | 0;
    }
    this.at = at;
    return isNegative ? -value | 0 : value;
  }

  skipDigits(): void {
    const { view } = this;
    for (let { at } = this; ; at += 4) {
      // Less `0`, a digit is below 10, and so stays below 128 when 118 is added.
      const word = view.getInt32(at, true) ^ (ZERO * EACH_BYTE);
      const others = (word | ((word + 118 * EACH_BYTE) | 0)) & HIGH_BITS;
      if (others === 0) continue;
      this.at = at + firstByte(others);
      return;
    }
  }

  skipBlanks(): void {
    const { bytes } = this;
    let { at } = this;
    for (let byte = bytes[at]; byte === SPACE || byte === TAB || byte === RETURN; ) {
      byte = bytes[++at];
    }
    this.at = at;
  }

  /** Moves to the next such byte in the line. If there is none, moves to its end and says false. */
  seek(byte: number): boolean {
    const { view } = this;
    const pattern = Math.imul(byte, EACH_BYTE);
    for (let { at } = this; ; at += 4) {
      const word = view.getInt32(at, true);
      const hits = zeroBytes(word ^ pattern) | zeroBytes(word ^ NEWLINES);
      if (hits === 0) continue;
      this.at = at + firstByte(hits);
      return this.bytes[this.at] === byte;
    }
  }

  /** Where the last such byte stands between `start` and `end`, or `start` if there is none. */
  findLast(byte: number, start: number, end: number): number {
    const { view, bytes } = this;
    const pattern = Math.imul(byte, EACH_BYTE);
    let at = end;
    while (at - 4 > start && zeroBytes(view.getInt32(at - 3, true) ^ pattern) === 0) at -= 4;
    while (at > start && bytes[at] !== byte) at--;
    return at;
  }

  nextLine(): void {
    if (this.bytes[this.at] !== NEWLINE) this.seek(NEWLINE);
    this.at++;
    this.line++;
  }

  /** From `start` to the line's end, where the cursor stops. */
  textFrom(start: number): string {
    this.seek(NEWLINE);
    return textIn(this.view, start, this.at).trimEnd();
  }
}
