// Most plain tables are tidy: but for letter case, every key is spelled as it matches, none repeats,
// and all locations are of one depth. Such a table has no findings, and a key's location is the one
// on its line. So it needs no records to answer, only the offset of each key, which is several times
// quicker to build. Any other table goes to the reader, and a test holds the two equal.
import { locationDepth, MAX_DEPTH } from "@topo/core";
import { ADDRESS_PATTERN } from "./address";
import { LIMITS } from "./limits";
import { NAME_PATTERN } from "./spelling";

const [SPACE, HASH, SLASH] = [32, 35, 47];
const LOWER_CASE_BIT = 32;
const LINES_PER_MATCH = 128;
const MAX_REMEMBERED = 200_000;
const LOCATION = /(?:\/[^\s/]+)+/g;

const patternsByDepth: RegExp[] = [];

function tidyLines(depth: number): RegExp {
  const keys = `${ADDRESS_PATTERN}(?:[ \\t]+${NAME_PATTERN})?|(?!default\\b)${NAME_PATTERN}`;
  const level = `/[!-.0-~]{1,${Math.floor(LIMITS.text / depth) - 1}}`;
  const row = `(?:${keys})[ \\t]+(?:${level}){${depth}}/?(?:[ \\t]+(?:#.*)?)?`;
  return new RegExp(`(?:[ \\t]*(?:${row}|#.*|)\\n){1,${LINES_PER_MATCH}}`, "iy");
}

/** At least the number of lines, if all are tidy. */
function tidyLineBound(text: string, depth: number): number | undefined {
  patternsByDepth[depth] ??= tidyLines(depth);
  const lines = patternsByDepth[depth];
  lines.lastIndex = 0;
  let bound = 0;
  for (; lines.lastIndex < text.length; bound += LINES_PER_MATCH) {
    if (!lines.test(text) || bound + LINES_PER_MATCH > LIMITS.rows) return undefined;
  }
  return bound;
}

export class TidyTable {
  readonly #text: string;
  /** An open hash table, at most two thirds full. A slot is a key's hash, then its offset plus 1. */
  readonly #slots: Int32Array;
  readonly #answered = new Map<string, string>();
  /** Where the word that was hashed last ends. */
  #end = 0;

  private constructor(
    text: string,
    readonly depth: number,
    lines: number,
  ) {
    this.#text = text;
    this.#slots = new Int32Array(2 * 2 ** Math.ceil(Math.log2(3 * lines)));
  }

  /** Undefined when the text is not a tidy table. */
  static of(whole: string): TidyTable | undefined {
    const text = whole.endsWith("\n") ? whole : `${whole}\n`;
    const firstLocation = /(?:^|\n)[^#\n/]*(\/\S{1,2000})/.exec(text)?.[1] ?? "";
    const depth = locationDepth(firstLocation);
    const lines = depth > 0 && depth <= MAX_DEPTH ? tidyLineBound(text, depth) : undefined;
    if (lines === undefined) return undefined;
    const table = new TidyTable(text, depth, lines);
    return table.#indexKeys() ? table : undefined;
  }

  /** The location on the line of this key, in whatever letter case. */
  locate(key: string): string | undefined {
    const known = this.#answered.get(key);
    if (known !== undefined) return known;
    const hash = this.#hashWord(key, 0);
    const start = this.#end === key.length ? this.#slots[this.#slotOf(hash, key, 0) + 1]! : 0;
    if (start === 0) return undefined;
    LOCATION.lastIndex = start;
    const location = LOCATION.exec(this.#text)![0];
    if (this.#answered.size < MAX_REMEMBERED) this.#answered.set(key, location);
    return location;
  }

  /** The rows whose name starts with this label, which must be a plain name with no dot. */
  rowsLabelled(label: string): string[] {
    return (
      this.#text.match(new RegExp(`^[ \\t]*(?:[^\\s#]+[ \\t]+)?${label}[. \\t].*\\n`, "gim")) ?? []
    );
  }

  /** False when a key repeats. */
  #indexKeys(): boolean {
    const text = this.#text;
    const slots = this.#slots;
    for (let at = 0; at < text.length; ) {
      const char = text.charCodeAt(at);
      if (char <= SPACE) at++;
      else if (char === SLASH || char === HASH) at = text.indexOf("\n", at) + 1;
      else {
        const hash = this.#hashWord(text, at);
        const slot = this.#slotOf(hash, text, at);
        if (slots[slot + 1] !== 0) return false;
        slots[slot] = hash;
        slots[slot + 1] = at + 1;
        at = this.#end + 1;
      }
    }
    return true;
  }

  /** FNV-1a of the word at `start`, the same in either letter case. */
  #hashWord(source: string, start: number): number {
    let hash = 0x811c9dc5 | 0;
    let at = start;
    for (; at < source.length; at++) {
      const char = source.charCodeAt(at);
      if (char <= SPACE) break;
      hash = Math.imul(hash ^ (char | LOWER_CASE_BIT), 0x01000193);
    }
    this.#end = at;
    return hash ^ (hash >>> 15);
  }

  /** The slot of the word that was hashed last, or the free one where it would go. */
  #slotOf(hash: number, source: string, start: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue;
      const word = source.slice(start, this.#end);
      const at = slots[slot + 1]! - 1;
      const other = this.#text.slice(at, at + word.length);
      if (this.#text.charCodeAt(at + word.length) > SPACE) continue;
      if (other === word || other.toLowerCase() === word.toLowerCase()) break;
    }
    return slot;
  }
}
