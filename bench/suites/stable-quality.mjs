// The stable policy against Ceph's CRUSH: how much a change moves, and how even the load is.
import { createPolicy } from "@topo/placement";
import { crushOf } from "../support/crush.mjs";
import { SIZES, topologyOf } from "../support/placement.mjs";
import { count, printTable, ratio } from "../support/report.mjs";

const REPLICAS = 3;
const KEYS = [100_000, 300_000, 200_000];

// Each gives the host numbers of every key, after adding host `add` or removing host `remove`.
const PLACERS = {
  CRUSH: (size, keys, change) => crushOf(size, REPLICAS, change).answers(keys),
  stable(
    size,
    keys,
    /** @type {import("../support/crush.mjs").Change} */ { add, remove, rack } = {},
  ) {
    const topology = topologyOf(size);
    if (add !== undefined) topology.add({ name: `host${add}`, location: `/rack${rack}` });
    if (remove !== undefined) topology.remove(`host${remove}`);
    const policy = createPolicy("stable", topology);
    const numberOf = ({ name }) => Number(name.slice("host".length));
    return Array.from({ length: keys }, (_, key) =>
      policy.choose({ replicas: REPLICAS, key }).hosts.map(numberOf),
    );
  },
};

/** Each host's replicas over the mean. */
function loads({ hosts }, answers) {
  const held = new Array(hosts).fill(0);
  for (const answer of answers) for (const host of answer) held[host]++;
  return held.map((load) => (load * hosts) / (answers.length * REPLICAS));
}

/** Over the deviation that independent draws of three hosts would show. */
function deviation(size, answers) {
  const variance =
    loads(size, answers).reduce((sum, load) => sum + (load - 1) ** 2, 0) / size.hosts;
  const chance = REPLICAS / size.hosts;
  return Math.sqrt(variance / ((1 - chance) / (chance * answers.length)));
}

/** The replicas that move, over those that the changed host gains or gives up. */
function movement(without, withHost, host) {
  const moved = withHost.flatMap((answer, key) =>
    answer.filter((other) => !without[key].includes(other)),
  );
  return ratio(moved.length / moved.filter((other) => other === host).length);
}

function addAndRemove(place, size, base, rack) {
  const [add, remove] = [size.hosts, rack * size.hostsInRack];
  return [
    movement(base, place(size, base.length, { add, rack }), add),
    movement(place(size, base.length, { remove }), base, remove),
  ];
}

printTable(
  "Even racks: replicas moved over the minimum, and load deviation over the binomial ideal",
  ["Hosts", "Keys", "Placement", "Add a host", "Remove a host", "Deviation"],
  SIZES.flatMap((size, index) =>
    Object.entries(PLACERS).map(([name, place]) => {
      const base = place(size, KEYS[index]);
      const figures = [...addAndRemove(place, size, base, 3), ratio(deviation(size, base))];
      return [count(size.hosts), count(base.length), name, ...figures];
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
    const size = { hosts: 33, hostsInRack: 10 };
    const base = place(size, 100_000);
    const [lowest, , highest] = loads(size, base).slice(-3).sort().map(ratio);
    const moves = [3, 0].flatMap((rack) => addAndRemove(place, size, base, rack));
    return [name, `${lowest} to ${highest}`, ...moves];
  }),
);
