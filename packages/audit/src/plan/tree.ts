import { NetworkTopology } from "@topo/core";
import { type Host, storageTypesOf } from "../model/host";
import type { Scan } from "../scan/scan";

/** A planner's own tree of every host, of which those that may take replicas are in service. */
export function treeOf({ cluster }: Scan, targets: readonly Host[]): NetworkTopology {
  const serving = new Set(targets);
  const tree = new NetworkTopology({ nodeGroups: cluster.outline.hasNodeGroups });
  for (const host of cluster.hosts) {
    const { name, location, record, upgradeDomain } = host;
    const types = storageTypesOf(host);
    const storageTypes = types.length > 0 ? types : undefined;
    const inService = serving.has(host);
    tree.add({ name, location, inService, upgradeDomain, weight: record?.weight, storageTypes });
  }
  return tree;
}
