import type { NetworkTopology } from "@topo/core";
import type { Inventory } from "@topo/inventory";
import type { Values } from "./command";
import type { Context } from "./context";
import { loadSourceInventory, sourceFlag, sourceOptions } from "./source";
import { loadTopology, topologyOf } from "./table-source";

export const clusterOptions = {
  ...sourceOptions,
  hosts: { value: "FILE", help: "The hosts to use, one a line; a script or DNS needs it" },
} as const;

export interface Cluster {
  readonly inventory: Inventory;
  readonly topology: NetworkTopology;
}

/** The hosts of any source, as a list and as a tree. */
export async function loadCluster(
  context: Context,
  values: Values<typeof clusterOptions>,
): Promise<Cluster> {
  if (sourceFlag(values) === "table" && values.hosts === undefined)
    return loadTopology(context, values);
  const inventory = await loadSourceInventory(context, values, values.hosts);
  return { inventory, topology: topologyOf(inventory) };
}
