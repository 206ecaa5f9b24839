import { TopoError } from "@topo/core";
import { groupBy, someOf } from "topo-internal";
import { javaAddress } from "../hosts/address";
import { Findings } from "../hosts/findings";
import { namesOf } from "../hosts/record";
import { hostKey } from "../hosts/spelling";
import type { Finding, Inventory } from "../hosts/types";
import { entryText } from "../hosts-file/json";
import { GENERATED_MARK, type HostsEntry } from "../hosts-file/types";
import type { ListedHost } from "../read/formats/workers";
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
  if (dataNodes?.length === 0) {
    const message = "The list of DataNodes is empty, and an empty dfs.hosts admits every host.";
    throw new TopoError("no-hosts", message);
  }
  const addresses = dataNodes
    ? dataNodes.flatMap((node) => placedAddresses(node, inventory, found))
    : inventory.hosts.flatMap((host) => addressesOf(host, found));
  return [...new Set(addresses)];
}

/** The addresses that a name or an address stands for, as far as the table and the look-ups tell. */
export function addressesFor(
  name: string,
  inventory: Inventory,
  found: FoundAddresses,
): readonly string[] {
  const address = javaAddress(hostKey(name));
  if (address) return [address];
  const host = inventory.find(name);
  return host ? addressesOf(host, found) : (found.get(name) ?? []);
}

function placedAddresses(node: ListedHost, inventory: Inventory, found: FoundAddresses) {
  const placed = addressesFor(node.name, inventory, found).filter(
    (address) => inventory.find(node.name) ?? inventory.locate(address),
  );
  if (placed.length > 0) return placed;
  const message = `The table gives ${node.name} no address with a rack. Add a row with its address, or have names looked up with \`addresses\`.`;
  throw new TopoError("unmapped-host", message, node);
}

/** Why the table alone cannot name every DataNode. With none of these, its addresses are all of them. */
export function omissions(inventory: Inventory, found: FoundAddresses): Finding[] {
  const { hosts, networks, file } = inventory;
  const bare = hosts.filter((host) => addressesOf(host, found).length === 0);
  const findings = new Findings(file);
  if (bare[0]) {
    const message = `No address is known for ${someOf(namesOf(bare))}, and dfs.hosts lists DataNodes by address.`;
    const fix = "Add their addresses, or have them looked up with `addresses`.";
    findings.add("not-admitted", bare[0].line, message, fix);
  }
  if (networks[0]) {
    const message =
      "A CIDR row does not say which hosts are DataNodes, and dfs.hosts must list each.";
    findings.add("not-admitted", networks[0].line, message, "List all DataNodes with `dataNodes`.");
  }
  return findings.list;
}

/** Hadoop reads each entry as a URI's authority, so an IPv6 address needs brackets. */
export function includeFileText(addresses: readonly string[]): string {
  const entries = addresses.map((address) => (address.includes(":") ? `[${address}]` : address));
  return `${GENERATED_MARK}\n${entries.join("\n")}\n`;
}

/**
 * The same for `CombinedHostFileManager`. An address keeps all that its deployed entries say, except
 * an upgrade domain where the table has one.
 */
export function includeFileJson(
  addresses: readonly string[],
  inventory: Inventory,
  found: FoundAddresses,
  deployed: readonly HostsEntry[],
): string {
  const domains = new Map(
    inventory.hosts.flatMap((host) =>
      host.upgradeDomain ? addressesOf(host, found).map((at) => [at, host.upgradeDomain]) : [],
    ),
  );
  const earlier = groupBy(
    deployed.flatMap((entry) =>
      addressesFor(entry.host, inventory, found).map((host) => ({ ...entry, host })),
    ),
    ({ host }) => host,
  );
  const lines = addresses.flatMap((host) => {
    const own = earlier.get(host) ?? [];
    // Only an entry with no port admits every DataNode of the machine.
    const whole = own.some(({ port }) => !port)
      ? []
      : [{ host, upgradeDomain: own[0]?.upgradeDomain }];
    return [...whole, ...own].map(
      (entry) =>
        `  ${entryText({ ...entry, upgradeDomain: domains.get(host) ?? entry.upgradeDomain })}`,
    );
  });
  return `[\n${lines.join(",\n")}\n]\n`;
}
