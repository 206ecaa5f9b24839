// NetBox's device list as CSV. It lists whatever stands in a rack, and servers that stand in none.

import { counted } from "topo-internal";
import { joinLevels } from "../row-text";
import type { Reader, Rows } from "../rows";
import { HEADERS, headerKey } from "../sheet/headers";
import { HostColumns } from "../sheet/host-columns";
import { Sheet, type SheetRow } from "../sheet/sheet";

const NO_HOST_ROLE = /\b(?:switch|router|firewall|panel|pdu|ups|console)/i;

function hostRows(sheet: Sheet, columns: HostColumns, rows: Rows): SheetRow[] {
  const filtered = Object.keys(rows.options.where ?? {}).map(headerKey);
  const isRoleChosen = HEADERS.role.some((key) => filtered.includes(key));
  const skipped: number[] = [];
  const kept = sheet.records.filter((row) => {
    const isEquipment = !isRoleChosen && NO_HOST_ROLE.test(columns.cell("role", row));
    if (columns.cell("name", row) !== "" && !isEquipment) return true;
    skipped.push(sheet.grid.lines[row]!);
    return false;
  });
  if (skipped.length > 0) {
    rows.findings.addForLines(
      "skipped-row",
      skipped,
      `Left out ${counted(skipped.length, "device")} with no name, or with a role such as switch or patch panel.`,
      "Choose the devices with `where`, such as Role=Server.",
    );
  }
  return kept;
}

export const read: Reader = async (text, rows) => {
  const sheet = await Sheet.read(text, rows);
  const columns = new HostColumns(sheet);
  const devices = hostRows(sheet, columns, rows);
  const levels = columns
    .levels(devices)
    .filter(
      (at, index, all) => index === all.length - 1 || devices.some((row) => sheet.values(at)[row]),
    );
  const hasRack = (row: SheetRow) => sheet.values(levels.at(-1)!)[row] !== "";
  for (const row of devices) {
    if (!hasRack(row))
      rows.unracked(columns.cell("name", row), sheet.grid.lines[row]!, "Give it a rack in NetBox.");
  }
  // Region and Location are optional there, yet all hosts need one depth.
  const locate = (row: SheetRow) =>
    joinLevels(levels.map((at) => sheet.values(at)[row] || `no-${headerKey(sheet.headers[at]!)}`));
  columns.addHosts(devices.filter(hasRack), locate, (name) => name.replaceAll("/", "-"));
};
