import { NetworkTopology } from "@topo/core";
import { seededRandom } from "../src/index";
import { times } from "./support";

/** Set `TOPO_PLAN_CASES` for a longer run. */
export const CASES = Number(process.env.TOPO_PLAN_CASES ?? 1000);

export const distinct = (items) => new Set(items).size;

export const total = (values) => values.reduce((a, b) => a + b, 0);

/** Seeded choices for a generated case. */
export function dice(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  return {
    below,
    chance: (part) => random() < part,
    oneOf: (...items) => items[below(items.length)],
    some: (items, count) =>
      items
        .map((item) => ({ item, order: random() }))
        .sort((a, b) => a.order - b.order)
        .slice(0, count)
        .map(({ item }) => item),
  };
}

/** Each set's hosts once the plan is carried out. */
export function hostsAfter(sets, plan) {
  const after = sets.map(({ hosts }) => hosts);
  for (const { index, hosts } of plan.changes) after[index] = hosts;
  return after;
}

export function choicesOf(items, count) {
  if (count === 0) return [[]];
  return items.flatMap((item, at) =>
    choicesOf(items.slice(at + 1), count - 1).map((rest) => [item, ...rest]),
  );
}

/** A tree from hosts that each have a `rack` and, with node groups, a `group`. */
export function treeOf(hosts, nodeGroups = false) {
  const topology = new NetworkTopology({ nodeGroups });
  for (const host of hosts) {
    topology.add({ ...host, location: `/${host.rack}${nodeGroups ? `/g${host.group}` : ""}` });
  }
  return topology;
}

/** Partitions as Kafka lays them out: each topic goes round the racks, and round each rack's hosts. */
export function topicsOn(racks, { topics, partitions, replicas = 3, seed = 1 }) {
  const { below, some } = dice(seed);
  return times(topics, (topic) => {
    const order = some(racks, racks.length).map((hosts) => ({ hosts, next: below(hosts.length) }));
    const typical = 2 ** (20 + below(8));
    return times(partitions, (partition) => ({
      id: `t${topic}-${partition}`,
      group: `t${topic}`,
      size: typical + below(typical),
      hosts: times(replicas, (at) => {
        const rack = order[(partition + at) % order.length];
        return rack.hosts[rack.next++ % rack.hosts.length];
      }),
    }));
  }).flat();
}
