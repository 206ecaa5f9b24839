import { NetworkTopology } from "@topo/core";
import { NetworkTopologyWithNodeGroup } from "@topo/nodegroup";
import fc from "fast-check";
import { expect } from "vitest";
import { createPolicy, seededRandom } from "../src/index";

export function topologyOf(hosts, Tree = NetworkTopology) {
  const topology = new Tree({ random: seededRandom(1) });
  for (const host of hosts) topology.add(host);
  return topology;
}

/** Hosts `r0h0`, `r0h1`, … in racks `/r0`, `/r1`, … of the given sizes. */
export function hostsInRacks(sizes, extra = () => ({})) {
  return sizes.flatMap((size, rack) =>
    Array.from({ length: size }, (_, host) => ({
      name: `r${rack}h${host}`,
      location: `/r${rack}`,
      ...extra(rack, host),
    })),
  );
}

export const racks = (sizes, extra) => topologyOf(hostsInRacks(sizes, extra));

/** Each host is given by its full path. */
export function fromPaths(paths, Tree) {
  const hosts = paths.split(/\s+/).map((path) => {
    const slash = path.lastIndexOf("/");
    return { name: path.slice(slash + 1), location: path.slice(0, slash) };
  });
  return topologyOf(hosts, Tree);
}

export const withNodeGroups = (paths) => fromPaths(paths, NetworkTopologyWithNodeGroup);

export const seeded = (name, topology, options) =>
  createPolicy(name, topology, { random: seededRandom(7), ...options });

export const names = (hosts) => hosts.map((host) => host.name);

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

export function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The replicas in each location that has any, most first. */
export const shapeOf = (hosts, locationOf = (host) => host.location) =>
  [...tally(hosts.map(locationOf)).values()].sort((a, b) => b - a);

export const subsetsOf = (items) =>
  items.reduce((subsets, item) => subsets.flatMap((subset) => [subset, [...subset, item]]), [[]]);

export const forAll = (arbitrary, numRuns, check) =>
  fc.assert(fc.property(arbitrary, check), { seed: 4, numRuns });

export const withCode = (code) => expect.objectContaining({ code });
