// The clusters and the timing loop that the placement suites share.
import { NetworkTopology } from "@topo/core";
import { timeOperations } from "./measure.mjs";

export const SIZES = [
  { hosts: 100, hostsInRack: 10 },
  { hosts: 10_000, hostsInRack: 40 },
  { hosts: 100_000, hostsInRack: 40 },
];

/** Hosts `host0`, `host1`, … that fill racks `/rack0`, `/rack1`, … in turn. */
export function topologyOf({ hosts, hostsInRack }) {
  const topology = new NetworkTopology();
  for (let id = 0; id < hosts; id++) {
    topology.add({ name: `host${id}`, location: `/rack${Math.floor(id / hostsInRack)}` });
  }
  return topology;
}

/** Nanoseconds to place one block, with a new writer and a new key each time. */
export function timeChoose(policy, topology, replicas) {
  const writers = topology.hosts();
  let key = 0;
  let next = 0;
  return timeOperations(() => {
    for (let block = 0; block < 500; block++) {
      next = (next + 7919) % writers.length;
      if (policy.choose({ replicas, writer: writers[next], key: key++ }).shortfall)
        throw new Error("A block fell short.");
    }
    return 500;
  });
}
