import { isIPv6 } from "node:net";
import { TopoError } from "@topo/core";
import { hostKey, javaAddress } from "@topo/inventory";
import { createDns } from "./dns";
import { addressesOf, batched, type LookupOptions, namesOf } from "./lookup";

export interface Server {
  readonly address: string;
  /** The name that the address points back to: present if asked for and DNS has one. */
  readonly name?: string;
  readonly port?: number;
}

export interface ExpandOptions extends LookupOptions {
  /** Also look up each server's own name, which Kerberos needs. */
  readonly fullNames?: boolean;
}

/**
 * Hadoop's DomainNameResolver: all the servers behind one `name`, `name:port` or URI, sorted by
 * address. A name with no address is an error with the code `unknown-service`.
 */
export async function expandService(
  service: string,
  options: ExpandOptions = {},
): Promise<Server[]> {
  const { dns = createDns(), fullNames = false } = options;
  const { host, port } = parseEndpoint(service);
  const addresses = (await addressesOf(host, dns)).sort(compareAddresses);
  if (addresses.length === 0) {
    throw new TopoError("unknown-service", `DNS has no address for ${host}. Check its spelling.`);
  }
  const lookUpNames = batched((address) => namesOf(address, dns), options);
  const names = fullNames ? await lookUpNames(addresses) : [];
  return addresses.map((address, index) => {
    const name = names[index]?.sort()[0];
    return { address, ...(name && { name }), ...(port !== undefined && { port }) };
  });
}

/** Splits `host`, `host:port`, `[v6]:port` or `hdfs://host:port/path`. */
export function parseEndpoint(text: string): { host: string; port: number | undefined } {
  const authority = text.trim().replace(/^[a-z][a-z0-9+.-]*:\/\/([^/]*).*$/i, "$1");
  const [, host = authority, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(authority) ?? [];
  const isHost = /^[^\s:/]+$/.test(host) || javaAddress(hostKey(host)) !== undefined;
  if (!isHost || Number(port) > 65_535) {
    throw new TopoError("invalid-name", `Write the service as name or name:port, not "${text}".`);
  }
  return { host, port: port === undefined ? undefined : Number(port) };
}

function compareAddresses(a: string, b: string): number {
  const family = Number(a.includes(":")) - Number(b.includes(":"));
  return family || a.localeCompare(b, "en", { numeric: true });
}

/** `host:port`, with an IPv6 address in brackets. */
export function formatEndpoint(host: string, port: number | undefined): string {
  if (port === undefined) return host;
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}
