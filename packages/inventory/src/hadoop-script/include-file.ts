import { TopoError } from "@topo/core";
import { javaAddress } from "../hosts/address";
import { hostKey } from "../hosts/spelling";
import type { Inventory } from "../hosts/types";
import type { ListedHost } from "../read/formats/workers";
import { GENERATED_MARK } from "./script-text";
import { addressesOf, type FoundAddresses } from "./spellings";

/**
 * The addresses that may join: those of the given DataNodes, or else of all hosts. Never names: the
 * NameNode would admit whatever address a name has, whether or not the script knows it.
 */
export function admittedAddresses(
  inventory: Inventory,
  found: FoundAddresses,
  dataNodes: readonly ListedHost[] | undefined,
): string[] {
  const addresses = dataNodes
    ? dataNodes.flatMap((node) => placedAddresses(node, inventory, found))
    : inventory.hosts.flatMap((host) => addressesOf(host, found));
  return [...new Set(addresses)];
}

function placedAddresses(node: ListedHost, inventory: Inventory, found: FoundAddresses) {
  const host = inventory.find(node.name);
  const address = javaAddress(hostKey(node.name));
  const candidates = address ? [address] : (found.get(node.name) ?? []);
  const placed =
    host && !address
      ? addressesOf(host, found)
      : candidates.filter((candidate) => inventory.locate(candidate) !== undefined);
  if (placed.length > 0) return placed;
  const message = `The table gives ${node.name} no address with a rack. Add a row with its address, or let names be looked up with --lookup.`;
  throw new TopoError("unmapped-host", message, node);
}

/** Hadoop reads each entry as a URI's authority, so an IPv6 address needs brackets. */
export function includeFileText(addresses: readonly string[]): string {
  const entries = addresses.map((address) => (address.includes(":") ? `[${address}]` : address));
  return `${[GENERATED_MARK, ...entries].join("\n")}\n`;
}
