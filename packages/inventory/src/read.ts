import { refuseFindings } from "./findings";
import { inventoryOf } from "./inventory";
import { read as readTable } from "./readers/table";
import { Rows } from "./rows";
import { normalText } from "./text";
import type { Inventory, ReadOptions } from "./types";

/** Reads a host list in any format. A fault in a row becomes a finding, and the rest is read. */
export async function parseInventory(
  input: string | Uint8Array,
  options: ReadOptions = {},
): Promise<Inventory> {
  const rows = new Rows(options);
  readTable(normalText(input), rows);
  return inventoryOf(rows, "table", input);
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
