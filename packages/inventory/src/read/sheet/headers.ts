import type { ReadOptions } from "../../hosts/types";

// The column names that inventories use, each list in order of preference.
export const HEADERS = {
  name: [
    "hostname",
    "host",
    "fqdn",
    "name",
    "nodename",
    "node",
    "servername",
    "server",
    "datanode",
    "devicename",
    "device",
    "machine",
  ],
  address: [
    "addresses",
    "address",
    "ip",
    "ips",
    "ipaddress",
    "ipaddresses",
    "ipaddr",
    "primaryip",
    "hostip",
    "ipv4",
    "ipv4address",
    "primaryip4",
    "primaryipv4",
    "ipv6",
    "ipv6address",
    "primaryip6",
    "primaryipv6",
    "cidr",
    "subnet",
  ],
  aliases: ["aliases", "alias", "fqdn", "shortname"],
  location: ["networklocation", "rackpath", "topology", "path", "location"],
  weight: ["weight"],
  storageTypes: ["storagetypes", "storagetype"],
  inService: ["inservice"],
  status: ["status", "state"],
  role: ["role", "devicerole"],
  upgradeDomain: ["upgradedomain"],
} as const;

const RACK_HEADERS = ["rack", "rackname", "rackid", "racknumber", "rackno", "cabinet"];

/** Widest first. */
export const LEVEL_HEADERS = [
  ["region"],
  ["site", "sitename"],
  ["datacenter", "datacentre", "dc"],
  ["zone", "availabilityzone", "az"],
  ["location", "rackgroup"],
  ["room", "hall"],
  ["pod"],
  ["row"],
  RACK_HEADERS,
  ["nodegroup"],
];

/** `IP Address`, `ip_address` and `ipAddress` are one header. */
export function headerKey(header: string): string {
  return header.toLowerCase().replace(/[\s_."'-]/g, "");
}

/** True when the cells name a column of hosts and a column of locations. */
export function isHeaderRow(cells: readonly string[], options: ReadOptions = {}): boolean {
  const keys = cells.map(headerKey);
  const has = (names: readonly string[]) => keys.some((key) => names.includes(key));
  const given = [...Object.values(options.columns ?? {}), ...(options.levels ?? [])];
  if (has(given.map(headerKey))) return true;
  return (
    (has(HEADERS.name) || has(HEADERS.address)) &&
    (has(HEADERS.location) || LEVEL_HEADERS.some(has) || keys.includes("level1"))
  );
}

export interface Header {
  readonly cells: readonly string[];
  readonly delimiter: string;
  readonly offset: number;
  readonly line: number;
}

export const HEADER_WITHIN_LINES = 30;

/** A comment, or a plain table's row that ends in one. A sheet's first column may be headed `#`. */
const IS_NO_HEADER = /^\s*#(?![,;])|\s\/\S*\s+#/;

/** The header of a delimited file. Titles, comments and empty rows may stand above it. */
export function findHeader(text: string, options: ReadOptions): Header | undefined {
  let offset = 0;
  for (const [index, content] of text.split("\n", HEADER_WITHIN_LINES).entries()) {
    for (const delimiter of IS_NO_HEADER.test(content) ? "" : ",;\t|") {
      const cells = content.split(delimiter, 1000);
      if (cells.length < 2 || !isHeaderRow(cells, options)) continue;
      return { cells, delimiter, offset, line: index + 1 };
    }
    offset += content.length + 1;
  }
  return undefined;
}
