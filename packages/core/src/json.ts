import { TopoError } from "./error";
import { DEFAULT_STORAGE } from "./nodes";
import type { Host, HostInit } from "./types";

export const JSON_VERSION = 1;

/** A topology as plain data. Only `hosts` is needed to read one. */
export interface TopologyJson<Data = unknown> {
  readonly version?: number;
  /** Present when the last segment of each location is a node group. */
  readonly nodeGroups?: boolean;
  /** Present when the tree has had two racks and has fewer now. */
  readonly hasEverBeenMultiRack?: boolean;
  readonly hosts: readonly HostInit<Data>[];
}

/** A host's fields, less those that hold their default. */
export function hostToJson<Data>(host: Host<Data>): HostInit<Data> {
  const { name, location, data, weight, storageTypes, inService, upgradeDomain } = host;
  return {
    name,
    location,
    ...(weight !== 1 && { weight }),
    ...(storageTypes !== DEFAULT_STORAGE && { storageTypes }),
    ...(!inService && { inService }),
    ...(upgradeDomain !== undefined && { upgradeDomain }),
    ...(data !== undefined && { data }),
  };
}

/** Checks the frame of a document; `add` checks each host. */
export function checkJson(json: TopologyJson, hasNodeGroups: boolean): void {
  if (!Array.isArray(json?.hosts) || json.hosts.some((host) => !host)) {
    throw new TopoError("invalid-json", 'Expected an object like {"hosts": [{name, location}]}.');
  }
  if (json.version !== undefined && json.version !== JSON_VERSION) {
    throw new TopoError(
      "invalid-json",
      `This topology has version ${json.version}, but only ${JSON_VERSION} is known; upgrade @topo/core.`,
    );
  }
  if (json.nodeGroups && !hasNodeGroups) {
    throw new TopoError(
      "invalid-json",
      "This topology has node groups; read it with NetworkTopologyWithNodeGroup.fromJSON.",
    );
  }
}
