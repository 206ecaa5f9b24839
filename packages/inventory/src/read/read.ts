import { TopoError } from "@topo/core";
import { isFatal, refuseErrors } from "../hosts/findings";
import { checkLines } from "../hosts/limits";
import { type Inventory, READ_FORMATS, type ReadFormat, type ReadOptions } from "../hosts/types";
import { normalText } from "../syntax/text";
import { detectFormat } from "./detect";
import * as table from "./formats/table";
import * as workers from "./formats/workers";
import { inventoryOf } from "./inventory";
import { withoutPrompts } from "./prompts";
import { type Reader, Rows } from "./rows";

// Loaded on use, so that a plain table costs none of the other formats' code or libraries.
const READERS: Record<ReadFormat, () => Promise<{ read: Reader }>> = {
  table: async () => table,
  workers: async () => workers,
  ambari: () => import("./formats/ambari"),
  cloudera: () => import("./formats/cloudera"),
  cassandra: () => import("./formats/cassandra"),
  csv: () => import("./formats/csv"),
  netbox: () => import("./formats/netbox"),
  json: () => import("./formats/json"),
  "print-topology": () => import("./formats/print-topology"),
  "dfsadmin-report": () => import("./formats/datanodes"),
  "router-report": () => import("./formats/datanodes"),
  jmx: () => import("./formats/datanodes"),
  nodetool: () => import("./formats/nodetool"),
  kubernetes: () => import("./formats/kubernetes"),
  slurm: () => import("./formats/slurm"),
  kafka: () => import("./formats/kafka"),
};

/** Formats whose lines mean nothing, and which count their own rows. */
const DOCUMENTS: readonly ReadFormat[] = ["json", "jmx", "kubernetes", "cloudera"];

// biome-ignore lint/suspicious/noControlCharactersInRegex: zip, gzip and the like start with these
const BINARY_START = /^.{0,8}[\0-\x08].{0,60}[\0-\x08]/s;

const LISTING = /^(?:FSCK started by |Topic: ?\S+\s.*PartitionCount)/m;

/** The formats that use each of the options that only some do. */
const USERS: Readonly<Record<"levels" | "columns" | "where", readonly ReadFormat[]>> = {
  levels: ["csv", "netbox", "kubernetes"],
  columns: ["csv", "netbox"],
  where: ["csv", "netbox", "kubernetes"],
};

function checkOptions(format: ReadFormat, { options, findings }: Rows): void {
  if (options.levels?.length === 0) {
    throw new TopoError(
      "invalid-option",
      "`levels` is empty. Name at least the racks' column or label.",
    );
  }
  for (const [option, formats] of Object.entries(USERS)) {
    const isGiven = Object.keys(options[option as keyof typeof USERS] ?? {}).length > 0;
    if (!isGiven || formats.includes(format)) continue;
    const message = `\`${option}\` has no effect on the ${format} format.`;
    findings.add("unused-option", undefined, message, `It is for ${formats.join(", ")}.`);
  }
}

/** Reads a host list in any format. A fault in a row becomes a finding, and the rest is read. */
export async function parseInventory(
  input: string | Uint8Array,
  options: ReadOptions = {},
): Promise<Inventory> {
  const text = withoutPrompts(normalText(input));
  const rows = new Rows(options);
  if (BINARY_START.test(text)) {
    throw rows.findings.unreadable(
      undefined,
      "This is not UTF-8 text. Save a workbook as CSV, unpack an archive, or save the file as UTF-8.",
    );
  }
  const format = options.from ?? detectFormat(text, options);
  if (format === "table" && LISTING.test(text.slice(0, 4096))) {
    const message =
      "This is a listing of replicas, which topo audit reads, and not a table of hosts.";
    throw rows.findings.unreadable(undefined, message);
  }
  if (!READ_FORMATS.includes(format)) {
    const message = `Unknown format ${format}; use one of ${READ_FORMATS.join(", ")}.`;
    throw new TopoError("unknown-format", message);
  }
  if (!DOCUMENTS.includes(format)) checkLines(text, options.file);
  checkOptions(format, rows);
  await (await READERS[format]()).read(text, rows);
  return inventoryOf(rows, format, input);
}

/** Like `parseInventory`, but throws on a malformed row or a host with two locations. */
export async function readInventory(
  input: string | Uint8Array,
  options?: ReadOptions,
): Promise<Inventory> {
  const inventory = await parseInventory(input, options);
  refuseErrors(inventory.findings.filter(isFatal));
  return inventory;
}
