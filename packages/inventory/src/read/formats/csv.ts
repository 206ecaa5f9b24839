// A spreadsheet's export: columns by header, with a full path or one column for each level.
import type { Reader } from "../rows";
import { joinHandKeptRows } from "../same-host";
import { Sheet } from "../sheet/sheet";
import { HostColumns, locationOf } from "../sheet/sheet-hosts";

export const read: Reader = (text, rows) => {
  const sheet = new Sheet(text, rows);
  const columns = new HostColumns(sheet);
  const levels = columns.levels();
  for (const row of sheet.records) {
    const host = columns.host(row, locationOf(levels.map((at) => row.cells[at] ?? "")));
    if (!host) continue;
    const mayBeRule = /\/\d+$|^default$/i.test(host.name) && !host.addresses?.length;
    if (mayBeRule) rows.entry(host.name, host.location, row.line);
    else rows.host(host);
  }
  // With a column for each, a name and an address that belong together share a row.
  if (!columns.has("name") || !columns.has("address")) joinHandKeptRows(rows.roster);
};
