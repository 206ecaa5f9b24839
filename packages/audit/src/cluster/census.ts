import { locationSegments, NetworkTopology } from "@topo/core";
import { type ListingSummary, MAX_REPLICAS } from "../listing/block";
import type { Fleet } from "./fleet";
import { isRunning, type Member } from "./member";

export function largest(listings: readonly ListingSummary[], count: "liveHosts" | "racks"): number {
  return listings.reduce((most, listing) => Math.max(most, listing[count] ?? 0), 0);
}

/** Which hosts and racks the cluster has, as far as the inputs tell. */
export interface Census {
  /** The hosts that can take replicas. One of unknown rack does so only if no host has a rack. */
  readonly targets: readonly Member[];
  /**
   * A policy asks for more racks where there are more. These two trees have one host in each rack:
   * the fewest racks that the cluster may have, and the most.
   */
  readonly fewest: NetworkTopology;
  readonly most: NetworkTopology;
}

export function takeCensus(fleet: Fleet, listings: readonly ListingSummary[]): Census {
  const { members, options, outline } = fleet;
  const running = members.filter((host) => isRunning(host) || host.status?.state === "maintenance");
  const unseenHosts = (largest(listings, "liveHosts") || Infinity) - running.length;
  // A table also lists dead hosts and clients, so it is relied on only when nothing else lists the
  // DataNodes.
  const isTaken = ({ state, record }: Member) =>
    state === "live" || (state === "unlisted" && unseenHosts > 0 && record?.inService !== false);
  const sure = members.filter((host) => isTaken(host) || host.state === "stale");
  const possible = sure.concat(members.filter(({ state }) => state === "out-of-service"));

  // fsck counts a placeholder as a rack, even where `default` says what it stands for.
  const seenRacks = new Set(
    members
      .filter(({ state }) => state !== "dead")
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
  const model = (members.find(({ rack }) => rack) ?? members[0])?.location ?? "/rack";
  const hasRacks = fleet.hasRacks();
  return {
    targets: members.filter((host) => isTaken(host) && (host.rack || !hasRacks)),
    fewest: treeOfRacks(fleet, sure, surelyUnseen, (name) => {
      const segments = locationSegments(model);
      return segments.fill(name, segments.length - (outline.hasNodeGroups ? 2 : 1));
    }),
    most: treeOfRacks(fleet, possible, unseenRacks + unknown, (name) =>
      locationSegments(model).fill(name),
    ),
  };
}

/** The known racks of some hosts, and `further` racks at the paths that `place` makes of a name. */
function treeOfRacks(
  { outline }: Fleet,
  hosts: readonly Member[],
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
