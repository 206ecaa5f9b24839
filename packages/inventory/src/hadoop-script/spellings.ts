import { TopoError } from "@topo/core";
import { hostKeys } from "../hosts/record";
import { shortName } from "../hosts/spelling";
import type { HostRecord, Inventory } from "../hosts/types";
import type { Entry } from "./lookup-function";

/** Addresses, as Java spells them, for names that the table lists without one. */
export type FoundAddresses = ReadonlyMap<string, readonly string[]>;

export function addressesOf(host: HostRecord, found: FoundAddresses): readonly string[] {
  return host.addresses.length > 0 ? host.addresses : (found.get(host.name) ?? []);
}

/** Every spelling that Hadoop may pass, with the library's own answer for it. */
export function spellingsOf(inventory: Inventory, found: FoundAddresses): Entry[] {
  const locations = new Map<string, string>();
  for (const host of inventory.hosts) {
    const keys = hostKeys(host);
    const shortNames = keys.flatMap((key) => shortName(key) ?? []);
    for (const spelling of new Set([...keys, host.name, ...host.aliases, ...shortNames])) {
      const location = inventory.locate(spelling);
      if (location !== undefined) locations.set(spelling, location);
    }
  }
  for (const host of inventory.hosts) {
    for (const address of addressesOf(host, found)) {
      const isShared = host.addresses.includes(address) && !locations.has(address);
      if (isShared || (locations.get(address) ?? host.location) !== host.location) {
        const message = `${host.name} at ${host.location} has the address ${address}, which is in another rack too. A NameNode tells hosts apart by address alone; give each its own.`;
        throw new TopoError("conflicting-host", message, { file: inventory.file, line: host.line });
      }
      locations.set(address, host.location);
    }
  }
  return [...locations];
}
