import { isTopoError } from "@topo/core";
import {
  buildTopology,
  checkInventory,
  distinctHosts,
  type Finding,
  type Inventory,
  isFatal,
  parseInventory,
  type ReadOptions,
} from "@topo/inventory";
import { type Content, encode } from "./encoding";
import { treeToText } from "./tree-text";

export interface TableText extends Content {
  /** Stays the same through edits. */
  readonly id: number;
  readonly title: string;
  readonly isEdited: boolean;
  readonly options: ReadOptions;
}

export interface CheckedTable {
  readonly format?: string;
  readonly findings: readonly Finding[];
  /** Absent when the command would refuse the table. */
  readonly treeText?: string;
}

export async function checkTable(table: TableText): Promise<CheckedTable> {
  let checked: CheckedTable = { findings: [] };
  try {
    const inventory = await parseInventory(encode(table), { ...table.options, eager: true });
    checked = { format: inventory.format, findings: checkInventory(inventory) };
    if (inventory.findings.some(isFatal) || inventory.depth === 0) return checked;
    // Whatever a tree refuses is a finding here, and never a crash on the main thread.
    buildTopology(inventory);
    return { ...checked, treeText: treeOf(inventory) };
  } catch (error) {
    if (!isTopoError(error)) throw error;
    const { code, message, line } = error;
    if (checked.findings.some((finding) => finding.code === code)) return checked;
    const refusal = { code, severity: "error", message, fix: "", line } as const;
    return { ...checked, findings: [...checked.findings, refusal] };
  }
}

const unlessEmpty = (list: readonly string[]) => (list.length > 0 ? list : undefined);

function treeOf(inventory: Inventory): string {
  const { nodeGroups } = inventory;
  const hosts = distinctHosts(inventory);
  return treeToText({
    nodeGroups,
    hosts: hosts.map(({ addresses, aliases, port, line, ...host }) => ({
      ...host,
      data: { addresses: unlessEmpty(addresses), aliases: unlessEmpty(aliases), port, line },
    })),
  });
}
