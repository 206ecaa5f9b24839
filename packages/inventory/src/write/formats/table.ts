import { cidrOf } from "../../hosts/networks";
import { hasName } from "../../hosts/record";
import type { Writer } from "../target";

/** One word that a table reads as a name: no comment, no quotes and no separator at its end. */
export const TABLE_NAME = /^(?![#"'“<{]|\[[{\]]|-$|[-=]>$|[^:]*:$)\S*[^\s,;=|]$/;

export const withoutBlanks = (location: string) => location.replace(/\s/g, "_");

export const writer: Writer = {
  holds: ["locations", "addresses", "networks", "default"],
  *write({ hosts, networks, default: stated }, target) {
    const locationOf = target.locations(withoutBlanks);
    // Lone names and lone addresses would be read as pairs, unless a dash says "no address".
    const hasLoneAddress = !hosts.every(hasName);
    for (const host of hosts) {
      const row = `${target.name(host.name, TABLE_NAME, host)} ${locationOf(host.location)}`;
      const addresses = host.addresses.slice(hasName(host) ? 0 : 1);
      if (addresses.length === 0) yield hasLoneAddress && hasName(host) ? `- ${row}` : row;
      for (const address of addresses) yield `${address} ${row}`;
    }
    for (const network of networks) yield `${cidrOf(network)} ${locationOf(network.location)}`;
    if (stated) yield `default ${locationOf(stated)}`;
  },
};
