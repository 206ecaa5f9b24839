// The stable policy against Ceph's CRUSH: how much a change moves, and how even the load is.
import { createPolicy } from "@topo/placement";
import { crushOf } from "../support/crush.mjs";
import { rackSizes, SIZES, topologyOfRacks } from "../support/placement.mjs";
import { count, printTable, ratio } from "../support/report.mjs";

const REPLICAS = 3;
const KEYS = [100_000, 400_000, 400_000];

const PLACERS = {
  CRUSH: (topology, keys) => crushOf(topology, REPLICAS).answers(keys),
  stable(topology, keys) {
    const policy = createPolicy("stable", topology);
    const place = (_, key) =>
      policy.choose({ replicas: REPLICAS, key }).hosts.map(({ name }) => name);
    return Array.from({ length: keys }, place);
  },
};

/** Each host's replicas over the mean. */
function loads(topology, answers) {
  const held = new Map(topology.hosts().map(({ name }) => [name, 0]));
  for (const hosts of answers) for (const name of hosts) held.set(name, held.get(name) + 1);
  return [...held.values()].map((load) => (load * held.size) / (answers.length * REPLICAS));
}

/** Over the deviation that independent draws of three hosts would show. */
function deviation(topology, answers) {
  const variance = loads(topology, answers).reduce((sum, load) => sum + (load - 1) ** 2, 0);
  const chance = REPLICAS / topology.hostCount;
  return Math.sqrt(variance / topology.hostCount / ((1 - chance) / (chance * answers.length)));
}

/** The replicas that move, over those that the changed host gains or gives up. */
function movement(without, withHost, host) {
  const moved = withHost.flatMap((hosts, key) =>
    hosts.filter((name) => !without[key].includes(name)),
  );
  return moved.length / moved.filter((name) => name === host).length;
}

function measure(place, sizes, keys, rack) {
  const topology = topologyOfRacks(sizes);
  const base = place(topology, keys);
  const added = topology.add({ name: `host${topology.hostCount}`, location: rack });
  const adding = movement(base, place(topology, keys), added.name);
  topology.remove(added);
  const [removed] = topology.hosts(rack);
  topology.remove(removed);
  const removing = movement(place(topology, keys), base, removed.name);
  return { topology: topologyOfRacks(sizes), base, moves: [ratio(adding), ratio(removing)] };
}

printTable(
  "Even racks: replicas moved over the minimum, and load deviation over the binomial ideal",
  ["Hosts", "Keys", "Placement", "Add a host", "Remove a host", "Deviation"],
  SIZES.flatMap((size, index) =>
    Object.entries(PLACERS).map(([name, place]) => {
      const keys = KEYS[index];
      const { topology, base, moves } = measure(place, rackSizes(size), keys, "/rack3");
      return [
        count(topology.hostCount),
        count(keys),
        name,
        ...moves,
        ratio(deviation(topology, base)),
      ];
    }),
  ),
);

printTable(
  "Racks of 10, 10, 10 and 3 hosts: load of the small rack's hosts over their share, and movement",
  [
    "Placement",
    "Load",
    "Add to the small rack",
    "Remove from it",
    "Add to a large rack",
    "Remove from it",
  ],
  Object.entries(PLACERS).map(([name, place]) => {
    const [small, large] = ["/rack3", "/rack0"].map((rack) =>
      measure(place, [10, 10, 10, 3], 100_000, rack),
    );
    const smallLoads = loads(small.topology, small.base).slice(-3).sort();
    return [
      name,
      `${ratio(smallLoads[0])} to ${ratio(smallLoads[2])}`,
      ...small.moves,
      ...large.moves,
    ];
  }),
);
