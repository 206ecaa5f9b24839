import type { Domain, Host, NetworkTopology } from "@topo/core";
import { domainAt, isInside, isInsideAny } from "../domains";
import type { Draft, PolicyOptions, Strategy } from "../types";
import { fillEvenly, type Picker, widest } from "./evenly";
import { addNearWriter } from "./writer";

/**
 * As in Hadoop, each round over the racks starts in the writer's, which saves cross-rack traffic.
 */
class HomeFirst<Data> implements Picker<Data> {
  constructor(
    private readonly draft: Draft<Data>,
    private readonly rackDepth: number,
  ) {}

  pick(scope: Domain<Data>, avoid?: readonly Domain<Data>[]): Host<Data> | undefined {
    const { draft } = this;
    const first = draft.hosts[0];
    const isDue = first && avoid && isInside(first, scope) && !isInsideAny(first, avoid);
    return (isDue && draft.pick(domainAt(first, this.rackDepth))) || draft.pick(scope, avoid);
  }
}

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
      fillEvenly(topology, draft, new HomeFirst(draft, topology.rackDepth), options.spreadDepth);
    },
  };
}
