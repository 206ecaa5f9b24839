// The simulator beside Cidon et al., 2013: 5,000 hosts, 3 replicas, 1% of the hosts failing.
import { simulate } from "@topo/placement";
import { topologyOf } from "../support/placement.mjs";
import { count, printTable } from "../support/report.mjs";

const topology = topologyOf({ hosts: 5_000, hostsInRack: 40 });

/** @type {[string, string, import("@topo/placement").SimulationOptions][]} */
const CASES = [
  ["Random, 6,000 replicas on a host", "99.99%", { policies: [], blocks: 10_000_000 }],
  ["Copysets, scatter width 2", "0.15%", { policies: ["copyset"], scatterWidth: 2 }],
  ["Copysets, scatter width 10", "0.78%", { policies: ["copyset"], scatterWidth: 10 }],
];

printTable(
  "Chance of losing data",
  ["Placement", "Replica sets", "Simulated", "Paper"],
  CASES.map(([title, paper, options]) => {
    const [{ replicaSets, lossChance }] = simulate(topology, options).policies.toReversed();
    return [title, count(replicaSets), `${(100 * lossChance).toFixed(3)}%`, paper];
  }),
);
