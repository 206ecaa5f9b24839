import type { Host } from "@topo/core";
import { counted } from "topo-internal";
import type { HostNote, Tree } from "../work/tree-text";
import { type Item, isHost, pathBetween } from "./item";

export function kindOf(tree: Tree, item: Item): string {
  if (isHost(item)) return "host";
  if (!item.parent) return "core";
  if (item.depth > tree.rackDepth) return "node group";
  if (item.depth === tree.rackDepth) return "rack";
  return item.depth === 1 ? "data centre" : `level ${item.depth}`;
}

/** What follows an item's name wherever it is listed. */
export function describe(tree: Tree, item: Item): string {
  if (!isHost(item)) {
    return `${kindOf(tree, item)} ${item.path} · ${counted(item.members.length, "host")}`;
  }
  const { also, line } = (item as Host<HostNote>).data ?? {};
  const facts = [item.location, also, line && `line ${line}`, !item.inService && "out of service"];
  return facts.filter(Boolean).join(" · ");
}

/** What two hosts share, such as "same rack". */
export function nearness(tree: Tree, a: Host, b: Host): string {
  const path = pathBetween(a, b);
  const turn = path[path.length >> 1]!;
  if (turn.parent) return `same ${kindOf(tree, turn)}`;
  return tree.rackDepth > 1 ? "different data centres" : "different racks";
}
