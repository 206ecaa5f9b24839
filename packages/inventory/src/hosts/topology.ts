import { isTopoError, NetworkTopology, TopoError, type TopologyOptions } from "@topo/core";
import { refuseFindings } from "./findings";
import type { Inventory } from "./types";

/**
 * The tree of an inventory's hosts, with node groups if the inventory has them. Pass the options
 * for a new tree, or a tree to add the hosts to. An error names the file and line of the host.
 */
export function buildTopology<Tree extends NetworkTopology>(inventory: Inventory, into: Tree): Tree;
export function buildTopology(inventory: Inventory, options?: TopologyOptions): NetworkTopology;
export function buildTopology(inventory: Inventory, into: NetworkTopology | TopologyOptions = {}) {
  const topology =
    "add" in into
      ? into
      : new NetworkTopology({ ...into, nodeGroups: into.nodeGroups ?? inventory.nodeGroups });
  if (inventory.nodeGroups && !topology.hasNodeGroups) {
    const message =
      "The table has node groups, which this tree would count as racks. Make the tree with `nodeGroups`.";
    throw new TopoError("invalid-option", message, { file: inventory.file });
  }
  const { hosts, findings, file } = inventory;
  // Such a table still locates every host, but a tree of it would hold each machine twice.
  const unpaired = findings.find(({ code }) => code === "unpaired-rows");
  if (unpaired)
    throw new TopoError("duplicate-host", `${unpaired.message} ${unpaired.fix}`, unpaired);
  // The tree would blame whichever depth came second; the findings blame the rarer one.
  const mixed = findings.filter(({ code }) => code === "mixed-depth");
  const hostLines = new Set<number | undefined>(mixed.length > 0 ? hosts.map((h) => h.line) : []);
  refuseFindings(
    mixed.filter(({ line }) => hostLines.has(line)),
    ["mixed-depth"],
  );
  for (const host of hosts) {
    try {
      topology.add(host);
    } catch (cause) {
      if (!isTopoError(cause)) throw cause;
      throw new TopoError(cause.code, cause.message, { file, line: host.line || undefined, cause });
    }
  }
  return topology;
}
