import { NetworkTopology, type TopologyJson } from "@topo/core";
import type { HostRecord } from "@topo/inventory";

/** What the page keeps with each host. */
export interface HostNote
  extends Partial<Pick<HostRecord, "addresses" | "aliases" | "port" | "line">> {
  /** What the operator calls a host that a listing names by its address. */
  readonly label?: string;
  /** As a listing's audit gives it, when the host is not simply live. */
  readonly state?: string;
}

export type Tree = NetworkTopology<HostNote>;

// A tree crosses between threads as JSON text, which is copied far faster than as many objects.
export const treeToText = (json: TopologyJson<HostNote>): string => JSON.stringify(json);

export function treeFromText(text: string): Tree {
  const json: TopologyJson<HostNote> = JSON.parse(text);
  return NetworkTopology.fromJSON(json, { nodeGroups: json.nodeGroups }) as Tree;
}
