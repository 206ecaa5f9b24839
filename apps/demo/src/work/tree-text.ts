import { NetworkTopology, type TopologyJson, type TopologyOptions } from "@topo/core";
import { NetworkTopologyWithNodeGroup } from "@topo/nodegroup";

/** What the page keeps with each host. */
export interface HostNote {
  /** Its addresses and aliases. */
  readonly also: string;
  /** Its line in the table. */
  readonly line?: number;
}

export type Tree = NetworkTopology<HostNote>;

// A tree crosses between threads as JSON text, which is copied far faster than as many objects.
export const treeToText = (json: TopologyJson<HostNote>): string => JSON.stringify(json);

export function treeFromText(text: string, options?: TopologyOptions): Tree {
  const json: TopologyJson = JSON.parse(text);
  const kind = json.nodeGroups ? NetworkTopologyWithNodeGroup : NetworkTopology;
  return kind.fromJSON(json, options) as Tree;
}
