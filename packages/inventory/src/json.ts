import type { HostInit } from "@topo/core";
import { cidrOf } from "./networks";
import { hasName } from "./record";
import type { HostRecord, Inventory } from "./types";

export type HostJson = HostInit & Partial<Omit<HostRecord, "line">>;

/** What `NetworkTopology.fromJSON` reads, and more that it ignores. */
export interface InventoryJson {
  readonly version: 1;
  readonly nodeGroups?: boolean;
  readonly default?: string;
  readonly networks?: readonly { readonly network: string; readonly location: string }[];
  readonly hosts: readonly HostJson[];
}

function hostToJson(host: HostRecord): HostJson {
  const { name, location, addresses, aliases, line, ...details } = host;
  return {
    name,
    location,
    ...(addresses.length > (hasName(host) ? 0 : 1) && { addresses }),
    ...(aliases.length > 0 && { aliases }),
    ...details,
  };
}

/** An inventory as plain data, which the `json` format reads back whole. */
export function inventoryToJson(inventory: Inventory): InventoryJson {
  const networks = inventory.networks.map((row) => ({
    network: cidrOf(row),
    location: row.location,
  }));
  return {
    version: 1,
    ...(inventory.nodeGroups && { nodeGroups: true }),
    ...(inventory.default !== undefined && { default: inventory.default }),
    ...(networks.length > 0 && { networks }),
    hosts: inventory.hosts.map(hostToJson),
  };
}
