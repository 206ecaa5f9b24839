import { isIPv6 } from "node:net";
import { TopoError } from "@topo/core";

const MAX_PORT = 65_535;

/** Splits `host`, `host:port`, `[v6]:port` or `hdfs://host:port/path`. */
export function parseEndpoint(text: string): { host: string; port: number | undefined } {
  const authority = text.trim().replace(/^[a-z][a-z0-9+.-]*:\/\/([^/]*).*$/i, "$1");
  if (isIPv6(authority)) return { host: authority, port: undefined };
  const [, bracketed, plain, digits] = /^(?:\[(.+)\]|([^\s:/]+))(?::(\d+))?$/.exec(authority) ?? [];
  const host = bracketed ?? plain;
  const port = digits === undefined ? undefined : Number(digits);
  if (host && (port === undefined || (port >= 1 && port <= MAX_PORT))) return { host, port };
  const message = `Write "${text}" as host or host:port, with a port from 1 to ${MAX_PORT}.`;
  throw new TopoError("invalid-name", message);
}

/** `host:port`, with an IPv6 address in brackets. */
export function formatEndpoint(host: string, port: number | undefined): string {
  if (port === undefined) return host;
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}
