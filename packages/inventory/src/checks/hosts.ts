import { Findings } from "../findings";
import type { ListedHost } from "../readers/workers";
import { splitPairs } from "../same-host";
import { splitMachines } from "../shared-machines";
import { hostKey, shortName } from "../spelling";
import type { Finding, Inventory } from "../types";

const DEFAULT_RACK = /\/default(?:[-_]?rack(?:\/[^/]+)?)?$/i;

export function checkHosts(inventory: Inventory, findings: Findings): void {
  for (const { name, location, line } of inventory.hosts) {
    if (DEFAULT_RACK.test(location)) {
      const message = `${name} is listed under ${location}, which stands for "rack unknown".`;
      findings.add("default-rack", line, message, "Give it its real rack.");
    }
    const short = shortName(hostKey(name));
    const other = short === undefined ? undefined : inventory.find(short);
    if (other && other.location !== location && hostKey(other.name) === short) {
      const message = `${name} is at ${location}, but ${other.name} on line ${other.line} is at ${other.location}.`;
      findings.add(
        "similar-hosts",
        line,
        message,
        "If they are one host, delete the wrong row; if not, write both in full.",
      );
    }
  }
  const isHandKept = ["table", "cassandra"].includes(inventory.format);
  for (const [first, second] of isHandKept ? splitPairs(inventory.hosts) : []) {
    const message = `${second.name} is at ${second.location}, but ${first.name} on line ${first.line}, which may be the same host, is at ${first.location}.`;
    findings.add(
      "similar-hosts",
      second.line,
      message,
      "If they are one host, give both rows its rack.",
    );
  }
  for (const [first, second] of splitMachines(inventory)) {
    const message = `${second.name} is at ${second.location}, but ${first.name} on the same machine is at ${first.location}.`;
    findings.add(
      "shared-machine",
      second.line,
      message,
      "They fail together, so give them one rack.",
    );
  }
}

export function checkListed(
  inventory: Inventory,
  hosts: readonly (string | ListedHost)[],
): Finding[] {
  const table = inventory.file ?? "the table";
  const seen = new Set<string>();
  return hosts.flatMap((host) => {
    const { name, file, line }: ListedHost = typeof host === "string" ? { name: host } : host;
    if (inventory.locate(name) !== undefined || seen.has(hostKey(name))) return [];
    seen.add(hostKey(name));
    const findings = new Findings(file);
    const message = `No single row of ${table} fits ${name}, so it would go to ${inventory.fallback}.`;
    findings.add("unmapped-host", line, message, "Add a row for it under this spelling.");
    return findings.list;
  });
}
