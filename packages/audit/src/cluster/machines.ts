import { splitPort } from "topo-internal";
import { type Listing, readListings } from "../listing/read";
import { Fleet } from "./fleet";

/**
 * The addresses of the DataNodes in some listings, without ports, to ask a topology script or DNS
 * about. Kafka's listing has none.
 */
export async function listedAddresses(listings: readonly Listing[]): Promise<string[]> {
  const fleet = new Fleet({});
  const ignore = () => {};
  const sink = { begin: fleet.begin.bind(fleet), file: ignore, block: ignore };
  await readListings(listings, fleet, sink);
  const servers = fleet.members.map(({ name }) => splitPort(name));
  return [...new Set(servers.flatMap(({ host, port }) => (port === undefined ? [] : host)))];
}
