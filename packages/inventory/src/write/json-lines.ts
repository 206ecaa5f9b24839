import { cidrOf } from "../hosts/networks";
import { hasName } from "../hosts/record";
import type { HostRecord, Inventory } from "../hosts/types";

function hostToJson(host: HostRecord): string {
  const { addresses, aliases } = host;
  return JSON.stringify({
    ...host,
    addresses: addresses.length > (hasName(host) ? 0 : 1) ? addresses : undefined,
    aliases: aliases.length > 0 ? aliases : undefined,
    line: undefined,
  });
}

/**
 * An inventory as JSON, which both the `json` format and `NetworkTopology.fromJSON` read. Each host
 * has a line of its own, so a change to a host is a change to a line.
 */
export function* inventoryJsonLines(inventory: Inventory): Generator<string> {
  const { hosts, nodeGroups } = inventory;
  const networks = inventory.networks.map((row) => ({
    network: cidrOf(row),
    location: row.location,
  }));
  yield "{";
  yield '  "version": 1,';
  if (nodeGroups) yield '  "nodeGroups": true,';
  if (inventory.default) yield `  "default": ${JSON.stringify(inventory.default)},`;
  if (networks.length > 0) yield `  "networks": ${JSON.stringify(networks)},`;
  yield '  "hosts": [';
  for (const host of hosts) yield `    ${hostToJson(host)}${host === hosts.at(-1) ? "" : ","}`;
  yield "  ]";
  yield "}";
}
