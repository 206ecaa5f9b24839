import { isTopoError, NetworkTopology } from "@topo/core";
import {
  buildTopology,
  checkInventory,
  type Finding,
  type Inventory,
  parseInventory,
  type ReadOptions,
} from "@topo/inventory";
import { NetworkTopologyWithNodeGroup } from "@topo/nodegroup";
import { treeToText } from "./tree-text";

export interface Table {
  readonly text: string;
  readonly options: ReadOptions;
}

export interface CheckedTable {
  readonly format?: string;
  readonly findings: readonly Finding[];
  /** Absent when the table has an error. */
  readonly treeText?: string;
}

export async function checkTable({ text, options }: Table): Promise<CheckedTable> {
  try {
    const inventory = await parseInventory(text, options);
    const findings = checkInventory(inventory);
    const { format, nodeGroups } = inventory;
    if (findings.some(({ severity }) => severity === "error")) return { format, findings };
    // Whatever else a tree would refuse is a finding here, and never a crash on the main thread.
    buildTopology(
      inventory,
      nodeGroups ? new NetworkTopologyWithNodeGroup() : new NetworkTopology(),
    );
    return { format, findings, treeText: treeOf(inventory) };
  } catch (error) {
    if (!isTopoError(error)) throw error;
    const { code, message, line } = error;
    return { findings: [{ code, severity: "error", message, fix: "", line }] };
  }
}

function treeOf({ hosts, nodeGroups }: Inventory): string {
  return treeToText({
    nodeGroups,
    hosts: hosts.map(({ addresses, aliases, line, ...host }) => {
      const also = [...addresses, ...aliases].filter((other) => other !== host.name).join(" ");
      return { ...host, data: { also, line } };
    }),
  });
}
