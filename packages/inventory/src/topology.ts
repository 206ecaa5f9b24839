import { isTopoError, NetworkTopology, TopoError } from "@topo/core";
import { refuseFindings } from "./findings";
import type { Inventory } from "./types";

/** Adds an inventory's hosts to a tree. An error names the file and line of the host. */
export function buildTopology(inventory: Inventory): NetworkTopology;
export function buildTopology<Tree extends NetworkTopology>(inventory: Inventory, into: Tree): Tree;
export function buildTopology(inventory: Inventory, topology = new NetworkTopology()) {
  const { hosts, findings, file } = inventory;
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
