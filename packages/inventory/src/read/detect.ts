import { checkOptions } from "../hosts/options";
import { READ_OPTIONS, type ReadFormat, type ReadOptions } from "../hosts/types";
import { findHeader, headerKey } from "./sheet/headers";

const HEAD_CHARS = 1 << 16;

const MARKS: readonly [ReadFormat, RegExp][] = [
  ["ambari", /^[ \t]*\[network_topology\]/im],
  ["dfsadmin-report", /^[ \t]*(?:(?:Live|Dead) datanodes[ :]|Datanodes available:)/m],
  ["nodetool", /^[ \t]*Datacenter: .*\n\s*={5}/m],
  ["print-topology", /^[ \t]*(?:Rack: +\/|No DataNodes)/m],
  ["slurm", /^[ \t]*(?:(?:Switch|Block|Ring)Name[ \t]*=|Include[ \t]+\S+\.conf\b)/im],
  // It looks behind, so that the first word of every line need not be read.
  ["kafka", /\(id: (?<=^[ \t]*[^\s#]+:\d+[ \t]+\(id: )/m],
  // JSON under a comment or a title. It goes to the JSON reader, whose error explains the problem.
  ["json", /^\{\s*"/m],
  // kubectl's YAML and its plain table, which that reader refuses with the right command.
  ["kubernetes", /^(?:apiVersion: |NAME +STATUS +ROLES )/m],
];

const CASSANDRA_ROW = /^(?:\S+ *=[^:]+:[^:]+|[^\s=:,]+[\s:]+[^\s:=]+:[^\s:]+)(?:\s#.*)?$/;

function jsonFormat(head: string): ReadFormat {
  const key = /"(hosts|blocks|apiVersion|kind|items|beans|LiveNodes)"\s*:/.exec(head)?.[1];
  if (key === "beans" || key === "LiveNodes") return "jmx";
  return key === undefined || key === "hosts" || key === "blocks" ? "json" : "kubernetes";
}

function isNetbox(headers: readonly string[]): boolean {
  const has = (...names: string[]) => headers.some((header) => names.includes(headerKey(header)));
  const isDeviceList = has("name") && has("role", "devicerole", "tenant", "manufacturer");
  return isDeviceList && has("site") && has("rack", "rackname");
}

/**
 * CSV with unfamiliar headers is still recognised: rows of equal width, under a first row with no
 * path.
 */
function hasUnknownHeader([first = "", second = ""]: readonly string[]): boolean {
  const width = (line: string) => line.split(/[,;]/).length;
  return !first.includes("/") && width(first) > 1 && width(first) === width(second);
}

/** The format of a text, from its first lines. The default is a plain table. */
export function detectFormat(text: string, options: ReadOptions = {}): ReadFormat {
  checkOptions(options, READ_OPTIONS);
  const head = text.slice(0, HEAD_CHARS);
  const start = head.trimStart();
  if (/^(?:\{|\[\s*[{\]])/.test(start)) return jsonFormat(head);
  if (start.startsWith("<")) return "cloudera";
  // The first sign counts: what comes later may be a comment, or a cell that quotes another format.
  const header = findHeader(head, options);
  let format: ReadFormat | undefined = header && (isNetbox(header.cells) ? "netbox" : "csv");
  let before = header ? head.slice(0, header.offset + header.cells.join().length) : head;
  for (const [marked, mark] of MARKS) {
    const at = before.search(mark);
    if (at >= 0) [format, before] = [marked, before.slice(0, at)];
  }
  if (format) return format;

  const lines = head
    .split("\n", 200)
    .map((line) => line.slice(0, 1000).trim())
    .filter((line) => !/^(?:[#!]|[\s,;]*$)/.test(line));
  const pathless = lines.filter((line) => !line.includes("/"));
  const cassandraRows = pathless.filter((line) => CASSANDRA_ROW.test(line));
  if (cassandraRows.length > lines.length - pathless.length) return "cassandra";
  return hasUnknownHeader(lines) && options.prefix === undefined ? "csv" : "table";
}
