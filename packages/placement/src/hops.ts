import { distanceByPath, type HostRef, locationDepth, type NetworkTopology } from "@topo/core";
import { clientPath } from "./domains";

export interface Hop {
  /** Full paths. */
  readonly from: string;
  readonly to: string;
  readonly distance: number;
  readonly crossesRack: boolean;
  readonly crossesDataCentre: boolean;
}

/** A data centre is the top level of a tree that has one above its racks. */
export function hasDataCentres(topology: NetworkTopology<unknown>): boolean {
  return topology.rackDepth > 1;
}

/**
 * The network transfers of a write, from the writer along the hosts. A write to the writer's own
 * disk is not a transfer.
 */
export function pipelineHops(
  topology: NetworkTopology<unknown>,
  writer: HostRef | undefined,
  hosts: readonly HostRef[],
): Hop[] {
  const paths = hosts.map((host) => topology.require(host).path);
  if (writer !== undefined) paths.unshift(clientPath(topology, writer));
  return paths.slice(1).flatMap((to, index) => {
    const from = paths[index]!;
    const distance = distanceByPath(from, to);
    const shared = (locationDepth(from) + locationDepth(to) - distance) / 2;
    const crossesRack = shared < topology.rackDepth;
    const crossesDataCentre = shared === 0 && hasDataCentres(topology);
    return distance === 0 ? [] : [{ from, to, distance, crossesRack, crossesDataCentre }];
  });
}
