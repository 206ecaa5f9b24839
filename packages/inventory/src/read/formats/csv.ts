// A spreadsheet's export: columns by header, with a full path or one column for each level.
import type { Reader } from "../rows";
import { joinHandKeptRows } from "../same-host";
import { HostColumns } from "../sheet/host-columns";
import { locator } from "../sheet/levels";
import { Sheet } from "../sheet/sheet";

export const read: Reader = async (text, rows) => {
  const sheet = await Sheet.read(text, rows);
  const columns = new HostColumns(sheet);
  const levels = columns.levels(sheet.records);
  columns.addHosts(sheet.records, locator(sheet, levels));
  // With a column for each, a name and an address that belong together share a row.
  if (!columns.has("name") || !columns.has("address")) joinHandKeptRows(rows.roster);
};
