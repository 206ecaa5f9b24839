import type { Domain, NetworkTopology } from "@topo/core";
import type { HostRecord, Inventory } from "@topo/inventory";
import { counted, groupBy, printable } from "topo-internal";
import type { Colors } from "../context";

export interface TreeView {
  readonly topology: NetworkTopology;
  readonly inventory: Inventory;
  readonly colors: Colors;
  /** The levels to show below the root. */
  readonly levels: number;
}

function countsOf(domain: Domain, { topology }: TreeView): string {
  const hosts = counted(domain.members.length, "host");
  if (domain.depth >= topology.rackDepth) return hosts;
  return `${hosts} in ${counted(topology.racks(domain.path).length, "rack")}`;
}

function hostLabel({ name, addresses, inService }: HostRecord, colors: Colors): string {
  const notes = addresses.filter((address) => address !== name);
  if (inService === false) notes.push("out of service");
  return printable(name) + (notes.length > 0 ? `  ${colors.dim(notes.join(", "))}` : "");
}

function* linesBelow(
  domain: Domain,
  indent: string,
  view: TreeView,
  hostsAt: Map<string, HostRecord[]>,
): Generator<string> {
  if (domain.depth >= view.levels) return;
  const { bold, dim } = view.colors;
  const hosts = hostsAt.get(domain.path) ?? [];
  let left = domain.children.size + hosts.length;
  const branch = () => indent + (--left > 0 ? "├── " : "└── ");
  for (const host of hosts) yield branch() + hostLabel(host, view.colors);
  for (const child of domain.children.values()) {
    yield `${branch()}${bold(printable(child.name))}  ${dim(countsOf(child, view))}`;
    yield* linesBelow(child, indent + (left > 0 ? "│   " : "    "), view, hostsAt);
  }
}

/** The tree in the table's order, with counts, and then the table's CIDR rows. */
export function* treeLines(view: TreeView): Generator<string> {
  const { topology, inventory, colors } = view;
  const hostsAt = groupBy(inventory.hosts, ({ name }) => topology.require(name).location);
  yield `${colors.bold("/")}  ${colors.dim(countsOf(topology.root, view))}`;
  yield* linesBelow(topology.root, "", view, hostsAt);
  if (inventory.networks.length > 0) yield `\n${colors.bold("Networks")}`;
  for (const { address, prefixLength, location } of inventory.networks) {
    yield `${address}/${prefixLength}  ${printable(location)}`;
  }
}
