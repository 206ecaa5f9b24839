// Reads a plain table again as Hadoop's TableMapping would, to show what that would miss.
import { remembered } from "topo-internal";
import { javaAddress } from "../hosts/address";
import type { FindingCode, Findings } from "../hosts/findings";
import { parseNetwork } from "../hosts/networks";
import { parseSpelling } from "../hosts/spelling";
import type { Inventory } from "../hosts/types";
import { HOST_RANGE } from "../syntax/hostlist";
import { eachLine, hasByteOrderMark, normalText, withoutComment } from "../syntax/text";

const MISSES = {
  mark: ["hadoop-never-matches", "misreads a file with a byte-order mark"],
  comment: ["hadoop-skips-row", "skips a row that ends in a comment"],
  columns: ["hadoop-skips-row", "skips a row that is not two columns separated by white space"],
  rule: ["hadoop-never-matches", "knows no host ranges, CIDR rows or default row"],
  spelling: ["hadoop-never-matches", "matches an address only as Java spells it, with no port"],
  name: [
    "hadoop-never-matches",
    "looks a host up by address, so it never matches a name that resolves",
  ],
  location: [
    "hadoop-never-matches",
    "passes on a location with no leading slash, which a NameNode refuses",
  ],
} as const satisfies Record<string, readonly [FindingCode, string]>;

type Miss = keyof typeof MISSES;

const FIX =
  "This matters only if net.topology.table.file.name points to this file. If so, deploy the output of topo convert --to hadoop-table, or use topo script.";

// Java trims every character up to the space, and its `\s` is ASCII only. A byte-order mark is neither.
const TRIMMED = /[^\0- ](?:.*[^\0- ])?/s;

/** The key and the location that TableMapping takes from a line, if it takes any. */
function rowOf(line: string): [key: string, location: string] | undefined {
  const [key, location, extra] = TRIMMED.exec(line)?.[0].split(/[ \t\v\f]+/, 3) ?? [];
  return key && location && !extra && !key.startsWith("#") ? [key, location] : undefined;
}

/** Each key of a table with its location, exactly as Hadoop's own TableMapping would hold them. */
export function readAsTableMapping(input: string | Uint8Array): Map<string, string> {
  const text =
    typeof input === "string" ? input : new TextDecoder("utf-8", { ignoreBOM: true }).decode(input);
  return new Map(
    text
      .split(/[\r\n]/)
      .map(rowOf)
      .filter((row) => row !== undefined),
  );
}

function missOf(content: string, inventory: Inventory): Miss | undefined {
  const [key, location] = rowOf(content) ?? [];
  if (key === undefined || location === undefined) {
    return withoutComment(content).split(/\s+/, 3).length === 2 && content.includes("#")
      ? "comment"
      : "columns";
  }
  if (location[0] !== "/") return "location";
  if (javaAddress(key) === key) return undefined;
  if (key === "default" || parseNetwork(key) || HOST_RANGE.test(key)) return "rule";
  if (parseSpelling(key).isAddress) return "spelling";
  return inventory.find(key)?.addresses.length ? undefined : "name";
}

export function checkTableMapping(inventory: Inventory, findings: Findings): void {
  const { format, input } = inventory;
  if (format !== "table" || input === undefined) return;
  const reported = new Set(
    inventory.findings.filter((f) => f.code === "malformed-line").map((f) => f.line),
  );
  const linesByMiss = new Map<Miss, number[]>(hasByteOrderMark(input) ? [["mark", [1]]] : []);
  eachLine(normalText(input), (content, line) => {
    const miss = content[0] === "#" || reported.has(line) ? undefined : missOf(content, inventory);
    if (miss) remembered(linesByMiss, miss, () => []).push(line);
  });
  for (const [miss, lines] of linesByMiss) {
    const [code, habit] = MISSES[miss];
    const count = lines.length > 1 ? ` (${lines.length} such rows)` : "";
    findings.addForLines(code, lines, `Hadoop's own TableMapping ${habit}${count}.`, FIX);
  }
}
