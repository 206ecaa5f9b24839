import type { NetworkTopology } from "@topo/core";
import { buildTopology, type Inventory } from "@topo/inventory";
import type { Values } from "../command";
import type { Context } from "../context";
import { loadSourceInventory, sourceFlag, sourceOptions } from "./source";
import { loadTopology } from "./table";

export const treeOptions = {
  ...sourceOptions,
  hosts: { value: "FILE", help: "The hosts to use, one a line; a script or DNS needs it" },
} as const;

export interface LoadedTree {
  readonly inventory: Inventory;
  readonly topology: NetworkTopology;
}

/** The hosts of any source, as a list and as a tree. */
export async function loadTree(
  context: Context,
  values: Values<typeof treeOptions>,
): Promise<LoadedTree> {
  if (sourceFlag(values) === "table" && values.hosts === undefined)
    return loadTopology(context, values);
  const inventory = await loadSourceInventory(context, values, values.hosts);
  return { inventory, topology: buildTopology(inventory) };
}
