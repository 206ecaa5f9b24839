import type { NetworkTopology } from "@topo/core";
import type { PolicyOptions, Strategy } from "../types";
import { fillEvenly, widest } from "./evenly";
import { addNearWriter } from "./writer";

/** The writer, then as even a spread as the hosts allow. Hadoop's policy for erasure coding. */
export function rackFaultTolerant<Data>(
  topology: NetworkTopology<Data>,
  options: PolicyOptions<Data>,
): Strategy<Data> {
  return {
    name: "rack-fault-tolerant",
    storagePolicy: "HOT",
    spread: (replication) => widest(topology, options, replication),
    fill(draft) {
      if (draft.hosts.length === 0) addNearWriter(draft, topology.rackDepth);
      fillEvenly(topology, draft, draft, options.spreadDepth);
    },
  };
}
