import { hostKey, type Inventory, javaAddress } from "@topo/inventory";
import { agreedLocation } from "../answer";
import type { Dns } from "../dns/dns";
import { addressesOf, batched, type LookupOptions, namesOf } from "../dns/lookup";
import type { Resolver } from "../resolver";

/**
 * Answers from an inventory. Only when given `dns` does it look up the hosts that no row lists, so
 * that a table of names answers for addresses, and the other way round.
 */
export function inventoryResolver(inventory: Inventory, options: LookupOptions = {}): Resolver {
  const { dns } = options;
  return {
    resolve: dns
      ? batched((host) => locateByDns(inventory, host, dns), options)
      : async (names) => names.map(inventory.locate),
    fallback: inventory.fallback,
  };
}

async function locateByDns({ find, locate }: Inventory, host: string, dns: Dns) {
  const listed = find(host);
  if (listed) return listed.location;
  const isAddress = javaAddress(hostKey(host)) !== undefined;
  const spellings = await (isAddress ? namesOf : addressesOf)(host, dns);
  const exact = spellings.map((spelling) => find(spelling)?.location);
  // Exact rows come before CIDR rows. Of several networks, Hadoop would see the first address's.
  return agreedLocation(host, exact) ?? [host, ...spellings].map(locate).find(Boolean);
}
