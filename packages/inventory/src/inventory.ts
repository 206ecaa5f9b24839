import { TopoError } from "@topo/core";
import { PLAIN_ADDRESS } from "./address";
import { settleDepth } from "./depth";
import { fallbackLocation } from "./fallback";
import { inLineOrder } from "./findings";
import type { HostRow } from "./record";
import { locationFault, tidyLocation } from "./row-text";
import { Rows } from "./rows";
import { hostKey, PLAIN_NAME, shortName } from "./spelling";
import type { TidyTable } from "./tidy-table";
import type { Inventory, ReadFormat, ReadOptions } from "./types";

function givenDefault(text: string | undefined): { location: string } | undefined {
  if (text === undefined) return undefined;
  const location = tidyLocation(text);
  const fault = locationFault(location, "--default");
  if (fault) throw new TopoError("invalid-location", fault.join(" "));
  return { location };
}

/** The inventory of all the rows that were handed over. */
export function inventoryOf(rows: Rows, format: ReadFormat, input?: Inventory["input"]): Inventory {
  const { roster, nodeGroups, options, networks: networkIndex } = rows;
  const stated = givenDefault(options.default) ?? rows.statedDefault;
  const depth = settleDepth(rows, stated);
  const networks = networkIndex.longestFirst();
  return {
    format,
    file: options.file,
    input,
    hosts: roster.hosts,
    networks,
    findings: inLineOrder(rows.findings.list),
    depth,
    nodeGroups,
    default: stated?.location,
    fallback: stated?.location ?? fallbackLocation(depth, { nodeGroups }),
    find: (text) => roster.index.find(text),
    locate: (text) =>
      roster.index.find(text)?.location ??
      (networks.length > 0 ? networkIndex.match(hostKey(text.trim()))?.location : undefined),
  };
}

// Past these, reading a tidy table whole is cheaper than looking for each name in it.
const MAX_SCANS = 10;
const MAX_SCANNED_ROWS = 100;

/** A tidy table answers most look-ups itself; it is read whole once, if more is asked for. */
export function tidyInventory(
  table: TidyTable,
  input: Inventory["input"],
  { file, nodeGroups = false }: ReadOptions,
  readRows: (part?: string) => Inventory,
): Inventory {
  let read: Inventory | undefined;
  let scans = 0;
  const full = () => {
    read ??= readRows();
    return read;
  };
  // Only rows that share a name's first label can fit it, so the matching rules need see no others.
  const rowsFor = (key: string) => {
    if (read || !PLAIN_NAME.test(key) || ++scans > MAX_SCANS) return full();
    const rows = table.rowsLabelled(shortName(key) ?? key);
    return rows.length > MAX_SCANNED_ROWS ? full() : readRows(rows.join(""));
  };
  const locateSpelled = (text: string) => {
    if (text.includes("/")) return full().locate(text);
    const key = hostKey(text);
    return table.locate(key) ?? (PLAIN_ADDRESS.test(key) ? undefined : rowsFor(key).locate(text));
  };
  return {
    format: "table",
    file,
    input,
    get hosts() {
      return full().hosts;
    },
    networks: [],
    findings: [],
    depth: table.depth,
    nodeGroups,
    default: undefined,
    fallback: fallbackLocation(table.depth, { nodeGroups }),
    find: (text) => full().find(text),
    locate: (text) => table.locate(text) ?? locateSpelled(text),
  };
}

/** An inventory of hosts that came from no file. As with `parseInventory`, faults become findings. */
export function createInventory(hosts: Iterable<HostRow>, options: ReadOptions = {}): Inventory {
  const rows = new Rows(options);
  // The caller has told its hosts apart, so two on one machine stay two wherever they stand.
  rows.roster.listsServers = true;
  for (const host of hosts) rows.host(host);
  return inventoryOf(rows, options.from ?? "table");
}
