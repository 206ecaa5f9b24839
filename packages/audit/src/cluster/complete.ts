import { locationDepth, TopoError } from "@topo/core";
import { type ListingSummary, MAX_REPLICAS } from "../listing/block";
import type { Cluster } from "./cluster";
import { isRunning, type Member } from "./member";

export function largest(listings: readonly ListingSummary[], count: "liveHosts" | "racks"): number {
  return listings.reduce((most, listing) => Math.max(most, listing[count] ?? 0), 0);
}

/**
 * Adds the hosts that hold nothing in the listing. They matter: one rack of blocks is a fault only
 * if the cluster has another, and an empty host is the best target of a repair.
 *
 * Returns the hosts that can take replicas.
 */
export function completeCluster(cluster: Cluster, listings: readonly ListingSummary[]): Member[] {
  checkInputsFit(cluster, listings);
  const isKafka = listings[0]!.system === "kafka";
  if (isKafka) for (const id of cluster.brokers.keys()) cluster.broker(id);
  else addReportedHosts(cluster);
  const running = cluster.members.filter(
    (host) => isRunning(host) || host.status?.state === "maintenance",
  );
  const knowsAll = isKafka || running.length >= (largest(listings, "liveHosts") || Infinity);
  if (!isKafka) addTableHosts(cluster);
  // A table also lists dead hosts and clients, so its word is taken only where DataNodes are unknown.
  const inService = cluster.members.filter(({ state }) =>
    state === "unlisted" ? !knowsAll : state === "live" || (state === "stale" && !isKafka),
  );
  const serving = new Set(inService);
  for (const host of cluster.members) cluster.topology.setInService(host.name, serving.has(host));
  if (!cluster.inventory && !(knowsAll && cluster.statuses.size > 0)) {
    addUnseenRacks(cluster, largest(listings, "racks"));
  }
  return inService.filter(({ state }) => state !== "stale");
}

function checkInputsFit({ members, statuses }: Cluster, [first]: readonly ListingSummary[]): void {
  const [example] = members;
  if (!example) return;
  const refuse = (what: string) => {
    const message = `No host of the listing, such as ${example.name}, is in ${what}`;
    return new TopoError("unrelated-inputs", message, { file: first!.file });
  };
  if (statuses.size > 0 && !members.some(({ status }) => status)) {
    throw refuse("the report. Give the report of the same cluster.");
  }
  if (members.some(({ knownLocation }) => knownLocation !== undefined)) return;
  throw first!.system === "kafka"
    ? refuse("the broker list and the table. Give those of the same cluster.")
    : refuse("the table. Put addresses in the table, or add --report to link them to names.");
}

function addReportedHosts(cluster: Cluster): void {
  for (const { address, state } of cluster.statuses.values()) {
    if (cluster.has(address)) continue;
    const host = cluster.describeDataNode(address);
    // A dead host that never registered has no rack, or the default one at the wrong depth.
    const depth = locationDepth(host.knownLocation ?? "");
    const isPlaced = depth > 0 && (cluster.topology.depth || depth) === depth;
    if (isPlaced || (cluster.inventory && state !== "dead")) cluster.add(host);
  }
}

function addTableHosts(cluster: Cluster): void {
  const taken = new Set(cluster.members.map(({ record }) => record));
  for (const record of cluster.inventory?.hosts ?? []) {
    const { name, addresses, location } = record;
    // A row with a name alone may well be a listed host once more, as two-column tables have it.
    const [address] = addresses;
    if (address === undefined || taken.has(record) || cluster.has(address)) continue;
    const hostname = name === address ? undefined : name;
    cluster.add({ name: address, hostname, record, knownLocation: location, state: "unlisted" });
  }
}

/** fsck says how many racks there are. The policy needs them in the tree, but no host names them. */
function addUnseenRacks({ topology, members }: Cluster, racks: number): void {
  const [model] = members;
  if (!model) return;
  const seen = new Set(members.filter(({ state }) => state !== "dead").map(({ rack }) => rack));
  // No rule asks for more racks than a block has replicas.
  for (let count = seen.size; count < Math.min(racks, MAX_REPLICAS); count++) {
    const name = `\0${count}`;
    const location = `${model.rack.parent?.path ?? ""}/${name}`;
    topology.add({ name, location: topology.hasNodeGroups ? `${location}/${name}` : location });
  }
}
