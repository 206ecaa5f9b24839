import type { Domain, Host, NetworkTopology } from "@topo/core";
import { groupBy, remembered, sum } from "topo-internal";
import { domainAt } from "../../domains";
import { rackFactors } from "./rack-factors";
import { Ring } from "./ring";

/** When a block can fill racks with this much of the weight, it is slow to walk past them. */
const CROWDING = 15 / 16;
/** Weights within one power of this share a ring. */
const WEIGHT_CLASS = 4;
/** Weights beyond this, or its inverse, count as it, which keeps every score finite. */
const MAX_WEIGHT = 1e30;

const boundedWeight = ({ weight }: Host<unknown>) =>
  weight === 0 ? 0 : Math.min(MAX_WEIGHT, Math.max(1 / MAX_WEIGHT, weight));

interface Part<Data> {
  readonly ring: Ring<Data>;
  /** Set when all its hosts are in one rack. */
  readonly rack: Domain<Data> | undefined;
}

/**
 * How to rank hosts for one replica count. How they are divided changes the time a key takes, never
 * its answer.
 */
export type Layout<Data> = readonly (Part<Data> & {
  /** Those of the ring's hosts, each with its rack's correction. */
  readonly weights: Float64Array;
  readonly maxWeight: number;
})[];

/** The racks that have weight, heaviest first. Sorted sums do not depend on the order of hosts. */
function weighRacks<Data>(hosts: readonly Host<Data>[], depth: number) {
  return [...groupBy(hosts, (host) => domainAt(host, depth))]
    .map(([rack, members]) => {
      const weights = members.map(boundedWeight);
      return { rack, members, weight: sum(weights.sort((a, b) => a - b)) };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight || (a.rack.path < b.rack.path ? -1 : 1));
}

function partsByWeight<Data>(hosts: readonly Host<Data>[], rack?: Domain<Data>): Part<Data>[] {
  const classOf = (host: Host<Data>) =>
    Math.floor(Math.log(boundedWeight(host)) / Math.log(WEIGHT_CLASS));
  return [...groupBy(hosts, classOf).values()].map((like) => ({ ring: new Ring(like), rack }));
}

/** The layouts of one set of candidates, by replica count. They share rings where they can. */
export function layoutsOf<Data>(
  topology: NetworkTopology<Data>,
  candidates: readonly Host<Data>[],
  depth: number,
): (replicas: number) => Layout<Data> {
  const racks = weighRacks(candidates, depth);
  // Hosts that are out of service still count, so that an outage moves only their own keys.
  const allRacks =
    candidates.length === topology.hostCount ? racks : weighRacks(topology.root.members, depth);
  const divisions = new Map<number, Part<Data>[]>();
  const layouts: Layout<Data>[] = [];

  function partsFor(replicas: number): Part<Data>[] {
    const weights = racks.map(({ weight }) => weight);
    const filled = Math.max(0, Math.min(replicas, racks.length) - 1);
    const apart = sum(weights.slice(0, filled)) > CROWDING * sum(weights) ? filled : 0;
    return remembered(divisions, apart, () => [
      ...racks.slice(0, apart).flatMap(({ members, rack }) => partsByWeight(members, rack)),
      ...partsByWeight(racks.slice(apart).flatMap(({ members }) => members)),
    ]);
  }

  function layoutFor(replicas: number): Layout<Data> {
    const found = rackFactors(
      allRacks.map(({ weight }) => weight),
      replicas,
    );
    const factors = found.every((factor) => factor === 1)
      ? undefined
      : new Map(allRacks.map(({ rack }, index) => [rack, found[index]!]));
    const weightOf = (host: Host<Data>) =>
      boundedWeight(host) * (factors?.get(domainAt(host, depth)) ?? 1);
    return partsFor(replicas).map(({ ring, rack }) => {
      const weights = Float64Array.from(ring.hosts, weightOf);
      return { ring, rack, weights, maxWeight: weights.reduce((a, b) => Math.max(a, b), 0) };
    });
  }

  return (replicas) => {
    layouts[replicas] ??= layoutFor(replicas);
    return layouts[replicas];
  };
}
