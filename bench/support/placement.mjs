// The clusters and the timing loop that the placement suites share.
import { NetworkTopology } from "@topo/core";
import { timeOperations } from "./measure.mjs";

export const SIZES = [
  { racks: 10, hostsInRack: 10 },
  { racks: 250, hostsInRack: 40 },
  { racks: 2500, hostsInRack: 40 },
];

export const rackSizes = ({ racks, hostsInRack }) => new Array(racks).fill(hostsInRack);

/** Hosts `host0`, `host1`, … in racks `/rack0`, `/rack1`, … of the given sizes. */
export function topologyOfRacks(sizes) {
  const topology = new NetworkTopology();
  for (const [rack, size] of sizes.entries()) {
    for (let host = 0; host < size; host++) {
      topology.add({ name: `host${topology.hostCount}`, location: `/rack${rack}` });
    }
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
