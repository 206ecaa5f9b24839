import { cidrOf } from "../../hosts/networks";
import { hasName } from "../../hosts/record";
import type { HostRecord } from "../../hosts/types";
import { cellFor } from "../../syntax/cells";
import type { Writer } from "../target";

const COLUMNS: readonly [header: string, cell: (host: HostRecord) => string | undefined][] = [
  ["name", (host) => host.name],
  ["location", (host) => host.location],
  ["address", (host) => host.addresses.slice(hasName(host) ? 0 : 1).join(" ")],
  ["aliases", (host) => host.aliases.join(" ")],
  ["weight", (host) => host.weight?.toString()],
  ["storage_types", (host) => host.storageTypes?.join(" ")],
  ["in_service", (host) => (host.inService === false ? "false" : undefined)],
  ["upgrade_domain", (host) => host.upgradeDomain],
];

function encodeCell(text = ""): string {
  const inert = cellFor(text);
  return /[",;\n\r\t]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export const writer: Writer = {
  holds: [
    "locations",
    "addresses",
    "aliases",
    "weights",
    "storage types",
    "service states",
    "upgrade domains",
    "networks",
    "default",
  ],
  *write({ hosts, networks, default: stated }, target) {
    const columns = COLUMNS.filter(([, cell], at) => at < 3 || hosts.some(cell));
    const row = (cells: readonly (string | undefined)[]) =>
      columns.map((_, at) => encodeCell(cells[at])).join(",");
    yield row(columns.map(([header]) => header));
    for (const host of hosts) {
      target.name(host.name, /^[^#]/, host);
      for (const alias of host.aliases) target.name(alias, /^[^\s,;|]+$/, host);
      yield row(columns.map(([, cell]) => cell(host)));
    }
    for (const network of networks) yield row([cidrOf(network), network.location]);
    if (stated) yield row(["default", stated]);
  },
};
