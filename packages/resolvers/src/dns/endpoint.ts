import { isIPv6 } from "node:net";
import { TopoError } from "@topo/core";
import { splitPort, withPort } from "topo-internal";

const MAX_PORT = 65_535;

/** Splits `host`, `host:port`, `[v6]:port` or `hdfs://host:port/path`. */
export function parseEndpoint(text: string): { host: string; port: number | undefined } {
  const authority = text.trim().replace(/^[a-z][a-z0-9+.-]*:\/\/([^/]*).*$/i, "$1");
  const { host, port } = splitPort(authority);
  const isHost = isIPv6(host) || /^[^\s:/]+$/.test(host);
  if (isHost && (port === undefined || (port >= 1 && port <= MAX_PORT))) return { host, port };
  const message = `Write "${text}" as host or host:port, with a port from 1 to ${MAX_PORT}.`;
  throw new TopoError("invalid-name", message);
}

/** A server as a client is given it: `host:port`, with an IPv6 address in brackets. */
export const formatEndpoint: (host: string, port: number | undefined) => string = withPort;
