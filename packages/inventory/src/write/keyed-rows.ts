import { bareName, hasName } from "../hosts/record";
import { hostKey, parseSpelling } from "../hosts/spelling";
import type { HostRecord, Inventory } from "../hosts/types";

type KeyedRow = readonly [key: string, host: HostRecord];

/**
 * One row for each name and address, for formats that map single keys. Readers take a name and the
 * address after it for one host, so addresses with no name come first and names with none last.
 */
export function keyedRows(inventory: Inventory, holds = (_address: string) => true): KeyedRow[] {
  const [unnamed, paired, unaddressed]: [KeyedRow[], KeyedRow[], KeyedRow[]] = [[], [], []];
  for (const host of inventory.hosts) {
    const addresses = host.addresses.filter(holds).map((address): KeyedRow => [address, host]);
    const name: KeyedRow = [bareName(host), host];
    if (hasName(host) && addresses.length > 0) paired.push(name, addresses.shift()!);
    else if (hasName(host)) unaddressed.push(name);
    unnamed.push(...addresses);
    for (const alias of host.aliases) {
      if (inventory.locate(alias) === host.location)
        unaddressed.push([parseSpelling(alias).bare, host]);
    }
  }
  // Servers on one machine share their keys.
  const seen = new Set<string>();
  return [...unnamed, ...paired, ...unaddressed].filter(
    ([key]) => seen.size < seen.add(hostKey(key)).size,
  );
}
