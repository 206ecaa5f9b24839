import { quoteShell } from "../syntax/text";

/** A key and its location. Neither holds a control character: the readers refuse those. */
export type Entry = readonly [key: string, location: string];

/**
 * The most text that one look-up scans. The shell parses a quoted string far faster than it parses
 * `case` branches, so the keys stand in strings, and the branches only pick the string.
 */
const LEAF_SIZE = 1200;
/** Stays well inside the shells' parser stacks whatever the keys are. */
const MAX_NESTING = 24;

/** A shell function that sets `location` for the key in `$1`, or fails. */
export function lookupFunction(name: string, entries: readonly Entry[]): string {
  if (entries.length === 0) return `${name}() { false; }`;
  const lines = [`${name}() {`];
  writeNode(lines, entries, 0);
  return `${lines.join("\n")}\n}`;
}

function writeNode(lines: string[], entries: readonly Entry[], nesting: number): void {
  const prefix = sharedPrefix(entries);
  if (nesting === MAX_NESTING || entries.length === 1 || fitsLeaf(entries, prefix.length)) {
    lines.push(`search "$1" ${quoteShell(prefix)} ${quoteShell(rowsOf(entries, prefix.length))}`);
    return;
  }
  lines.push("case $1 in");
  const branches = groupBy(entries, ([key]) => characterAt(key, prefix.length));
  for (const [character, branch] of branches) {
    lines.push(`${quoteShell(prefix + character)}${character && "*"})`);
    writeNode(lines, branch, nesting + 1);
    lines.push(";;");
  }
  lines.push("*) false ;;", "esac");
}

function fitsLeaf(entries: readonly Entry[], prefixLength: number): boolean {
  const locations = new Set<string>();
  let size = 0;
  return entries.every(([key, location]) => {
    size += key.length - prefixLength + 1 + (locations.has(location) ? 0 : location.length);
    locations.add(location);
    return size <= LEAF_SIZE;
  });
}

/** A line for each location, with the ends of its keys; each end has a tab on both sides. */
function rowsOf(entries: readonly Entry[], prefixLength: number): string {
  return [...groupBy(entries, ([, location]) => location)]
    .map(
      ([location, row]) =>
        `\n${location}\t${row.map(([key]) => key.slice(prefixLength)).join("\t")}\t`,
    )
    .join("");
}

function sharedPrefix(entries: readonly Entry[]): string {
  let prefix = entries[0]![0];
  for (const [key] of entries) {
    while (!key.startsWith(prefix)) prefix = prefix.slice(0, -1);
  }
  // Half a surrogate pair cannot be written to a file.
  return prefix.replace(/[\ud800-\udbff]$/, "");
}

function characterAt(key: string, index: number): string {
  return index < key.length ? String.fromCodePoint(key.codePointAt(index)!) : "";
}

function groupBy(entries: readonly Entry[], keyOf: (entry: Entry) => string) {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const key = keyOf(entry);
    const group = groups.get(key);
    if (group) group.push(entry);
    else groups.set(key, [entry]);
  }
  return groups;
}
