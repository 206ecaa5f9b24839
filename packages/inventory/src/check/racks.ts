import { isUnknownRack, parsePath } from "@topo/core";
import { counted, remembered } from "topo-internal";
import type { Findings } from "../hosts/findings";
import { distinctHosts } from "../hosts/topology";
import type { Inventory } from "../hosts/types";

interface Rack {
  readonly path: string;
  readonly line: number;
  hosts: number;
}

function racksOf(inventory: Inventory): Rack[] {
  const { networks, nodeGroups } = inventory;
  const racks = new Map<string, Rack>();
  const rackAt = ({ location, line }: { location: string; line: number }) => {
    const path = nodeGroups ? parsePath(location).location || location : location;
    return remembered(racks, path, () => ({ path, line, hosts: 0 }));
  };
  for (const host of distinctHosts(inventory)) rackAt(host).hosts++;
  for (const network of networks) rackAt(network);
  return [...racks.values()];
}

/** What is left of a name without letter case, zero padding and separators. `r1-2` is not `r12`. */
function looksOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/(?<!\d)0+(?=\d)/g, "")
    .replace(/[\s_.,;:'"-]+/g, "-")
    .replace(/(?<!\d)-|-(?!\d)/g, "");
}

function checkSimilar(racks: readonly Rack[], findings: Findings): void {
  const seen = new Set<string>();
  const firstByLooks = new Map<string, { path: string; line: number }>();
  for (const { path: rackPath, line } of racks) {
    for (let path = rackPath; path !== "" && !seen.has(path); path = parsePath(path).location) {
      seen.add(path);
      const { location, name } = parsePath(path);
      const looks = `${location}/${looksOf(name)}`;
      const first = remembered(firstByLooks, looks, () => ({ path, line }));
      if (first.path === path) continue;
      const message = `${path} looks like ${first.path} on line ${first.line}, but they count as two failure domains.`;
      findings.add(
        "similar-racks",
        line,
        message,
        "If they are the same, spell them the same way.",
      );
    }
  }
}

// HDFS puts two of three replicas on one rack, so a small rack takes far more than its share.
function checkBalance(racks: readonly Rack[], findings: Findings): void {
  const largest = racks.reduce((a, b) => (b.hosts > a.hosts ? b : a));
  const small = racks.filter(
    ({ hosts }) => hosts > 0 && largest.hosts > Math.max(2 * hosts, hosts + 2),
  );
  if (small.length === 0) return;
  const smallest = small.sort((a, b) => a.hosts - b.hosts)[0]!;
  const others = small.length > 1 ? ` (racks under half that size: ${small.length})` : "";
  findings.addForLines(
    "uneven-racks",
    small.map(({ line }) => line),
    `${smallest.path} has ${counted(smallest.hosts, "host")} and ${largest.path} has ${largest.hosts}${others}, so the small rack's disks can fill first.`,
    "Even the racks out, or look for hosts listed in the wrong one.",
  );
}

/** The first location that no topology script can answer with. */
export function spacedLocation({ hosts, networks, fallback }: Inventory) {
  const hasSpace = ({ location }: { location: string }) => location.includes(" ");
  const stated = [{ location: fallback, line: 0 }];
  const row = hosts.find(hasSpace) ?? networks.find(hasSpace) ?? stated.find(hasSpace);
  return (
    row && {
      line: row.line || undefined,
      message: `Hadoop splits a script's output at spaces, so it cannot take "${row.location}".`,
      fix: "Rename it without a space.",
    }
  );
}

export function checkRacks(inventory: Inventory, findings: Findings): void {
  const racks = racksOf(inventory);
  const [first] = racks;
  if (!first) {
    findings.add(
      "empty-table",
      undefined,
      "No host in this file has a location.",
      "Check that it is the right file.",
    );
    return;
  }
  if (inventory.nodeGroups && inventory.depth < 2) {
    const message = `${first.path} has no level for a node group.`;
    findings.add(
      "invalid-location",
      first.line,
      message,
      "Write /rack/group, or do not set `nodeGroups`.",
    );
  }
  if (racks.length === 1) {
    const message = `Every host is in ${first.path}, so losing that rack loses every replica.`;
    findings.add("single-rack", first.line, message, "Give each host its real rack.");
  }
  const spaced = spacedLocation(inventory);
  if (spaced) findings.add("space-in-rack", spaced.line, spaced.message, spaced.fix);
  const known = racks.filter(({ path }) => !isUnknownRack(path));
  checkSimilar(known, findings);
  if (known.length > 0) checkBalance(known, findings);
}
