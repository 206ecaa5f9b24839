import { createInventory, writeInventory } from "@topo/inventory";
import { tree } from "./drawn";
import { openTable } from "./opening";
import { unusedTitle } from "./shelf";
import { Table } from "./table";

/** Opens the listing's own hosts as a table, for a user who has none to move them in or add to. */
export async function editListedRacks(): Promise<void> {
  const options = { nodeGroups: tree.value!.hasNodeGroups };
  const hosts = tree.value!.hosts().map(({ name, location }) => ({ name, location }));
  const { text } = await writeInventory(createInventory(hosts, options), "table");
  openTable(new Table(unusedTitle("Racks of the listing"), text, options));
}
