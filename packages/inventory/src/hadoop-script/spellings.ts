import { TopoError } from "@topo/core";
import { hostKeys } from "../hosts/record";
import { shortName } from "../hosts/spelling";
import type { HostRecord, Inventory } from "../hosts/types";

/** Addresses, as Java spells them, for names that the table lists without one. */
export type FoundAddresses = ReadonlyMap<string, readonly string[]>;

export function addressesOf(host: HostRecord, found: FoundAddresses): readonly string[] {
  return host.addresses.length > 0 ? host.addresses : (found.get(host.name) ?? []);
}

/** Every spelling of a host that Hadoop may pass, worked out now so that a call only looks one up. */
export function spellingsOf(host: HostRecord, found: FoundAddresses): Set<string> {
  const keys = hostKeys(host);
  const shortNames = keys.flatMap((key) => shortName(key) ?? []);
  return new Set([...keys, host.name, ...host.aliases, ...shortNames, ...addressesOf(host, found)]);
}

/** The table's own answers, and those for the addresses that were looked up. */
export function locator(inventory: Inventory, found: FoundAddresses): Inventory["locate"] {
  const lookedUp = new Map<string, string>();
  for (const host of inventory.hosts) {
    const isOwn = host.addresses.length > 0;
    for (const address of addressesOf(host, found)) {
      const other = isOwn
        ? inventory.locate(address)
        : (lookedUp.get(address) ?? inventory.find(address)?.location ?? host.location);
      if (other !== host.location) {
        const message = `${host.name} at ${host.location} has the address ${address}, which is in another rack too. A NameNode tells hosts apart by address alone, so give each host its own.`;
        throw new TopoError("conflicting-host", message, { file: inventory.file, line: host.line });
      }
      if (!isOwn) lookedUp.set(address, host.location);
    }
  }
  return (spelling) => lookedUp.get(spelling) ?? inventory.locate(spelling);
}
