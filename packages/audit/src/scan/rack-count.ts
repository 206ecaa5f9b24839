import { locationSegments, NetworkTopology } from "@topo/core";
import { groupBy } from "topo-internal";
import { MAX_REPLICAS } from "../model/block";
import type { ScannedCluster } from "../model/cluster";
import { domainAt, type Host, isGone, isRunning } from "../model/host";
import { type ListingSummary, largest } from "../model/listing";

/** Which hosts and racks the cluster has, as far as the inputs tell. */
export interface RackCount {
  /** The hosts that can take replicas. One of unknown rack does so only if no host has a rack. */
  readonly targets: readonly Host[];
  /**
   * A policy asks for more racks where there are more. These two trees have one host in each rack:
   * the fewest racks that the cluster may have, and the most.
   */
  readonly fewest: NetworkTopology;
  readonly most: NetworkTopology;
  /** The replicas of one block that each rack can take: surely, and at best. */
  readonly sizes: readonly number[];
  readonly possibleSizes: readonly number[];
  /** The same for each domain at `spreadDepth`, as the sizes of its racks. */
  readonly wide: readonly (readonly number[])[];
}

export function countRacks(
  cluster: ScannedCluster,
  listings: readonly ListingSummary[],
): RackCount {
  const { hosts, options, outline } = cluster;
  const running = hosts.filter((host) => isRunning(host) || host.status?.state === "maintenance");
  const unseenHosts = (largest(listings, "liveHosts") || Infinity) - running.length;
  // A table also lists dead hosts and clients, so it is relied on only when nothing else lists the
  // DataNodes.
  const isTaken = ({ state, record }: Host) =>
    state === "live" || (state === "unlisted" && unseenHosts > 0 && record?.inService !== false);
  const isAway = (host: Host) => host.state === "stale" || (host.state === "dead" && !isGone(host));
  const sure = hosts.filter((host) => isTaken(host) || isAway(host));
  const possible = sure.concat(hosts.filter(({ state }) => state === "out-of-service"));

  // fsck counts a placeholder as a rack, even where `default` says what it stands for.
  const seenRacks = new Set(
    hosts
      .filter((host) => !isGone(host))
      .map(({ knownLocation, location, rack }) =>
        rack && knownLocation === location ? rack : knownLocation,
      ),
  );
  const unseenRacks = Math.max(
    0,
    Math.min(largest(listings, "racks") - seenRacks.size, unseenHosts),
  );
  const unknown = possible.filter(({ rack }) => !rack).length;
  // A table or `default` may join racks that the NameNode counts apart.
  const surelyUnseen = options.inventory || options.default ? 0 : unseenRacks;
  const model = (hosts.find(({ rack }) => rack) ?? hosts[0])?.location ?? "/rack";
  const hasRacks = cluster.hasRacks();
  const targets = hosts.filter((host) => isTaken(host) && (host.rack || !hasRacks));
  const sizesOf = (some: readonly Host[]) =>
    Array.from(
      groupBy(some, ({ rack }) => rack),
      ([rack, inRack]) => {
        if (!rack) return 0;
        // A node group takes one replica at most.
        return outline.hasNodeGroups
          ? new Set(inRack.map(({ location }) => location)).size
          : inRack.length;
      },
    );
  const unnamed = unseenHosts - sure.filter(({ state }) => state === "unlisted").length;
  const unplaced = unknown + (Number.isFinite(unnamed) ? Math.max(0, unnamed) : 0);
  return {
    targets,
    sizes: sizesOf(targets),
    wide: Array.from(
      groupBy(targets, (host) => domainAt(host, options.spreadDepth ?? 0)).values(),
      sizesOf,
    ),
    possibleSizes: sizesOf(possible).concat(Array(Math.min(unplaced, MAX_REPLICAS)).fill(1)),
    fewest: treeOfRacks(cluster, sure, surelyUnseen, (name) => {
      const segments = locationSegments(model);
      return segments.fill(name, segments.length - (outline.hasNodeGroups ? 2 : 1));
    }),
    most: treeOfRacks(cluster, possible, unseenRacks + unknown, (name) =>
      locationSegments(model).fill(name),
    ),
  };
}

/** The known racks of some hosts, and `further` racks at the paths that `place` makes of a name. */
function treeOfRacks(
  { outline }: ScannedCluster,
  hosts: readonly Host[],
  further: number,
  place: (name: string) => string[],
): NetworkTopology {
  const tree = new NetworkTopology({ nodeGroups: outline.hasNodeGroups });
  const byRack = new Map(hosts.map((host) => [host.rack, host]));
  for (const { name, location, rack } of byRack.values()) if (rack) tree.add({ name, location });
  // No rule asks for more racks than a block has replicas.
  for (let count = 0; count < Math.min(further, MAX_REPLICAS); count++) {
    const name = `\0${count}`;
    tree.add({ name, location: `/${place(name).join("/")}` });
  }
  return tree;
}
