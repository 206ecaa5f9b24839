import { locationDepth, TopoError } from "@topo/core";
import { fallbackLocation } from "../hosts/fallback";
import { inLineOrder } from "../hosts/findings";
import type { HostRow } from "../hosts/record";
import { hostKey } from "../hosts/spelling";
import type { Inventory, ReadFormat, ReadOptions } from "../hosts/types";
import { settleDepth } from "./depth";
import { locationFault, tidyLocation } from "./row-text";
import { Rows } from "./rows";

function givenDefault(text: string | undefined): { location: string } | undefined {
  if (text === undefined) return undefined;
  const location = tidyLocation(text);
  const fault = locationFault(location, "`default`");
  if (fault) throw new TopoError("invalid-location", fault.join(" "));
  return { location };
}

/** The inventory of all the rows that were handed over. */
export function inventoryOf(rows: Rows, format: ReadFormat, input?: Inventory["input"]): Inventory {
  const { roster, nodeGroups, options, networks: networkIndex } = rows;
  const stated = givenDefault(options.default) ?? rows.statedDefault;
  const depth = settleDepth(rows, stated);
  const fallback = stated?.location ?? fallbackLocation(depth, { nodeGroups });
  rows.placeRackless(fallback);
  const networks = networkIndex.longestFirst();
  return {
    format,
    file: options.file,
    input,
    get hosts() {
      return roster.hosts;
    },
    networks,
    findings: inLineOrder(rows.findings.list),
    depth: depth || (roster.hosts.length > 0 ? locationDepth(fallback) : 0),
    nodeGroups,
    default: stated?.location,
    fallback,
    find: (text) => roster.index.find(text),
    require(text) {
      const host = roster.index.find(text);
      if (host) return host;
      const message = `No single host of ${options.file ?? "the table"} matches ${text}.`;
      throw new TopoError("unknown-host", message);
    },
    locate: (text) =>
      roster.index.find(text)?.location ??
      (networks.length > 0 ? networkIndex.match(hostKey(text.trim()))?.location : undefined),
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
