// What a decommission and a maintenance share: some hosts leave service.
import type { DataNodeStatus } from "@topo/inventory";
import { type Block, COPY } from "../../../model/block";
import { aliasesOf, domainAt, type Host, isRetiring, someHosts } from "../../../model/host";
import { type Problem, problemsThatApply } from "../../../model/problem";
import type { Selection } from "../../../model/selection";
import { quorumObstacles } from "../../../scan/quorums";
import type { Scan } from "../../../scan/scan";
import type { FsckSummary } from "../fsck/summary";
import type { HdfsOptions, ListedCluster } from "./plan";

/** A dead host's state hides that it was being decommissioned, but its entry in the report does not. */
export function isExcluded({ state, status }: Host): boolean {
  const { excluded, entersMaintenance } = (status ?? {}) as Partial<DataNodeStatus>;
  return excluded || state === "decommissioned" || (state === "leaving" && !entersMaintenance);
}

export function listedCluster(
  scan: Scan<FsckSummary>,
  selection: Selection,
  options: HdfsOptions,
): ListedCluster | undefined {
  // A listing shows no empty DataNode, and one that stayed in the rack would receive copies.
  if (selection.hasDomain && !options.status?.length) return undefined;
  const { policy, spreadDepth, nodeGroups } = options;
  const hasLeft = (host: Host) =>
    isRetiring(host) || isExcluded(host) || host.state === "maintenance";
  return {
    blockPools: [...scan.system.scope(scan.listings).clusterIds],
    hosts: scan.cluster.inOrder
      .filter(({ state }) => state !== "unlisted")
      .map((host) => ({
        address: host.name,
        hostname: host.status?.hostname ?? host.hostname,
        aliases: selection.has(host) ? aliasesOf(host) : undefined,
        location: host.location,
        leftBefore: hasLeft(host) || undefined,
      })),
    rules: { policy, spreadDepth, nodeGroups, default: options.default },
  };
}

/** What keeps the listing from showing all that leaves. */
export function blindSpots(scan: Scan, selection: Selection): Problem[] {
  const { inOrder, advice } = scan.cluster;
  const unplaced = inOrder.filter(
    (host) => !selection.has(host) && !host.rack && host.replicas > 0,
  );
  return [
    ...scan.gaps,
    ...scan.scopeWarnings,
    ...problemsThatApply([
      [
        "unplaced-hosts",
        selection.hasDomain && unplaced.length > 0,
        `Hosts with an unknown rack may be in the racks that you named: ${someHosts(unplaced)}. ${advice.racks}`,
      ],
    ]),
  ];
}

/** The hosts may leave service all the same, so these are warnings. */
export function machinesNeeded(scan: Scan, selection: Selection) {
  const warnings = quorumObstacles(scan, selection);
  return { warnings, keepOn: [...new Set(warnings.flatMap(({ hosts }) => hosts))] };
}

/** One host for each replica in a state, or for each distinct part. */
export function hostsOf(
  { count, states, hostIds, parts, striped }: Block,
  hosts: readonly Host[],
  state: number,
  isCounted: (id: number) => boolean = () => true,
): Host[] {
  const found = new Map<number, Host>();
  for (let index = 0; index < count; index++) {
    const id = hostIds[index]!;
    if (states[index]! & state && isCounted(id))
      found.set(striped ? parts[index]! : id, hosts[id]!);
  }
  return [...found.values()];
}

/** The listed replicas that are not live, where neither fsck nor the report says which. */
export function unknownBad(block: Block, hosts: readonly Host[]): number {
  const notLive = Math.max(block.unverified, block.countIn(COPY) - block.copies());
  if (notLive === 0) return 0;
  return Math.max(0, notLive - block.countOn(COPY, (id) => isRetiring(hosts[id]!)));
}

/** fsck does not say where the remains of a corrupt block or of a broken group are. */
export const hidesRemains = (block: Block) =>
  (block.corrupt || block.striped) && !block.open && block.isMissing();

export function isOnAny({ count, hostIds }: Block, marked: Uint8Array): boolean {
  for (let index = 0; index < count; index++) if (marked[hostIds[index]!]) return true;
  return false;
}

/**
 * The domains at a depth whose failure would leave too few of the hosts. Every host of unknown rack
 * is taken to be in the one that fails.
 */
export function fatalDomains(depth: number, hosts: readonly Host[], needed: number) {
  const domains = hosts.map((host) => domainAt(host, depth));
  return domains.filter(
    (lost, at) =>
      domains.indexOf(lost) === at &&
      domains.filter((other) => other && other !== lost).length < needed,
  );
}

export const outlastsAny = (depth: number, hosts: readonly Host[], needed: number) =>
  hosts.length >= needed && fatalDomains(depth, hosts, needed).length === 0;
