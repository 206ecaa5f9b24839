import { TopoError } from "@topo/core";
import { spacedLocation } from "../check/racks";
import { refuseErrors } from "../hosts/findings";
import { checkOptions } from "../hosts/options";
import type { Finding, Inventory } from "../hosts/types";
import { isInService } from "../hosts-file/read";
import type { HostsEntry, HostsFileForm } from "../hosts-file/types";
import type { ListedHost } from "../read/formats/workers";
import { admittedAddresses, includeFileJson, includeFileText, omissions } from "./include-file";
import { recordText } from "./record";
import { scriptText } from "./script-text";
import { addressesOf, type FoundAddresses, locator } from "./spellings";

export interface HadoopScriptOptions {
  /** Addresses that were looked up for names which have none in the table. */
  readonly addresses?: FoundAddresses;
  /** The hosts that `dfs.hosts` admits. Default: all that the table lists. */
  readonly dataNodes?: readonly ListedHost[];
  /** The form of `dfs.hosts`. Only `json` has upgrade domains and allows maintenance. Default `plain`. */
  readonly form?: HostsFileForm;
}

export const SCRIPT_OPTIONS = ["addresses", "dataNodes", "form"] as const;

export interface HadoopScript {
  /** A POSIX shell script for `net.topology.script.file.name`. */
  readonly script: string;
  /**
   * The matching file for `dfs.hosts`. Undefined when the table cannot name every DataNode, since
   * the NameNode would shut the others out; a finding `not-admitted` then says why.
   */
  readonly includeFile: string | undefined;
  readonly form: HostsFileForm;
  /** The addresses in that file. */
  readonly admitted: readonly string[];
  /** The table's own warnings, and those about rows that the NameNode cannot use. */
  readonly findings: readonly Finding[];
}

/** Writes an inventory as a self-contained topology script. One with errors is refused. */
export function generateHadoopScript(
  inventory: Inventory,
  options: HadoopScriptOptions = {},
): HadoopScript {
  checkOptions(options, SCRIPT_OPTIONS);
  return draftScript(inventory, options).write();
}

/** Where a `dfs.hosts` is in force already, hosts that it cannot list are no worse off for a new one. */
export function draftScript(
  inventory: Inventory,
  { addresses = new Map(), dataNodes, form = "plain" }: HadoopScriptOptions,
  deployed: readonly HostsEntry[] = [],
) {
  refuseErrors(inventory.findings);
  const spaced = spacedLocation(inventory);
  if (spaced) {
    const place = { file: inventory.file, line: spaced.line };
    throw new TopoError("invalid-location", `${spaced.message} ${spaced.fix}`, place);
  }
  refuseWithoutAddresses(inventory, addresses);
  const locate = locator(inventory, addresses);
  const omitted = dataNodes ? [] : omissions(inventory, addresses);
  const isWanted = deployed.some(isInService) || omitted.length === 0;
  const admitted = isWanted ? admittedAddresses(inventory, addresses, dataNodes) : [];
  const includeText = () =>
    form === "json"
      ? includeFileJson(admitted, inventory, addresses, deployed)
      : includeFileText(admitted);
  const write = (): HadoopScript => ({
    script: scriptText(inventory, addresses, locate) + recordText(inventory, addresses),
    includeFile: isWanted ? includeText() : undefined,
    form,
    admitted,
    findings: [...inventory.findings, ...omitted],
  });
  return { isWanted, admitted, locate, write };
}

function refuseWithoutAddresses({ hosts, networks, file }: Inventory, found: FoundAddresses): void {
  if (networks.length > 0 || hosts.some((host) => addressesOf(host, found).length > 0)) return;
  if (hosts.length === 0) {
    throw new TopoError("empty-table", "It lists no hosts. Is this the right file?", { file });
  }
  const next =
    found.size > 0
      ? "DNS has none either; add them."
      : "Add them, or have them looked up with `addresses`.";
  const message = `It gives no addresses, and a NameNode asks by address. ${next}`;
  throw new TopoError("no-addresses", message, { file });
}
