import { TopoError } from "@topo/core";
import { detectFormat } from "./detect";
import { refuseFindings } from "./findings";
import { inventoryOf, tidyInventory } from "./inventory";
import { checkLines } from "./limits";
import * as table from "./readers/table";
import * as workers from "./readers/workers";
import { type Reader, Rows } from "./rows";
import { normalText } from "./text";
import { TidyTable } from "./tidy-table";
import { type Inventory, READ_FORMATS, type ReadFormat, type ReadOptions } from "./types";

// Loaded on use, so that a plain table costs none of the other formats' code or libraries.
const READERS: Record<ReadFormat, () => Promise<{ read: Reader }>> = {
  table: async () => table,
  workers: async () => workers,
  ambari: () => import("./readers/ambari"),
  cloudera: () => import("./readers/cloudera"),
  cassandra: () => import("./readers/cassandra"),
  csv: () => import("./readers/csv"),
  netbox: () => import("./readers/netbox"),
  json: () => import("./readers/json"),
  "print-topology": () => import("./readers/print-topology"),
  kubernetes: () => import("./readers/kubernetes"),
  slurm: () => import("./readers/slurm"),
  kafka: () => import("./readers/kafka"),
};

/** Formats whose lines mean nothing, and which count their own rows. */
const DOCUMENTS: readonly ReadFormat[] = ["json", "kubernetes", "cloudera"];

// biome-ignore lint/suspicious/noControlCharactersInRegex: zip, gzip and the like start with these
const BINARY_START = /^.{0,8}[\0-\x08].{0,60}[\0-\x08]/s;

/** Reads a host list in any format. A fault in a row becomes a finding, and the rest is read. */
export async function parseInventory(
  input: string | Uint8Array,
  options: ReadOptions = {},
): Promise<Inventory> {
  const text = normalText(input);
  const mayBeTidy = (options.from ?? "table") === "table" && options.default === undefined;
  const tidy = mayBeTidy ? TidyTable.of(text) : undefined;
  if (tidy) {
    return tidyInventory(tidy, input, options, (part = text) => {
      const rows = new Rows(options);
      rows.roster.keysAreUnique = true;
      table.read(part, rows);
      return inventoryOf(rows, "table");
    });
  }

  const rows = new Rows(options);
  if (BINARY_START.test(text)) {
    throw rows.findings.unreadable(
      undefined,
      "This is not UTF-8 text. Save a workbook as CSV, unpack an archive, or save the file as UTF-8.",
    );
  }
  const format = options.from ?? detectFormat(text, options);
  if (!READ_FORMATS.includes(format)) {
    const message = `Unknown format ${format}; use one of ${READ_FORMATS.join(", ")}.`;
    throw new TopoError("unknown-format", message);
  }
  if (!DOCUMENTS.includes(format)) checkLines(text, options.file);
  (await READERS[format]()).read(text, rows);
  return inventoryOf(rows, format, input);
}

/** Like `parseInventory`, but throws on a malformed row or a host with two locations. */
export async function readInventory(
  input: string | Uint8Array,
  options?: ReadOptions,
): Promise<Inventory> {
  const inventory = await parseInventory(input, options);
  refuseFindings(inventory.findings, ["malformed-line", "conflicting-host"]);
  return inventory;
}
