// NetBox's device list as CSV. It lists whatever stands in a rack, and servers that stand in none.

import { joinLevels } from "../row-text";
import type { Reader, Rows } from "../rows";
import { HEADERS, headerKey } from "../sheet/headers";
import { Sheet, type SheetRow } from "../sheet/sheet";
import { HostColumns } from "../sheet/sheet-hosts";

const NO_HOST_ROLE = /\b(?:switch|router|firewall|panel|pdu|ups|console)/i;

function hostRows(sheet: Sheet, columns: HostColumns, rows: Rows): SheetRow[] {
  const filtered = Object.keys(rows.options.where ?? {}).map(headerKey);
  const isRoleChosen = HEADERS.role.some((key) => filtered.includes(key));
  const skipped: number[] = [];
  const kept = sheet.records.filter((row) => {
    const isEquipment = !isRoleChosen && NO_HOST_ROLE.test(columns.cell("role", row));
    if (columns.cell("name", row) !== "" && !isEquipment) return true;
    skipped.push(row.line);
    return false;
  });
  if (skipped.length > 0) {
    rows.findings.addForLines(
      "skipped-row",
      skipped,
      `Left out for having no name, or a role such as switch or patch panel: ${skipped.length} of the devices.`,
      "Choose the devices with --where Role=Server.",
    );
  }
  return kept;
}

export const read: Reader = (text, rows) => {
  const sheet = new Sheet(text, rows);
  const columns = new HostColumns(sheet);
  const devices = hostRows(sheet, columns, rows);
  const levels = columns
    .levels()
    .filter((at, index, all) => index === all.length - 1 || devices.some(({ cells }) => cells[at]));
  for (const row of devices) {
    if (!row.cells[levels.at(-1)!]) {
      rows.unracked(columns.cell("name", row), row.line, "Give it a rack in NetBox.");
      continue;
    }
    // Region and Location are optional there, yet all hosts need one depth.
    const values = levels.map((at) => row.cells[at] || `no-${headerKey(sheet.headers[at]!)}`);
    const host = columns.host(row, joinLevels(values));
    if (host) rows.host({ ...host, name: host.name.replaceAll("/", "-") });
  }
};
