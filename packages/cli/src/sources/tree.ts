import type { NetworkTopology } from "@topo/core";
import { buildTopology, distinctHosts, type Inventory } from "@topo/inventory";
import type { Values } from "../command";
import type { Context } from "../context";
import { loadSourceInventory, sourceFlag, sourceOptions } from "./source";
import { readTable, warnOfFindings } from "./table";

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
  const isPlainTable = sourceFlag(values) === "table" && values.hosts === undefined;
  const inventory = isPlainTable
    ? await readTable(context, values)
    : await loadSourceInventory(context, values, values.hosts);
  // Built first, so that mixed depth is one error and not a warning as well.
  const topology = buildTopology(inventory);
  if (isPlainTable) warnOfFindings(context, inventory);
  return { inventory: { ...inventory, hosts: distinctHosts(inventory) }, topology };
}
