import { groupBy } from "topo-internal";
import { quoteShell } from "../syntax/text";

/**
 * The most text that one look-up scans. The shell parses a quoted string far faster than it parses
 * `case` branches, so the keys stand in strings, and the branches only pick the string.
 */
const LEAF_SIZE = 1200;
/** Stays well inside the shells' parser stacks whatever the keys are. */
const MAX_NESTING = 24;

/**
 * A shell function that sets `found` to the value of the key in `$1`, or fails. A key with no value
 * is left out. No key or value holds a control character: the readers refuse those.
 */
export function lookupFunction(
  name: string,
  keys: string[],
  valueAt: (key: string) => string | undefined,
): string {
  if (keys.length === 0) return `${name}() { false; }`;
  // Sorted, the keys that start alike stand together, so each branch is one range.
  const sorted = keys.sort().filter((key, index) => key !== keys[index - 1]);
  const lines = [`${name}() {`];

  function writeRange(start: number, end: number, nesting: number): void {
    const prefix = sharedPrefix(sorted[start]!, sorted[end - 1]!);
    if (nesting === MAX_NESTING || fitsLeaf(sorted, start, end, prefix.length)) {
      const rows = rowsOf(sorted.slice(start, end), valueAt, prefix.length);
      lines.push(`search "$1" ${quoteShell(prefix)} ${quoteShell(rows)}`);
      return;
    }
    lines.push("case $1 in");
    for (let from = start, to = start; from < end; from = to) {
      const character = characterAt(sorted[from]!, prefix.length);
      while (to < end && characterAt(sorted[to]!, prefix.length) === character) to++;
      lines.push(`${quoteShell(prefix + character)}${character && "*"})`);
      writeRange(from, to, nesting + 1);
      lines.push(";;");
    }
    lines.push("*) false ;;", "esac");
  }

  writeRange(0, sorted.length, 0);
  return `${lines.join("\n")}\n}`;
}

function fitsLeaf(keys: readonly string[], start: number, end: number, skipped: number): boolean {
  let size = 0;
  for (let at = start + 1; at < end && size <= LEAF_SIZE; at++) {
    size += keys[at]!.length - skipped + 1;
  }
  return size <= LEAF_SIZE;
}

/** A line for each value: the value, and the ends of its keys with a tab before each. */
function rowsOf(
  keys: readonly string[],
  valueAt: (key: string) => string | undefined,
  skipped: number,
): string {
  const rows = groupBy(keys, valueAt);
  rows.delete(undefined);
  return [...rows]
    .map(([value, row]) => [value, ...row.map((key) => key.slice(skipped))].join("\t"))
    .join("\n");
}

function sharedPrefix(first: string, last: string): string {
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  // Half a surrogate pair cannot be written to a file.
  return first.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

function characterAt(key: string, index: number): string {
  return index < key.length ? String.fromCodePoint(key.codePointAt(index)!) : "";
}
