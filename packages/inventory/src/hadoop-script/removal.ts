// At the next -refreshNodes, a DataNode that has left dfs.hosts is shut down, and its blocks are not
// copied first. So no entry leaves unless the operator has named it.
import { normalizeLocation, TopoError } from "@topo/core";
import { counted, someOf } from "topo-internal";
import { hostKey, isSameName } from "../hosts/spelling";
import type { Finding, Inventory } from "../hosts/types";
import { type DataNodeStatus, isRetired } from "../read/datanodes/status";

const HOSTS_IN_A_MESSAGE = 50;

/** An entry of dfs.hosts, with what a table says of it. */
export interface Entry {
  readonly entry: string;
  readonly name: string | undefined;
  readonly location: string | undefined;
}

/** `tables` are asked in turn. */
export function describeEntry(entry: string, tables: readonly (Inventory | undefined)[]): Entry {
  const table = tables.find((candidate) => candidate?.locate(entry) !== undefined);
  return { entry, name: table?.find(entry)?.name, location: table?.locate(entry) };
}

function matcher(text: string): (host: Entry) => boolean {
  const inside = text.startsWith("/") && `${normalizeLocation(text)}/`;
  return ({ entry, name, location }) =>
    (inside && `${location}/${name}/`.startsWith(inside)) ||
    isSameName(entry, text) ||
    isSameName(name ?? entry, text);
}

function listOf(hosts: readonly Entry[]): string {
  const labels = hosts.map(({ entry, name, location }) => {
    const details = [name && hostKey(name) !== hostKey(entry) && name, location].filter(Boolean);
    return details.length > 0 ? `${entry} (${details.join(" in ")})` : entry;
  });
  return someOf(labels, HOSTS_IN_A_MESSAGE);
}

/** Throws unless `remove` names all that leave. Warns of a name that removes nothing. */
export function checkRemoval(
  leaving: readonly Entry[],
  staying: readonly Entry[],
  remove: readonly string[],
  file: string | undefined,
): Finding[] {
  const tests = remove.map((text) => ({ text, matches: matcher(text) }));
  const unnamed = leaving.filter((host) => !tests.some(({ matches }) => matches(host)));
  if (unnamed.length > 0) {
    const message = `${counted(unnamed.length, "host")} would leave this file: ${listOf(unnamed)}. At the next -refreshNodes, the NameNode shuts such a DataNode down without copying its blocks. If that is a slip, restore the rows and their addresses, or list the DataNodes with \`dataNodes\`. To retire a host, decommission it first, then name it with \`remove\`.`;
    throw new TopoError("host-removed", message, { file });
  }
  return tests
    .filter(({ matches }) => !leaving.some(matches))
    .map(({ text, matches }) => {
      const kept = staying.filter(matches);
      if (kept.length > 0) {
        const message = `\`remove\` names ${text}, but the table still admits ${listOf(kept)}. Once a host is decommissioned, delete its row too.`;
        throw new TopoError("invalid-option", message);
      }
      const message = `\`remove\` names ${text}, which dfs.hosts does not list.`;
      const fix = "If it was removed earlier, there is nothing to do.";
      return { code: "not-listed", severity: "warning", message, fix };
    });
}

/** Throws if the new file would shut out a DataNode whose blocks have not been copied elsewhere. */
export function refuseInService(
  status: readonly DataNodeStatus[],
  admitted: readonly string[],
  leaving: readonly Entry[],
  file: string | undefined,
): void {
  const stays = new Set(admitted);
  const entries = new Map(leaving.map((host) => [hostKey(host.entry), host]));
  const nameOf = ({ address }: DataNodeStatus) => entries.get(hostKey(address))?.name;
  const retired = status.filter(isRetired);
  const retiredNames = new Set(retired.flatMap((node) => nameOf(node) ?? []));
  const retiredAddresses = new Set(retired.map(({ address }) => hostKey(address)));
  const unready = status.filter((node) => {
    const key = hostKey(node.address);
    if (stays.has(key) || isRetired(node)) return false;
    // The NameNode reports a host's spare addresses as dead, and hosts that left long ago.
    const ranDataNode = retiredAddresses.has(key) || node.decommissioning || Boolean(node.blocks);
    const isSpare = retiredNames.has(nameOf(node) ?? "") && !ranDataNode;
    return node.state !== "dead" || (entries.has(key) && !isSpare);
  });
  if (unready.length === 0) return;
  const labels = unready.map(
    (node) => `${nameOf(node) ?? node.hostname ?? node.address} (${node.state})`,
  );
  const message = `The NameNode does not call these hosts decommissioned, and this file would shut them out: ${someOf([...new Set(labels)], HOSTS_IN_A_MESSAGE)}. Keep their rows, and retire them first with topo plan --drain and topo apply.`;
  throw new TopoError("host-removed", message, { file });
}
