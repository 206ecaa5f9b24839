import { type ErrorCode, TopoError } from "@topo/core";
import { someOf } from "topo-internal";
import { refuseFindings } from "../hosts/findings";
import type { Finding, Inventory } from "../hosts/types";
import type { ListedHost } from "../read/formats/workers";
import { admittedAddresses, includeFileText } from "./include-file";
import { scriptText } from "./script-text";
import { addressesOf, type FoundAddresses, spellingsOf } from "./spellings";

export interface HadoopScriptOptions {
  /** Addresses that were looked up for names which have none in the table. */
  readonly addresses?: FoundAddresses;
  /** The hosts that `dfs.hosts` admits. Default: all that the table lists. */
  readonly dataNodes?: readonly ListedHost[];
}

export interface HadoopScript {
  /** A POSIX shell script for `net.topology.script.file.name`. */
  readonly script: string;
  /** The matching file for `dfs.hosts`. */
  readonly includeFile: string;
  /** The addresses in that file. */
  readonly admitted: readonly string[];
  /** The table's own warnings, and those about rows that the NameNode cannot use. */
  readonly findings: readonly Finding[];
}

/** Writes an inventory as a self-contained topology script. One with errors is refused. */
export function generateHadoopScript(
  inventory: Inventory,
  { addresses = new Map(), dataNodes }: HadoopScriptOptions = {},
): HadoopScript {
  refuseErrors(inventory);
  refuseWithoutAddresses(inventory, addresses);
  const script = scriptText(spellingsOf(inventory, addresses), inventory);
  const admitted = admittedAddresses(inventory, addresses, dataNodes);
  if (dataNodes && admitted.length === 0) {
    const message = "The list of DataNodes is empty, and an empty dfs.hosts admits every host.";
    throw new TopoError("no-hosts", message);
  }
  const omitted = dataNodes ? [] : omissions(inventory, addresses, admitted);
  const findings = [...inventory.findings, ...omitted];
  return { script, includeFile: includeFileText(admitted), admitted, findings };
}

function refuseErrors({ findings, hosts, networks, fallback, file }: Inventory): void {
  const errors = findings.filter(({ severity }) => severity === "error");
  refuseFindings(findings, [...new Set(errors.map(({ code }) => code as ErrorCode))]);
  for (const { location, line } of [...hosts, ...networks, { location: fallback, line: 0 }]) {
    if (!location.includes(" ")) continue;
    const message = `Hadoop splits a script's output at blanks, so it cannot take "${location}". Rename it without one.`;
    throw new TopoError("invalid-location", message, { file, line: line || undefined });
  }
}

function refuseWithoutAddresses({ hosts, networks, file }: Inventory, found: FoundAddresses): void {
  if (networks.length > 0 || hosts.some((host) => addressesOf(host, found).length > 0)) return;
  if (hosts.length === 0) {
    throw new TopoError("empty-table", "It lists no hosts. Is this the right file?", { file });
  }
  const next =
    found.size > 0
      ? "DNS has none either; add them."
      : "Add them, or look them up now with --lookup.";
  const message = `It gives no addresses, and a NameNode asks by address. ${next}`;
  throw new TopoError("no-addresses", message, { file });
}

function omissions(inventory: Inventory, found: FoundAddresses, admitted: readonly string[]) {
  const { hosts, networks, file } = inventory;
  const findings: Finding[] = [];
  const warn = (line: number, message: string, fix: string) =>
    findings.push({ code: "not-admitted", severity: "warning", message, fix, file, line });
  const bare = hosts.filter((host) => addressesOf(host, found).length === 0);
  if (bare[0]) {
    warn(
      bare[0].line,
      `No address is known for ${someOf(bare.map(({ name }) => name))}, so dfs.hosts cannot admit them.`,
      "Add their addresses, or look them up with --lookup.",
    );
  }
  if (networks[0]) {
    const effect =
      admitted.length > 0
        ? "a DataNode that only such a row covers will be refused"
        : "it is empty and admits every host";
    warn(
      networks[0].line,
      `dfs.hosts cannot hold CIDR rows, so ${effect}.`,
      "List all DataNodes with --hosts FILE.",
    );
  }
  return findings;
}
