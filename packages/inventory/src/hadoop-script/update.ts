import { TopoError } from "@topo/core";
import { groupBy } from "topo-internal";
import { type MovedHost, rangesOf } from "../check/diff";
import { javaAddress } from "../hosts/address";
import { checkOptions } from "../hosts/options";
import { hostKeys } from "../hosts/record";
import { hostKey, shortName } from "../hosts/spelling";
import type { Inventory } from "../hosts/types";
import { isHostsJson, jsonEntries } from "../hosts-file/json";
import { formByName } from "../hosts-file/read";
import { GENERATED_MARK, type HostsEntry } from "../hosts-file/types";
import type { DataNodeStatus } from "../read/datanodes/status";
import { readHostList } from "../read/formats/workers";
import { decodeText } from "../syntax/text";
import {
  draftScript,
  type HadoopScript,
  type HadoopScriptOptions,
  SCRIPT_OPTIONS,
} from "./generate";
import { addressesFor } from "./include-file";
import { readRecord } from "./record";
import { checkRemoval, describeEntry, refuseInService } from "./removal";

export interface ScriptUpdateOptions extends HadoopScriptOptions {
  /** The content of the files that are deployed now, where they exist. */
  readonly script?: string | Uint8Array;
  readonly includeFile?: string | Uint8Array;
  /** What messages call the deployed `dfs.hosts`. */
  readonly file?: string;
  /** The hosts and racks that may leave `dfs.hosts`, because they have been decommissioned. */
  readonly remove?: readonly string[];
  /** Replace a `dfs.hosts` that topo did not write. */
  readonly force?: boolean;
  /** The DataNodes as each NameNode reports them. Only a decommissioned one may then be left out. */
  readonly status?: readonly DataNodeStatus[];
}

export interface ScriptChanges {
  /** Entries of `dfs.hosts`. */
  readonly added: readonly string[];
  readonly removed: readonly string[];
  /** Undefined when there is no earlier script that says where its hosts stood. */
  readonly moved: readonly MovedHost[] | undefined;
}

/** Like `generateHadoopScript`, but it replaces deployed files, and shuts no DataNode out unasked. */
export async function updateHadoopScript(
  inventory: Inventory,
  options: ScriptUpdateOptions = {},
): Promise<HadoopScript & { readonly changes: ScriptChanges }> {
  const own = ["script", "includeFile", "file", "remove", "force", "status"];
  checkOptions(options, [...SCRIPT_OPTIONS, ...own]);
  // The texts are made last, when the memory of the comparison is free again.
  const { write, warnings, changes } = await compareWithDeployed(inventory, options);
  const generated = write();
  return { ...generated, findings: [...generated.findings, ...warnings], changes };
}

async function compareWithDeployed(inventory: Inventory, options: ScriptUpdateOptions) {
  const { addresses: found = new Map(), remove = [], file } = options;
  const { form, deployed } = deployedFile(options);
  const names = [...new Set(deployed.map(({ host }) => host))];
  const unsure = namesakes(names, inventory);
  // A namesake's state may be that of another host.
  const kept = deployed.map((entry) =>
    unsure.has(entry.host) ? { host: entry.host, line: 0 } : entry,
  );
  const { isWanted, admitted, locate, write } = draftScript(inventory, { ...options, form }, kept);
  const entries = isWanted ? names : [];
  const listed = entries.map((entry) =>
    unsure.has(entry) ? [] : addressesFor(entry, inventory, found),
  );
  const unconfirmed = new Set(listed.flat());
  // This leaves in `unconfirmed` the listed addresses that are no longer admitted.
  const added = admitted.filter((address) => !unconfirmed.delete(address));
  const removed = entries.filter(
    (_, at) => listed[at]!.length === 0 || listed[at]!.some((address) => unconfirmed.has(address)),
  );
  const leaving = new Set(removed.map(hostKey));
  const isByName = [...leaving].some((key) => javaAddress(key) === undefined);
  const before = await readRecord(
    decodeText(options.script ?? ""),
    (address, location) => isByName || leaving.has(address) || locate(address) !== location,
  );
  const described = removed.map((entry) => describeEntry(entry, [before, inventory]));
  const warnings = checkRemoval(
    described,
    remove.length > 0 ? admitted.map((entry) => describeEntry(entry, [inventory])) : [],
    remove,
    file,
  );
  if (entries.length > 0 && admitted.length === 0) {
    const message =
      "It would be left empty, and an empty dfs.hosts admits every host. List the DataNodes with `dataNodes`.";
    throw new TopoError("no-hosts", message, { file });
  }
  if (isWanted && options.status) refuseInService(options.status, admitted, described, file);
  const moved = before && movedHosts(before, inventory, locate, new Set(removed));
  return { write, warnings, changes: { added, removed, moved } };
}

/** JSON has no comments to mark it with. But one of bare addresses is rewritten with nothing lost. */
function deployedFile({ includeFile = "", force, file, form: stated }: ScriptUpdateOptions) {
  const text = decodeText(includeFile);
  const isJson = isHostsJson(text);
  const form = stated ?? (isJson ? "json" : formByName(file));
  const deployed: readonly HostsEntry[] = isJson
    ? jsonEntries(text, file)
    : readHostList(text).map((host) => ({ host, line: 0 }));
  if (isJson && form === "plain") {
    const message =
      "It is JSON, and a plain list would lose its hosts' states. Write another file.";
    throw new TopoError("file-exists", message, { file });
  }
  const isOurs = isJson
    ? deployed.every(({ host }) => javaAddress(host))
    : deployed.length === 0 || text.startsWith(GENERATED_MARK);
  if (force || isOurs) return { form, deployed };
  const message =
    "It lists hosts, and topo did not write it. Replace it with `force`, or write another with `includeFile`.";
  throw new TopoError("file-exists", message, { file });
}

/** `dn1.east` and `dn1.west` both fit a row `dn1`, which can be only one of them. */
function namesakes(entries: readonly string[], { find }: Inventory): Set<string> {
  const fullNames = entries.filter((entry) => {
    const [key, host] = [hostKey(entry), find(entry)];
    return host && shortName(key) !== undefined && !hostKeys(host).includes(key);
  });
  const groups = [...groupBy(fullNames, find).values()];
  return new Set(groups.filter((names) => new Set(names.map(hostKey)).size > 1).flat());
}

function movedHosts(
  before: Inventory,
  after: Inventory,
  locate: Inventory["locate"],
  removed: ReadonlySet<string>,
): MovedHost[] {
  const moved = new Map<string, MovedHost>();
  const compare = (name: string, from: string | undefined, to = after.fallback) => {
    if (from !== undefined && from !== to) moved.set(name, { name, from, to });
  };
  const gone = new Set([...removed].map((entry) => before.find(entry)));
  for (const host of before.hosts) {
    if (gone.has(host)) continue;
    for (const address of host.addresses) compare(host.name, host.location, locate(address));
  }
  // A new row moves a host too, if a CIDR row placed it before.
  for (const { name, addresses, location } of before.networks.length > 0 ? after.hosts : []) {
    for (const address of addresses) {
      if (!before.find(address)) compare(name, before.locate(address), location);
    }
  }
  const [old, current] = [rangesOf(before), rangesOf(after)];
  for (const [name, { address, location }] of old) {
    compare(name, location, current.get(name)?.location ?? after.locate(address));
  }
  for (const [name, { address, location }] of current) {
    if (!old.has(name) && !before.find(address)) compare(name, before.locate(address), location);
  }
  return [...moved.values()];
}
