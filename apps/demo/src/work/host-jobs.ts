import { createInventory, type Inventory, readInventory, writeInventory } from "@topo/inventory";
import { groupBy, splitPort, withPort } from "topo-internal";
import { encode } from "./encoding";
import {
  brokerRack,
  type HostFields,
  type ListedHost,
  type NewHost,
  newBroker,
  newDataNode,
} from "./new-host";
import type { TableText } from "./table-jobs";

type Draft = Omit<TableText, "id" | "isEdited">;

export interface HostsRequest {
  readonly hosts: readonly ListedHost[];
  readonly hasHostIds: boolean;
  readonly nodeGroups: boolean;
  /** The tables that the listing is read with, the broker list first. */
  readonly tables: readonly TableText[];
  readonly fields?: HostFields;
}

/**
 * The text of each table with a row for the new host. With no table, it makes one of the listing's
 * hosts. A text has no `id` when it is a new table, and not an old one made longer.
 */
export async function tablesWithHost(request: HostsRequest): Promise<(Draft | TableText)[]> {
  const { tables, fields, hosts, hasHostIds, nodeGroups } = request;
  if (tables.length === 0 && hasHostIds) throw new Error("Add `brokers` first.");
  const own = { title: "Racks of the listing", options: { nodeGroups } };
  const given = tables.length > 0 ? tables : [{ ...own, text: await textOf(hosts) }];
  if (!fields) return [...given];
  const inventories = await Promise.all(given.map(read));
  const first = inventories[0]!;
  const added = hasHostIds ? newBroker(fields, hosts, first) : newDataNode(fields, hosts);
  const namesake = first.find(withPort(added.name, added.port));
  // A machine may run several brokers, each on a port of its own.
  if (namesake && (!hasHostIds || namesake.port === added.port)) {
    throw new Error(`${added.name} is in ${given[0]!.title} already.`);
  }
  return Promise.all(given.map((table, at) => withHost(table, inventories[at]!, added, hosts)));
}

const read = (table: Draft) => readInventory(encode(table), table.options);

/** A plain table has no ports, so servers that share a machine need JSON. */
async function textOf(hosts: readonly ListedHost[]): Promise<string> {
  const machineOf = ({ name }: ListedHost) => splitPort(name).host;
  const needsPorts = groupBy(hosts, machineOf).size < hosts.length;
  const byHostname = groupBy(hosts, ({ hostname }) => hostname);
  const rows = hosts.map((host) => {
    const { hostname, location } = host;
    const address = needsPorts ? host.name : machineOf(host);
    const isNamed = hostname !== undefined && byHostname.get(hostname)!.length === 1;
    return isNamed
      ? { name: hostname, addresses: [address], location }
      : { name: address, location };
  });
  const inventory = createInventory(rows);
  const plain = needsPorts ? undefined : await writeInventory(inventory, "table");
  return (plain?.losses.length === 0 ? plain : await writeInventory(inventory, "json")).text;
}

function rowOf(added: NewHost, inventory: Inventory, hosts: readonly ListedHost[]) {
  const { name, port, brokerId, location } = added;
  if (inventory.format === "table") return `${name} ${location}`;
  if (inventory.format !== "kafka") return undefined;
  return `${withPort(name, port)} (id: ${brokerId} rack: ${brokerRack(location, hosts, inventory)})`;
}

async function withHost(
  table: Draft,
  inventory: Inventory,
  added: NewHost,
  listed: readonly ListedHost[],
): Promise<Draft> {
  // A rack table may have the machine before a broker runs on it.
  const known = inventory.format === "kafka" ? undefined : inventory.find(added.name);
  if (known?.location === added.location && known.brokerId === undefined) return table;
  if (known && known.location !== added.location) {
    throw new Error(`${table.title} has ${added.name} in ${known.location}. Give that rack.`);
  }
  const row = rowOf(added, inventory, listed);
  if (row !== undefined) {
    const longer = {
      ...table,
      text: `${table.text}${table.text.endsWith("\n") ? "" : "\n"}${row}\n`,
    };
    (await read(longer)).require(withPort(added.name, added.port));
    return longer;
  }
  // JSON holds all that any other format says of its hosts, such as who is out of service.
  const hosts = [...inventory.hosts, ...createInventory([added]).hosts];
  const { text } = await writeInventory({ ...inventory, hosts }, "json");
  return { title: `${table.title} as JSON`, text, options: {} };
}
