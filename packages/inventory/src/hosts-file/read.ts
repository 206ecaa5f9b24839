import { TopoError } from "@topo/core";
import { groupBy, splitPort } from "topo-internal";
import { checkOptions } from "../hosts/options";
import { hostKey, isSameName, stemOf } from "../hosts/spelling";
import { LIMITS, overLimit } from "../syntax/limits";
import { decodeText, lineCounter } from "../syntax/text";
import { isHostsJson, jsonEntries } from "./json";
import type {
  AdminState,
  DataNodeName,
  HostsEntry,
  HostsFile,
  HostsFileForm,
  HostsFileOptions,
  PlacedEntry,
} from "./types";

/** Hadoop splits at white space only, and a word that starts with `#` ends the line. */
function plainEntries(text: string, file: string | undefined): PlacedEntry[] {
  const lineAt = lineCounter(text);
  const entries: PlacedEntry[] = [];
  for (const { 0: word, index: start } of text.matchAll(/#[^\r\n]*|\S+/g)) {
    if (word[0] === "#") continue;
    const line = lineAt(start);
    if (/[,;"<]/.test(word)) {
      const message =
        "The NameNode cannot read this line. Give bare names or addresses, with white space between them and # before a comment.";
      throw new TopoError("malformed-line", message, { file, line });
    }
    const entry = { ...splitPort(word), line, start, end: start + word.length };
    if (entries.push(entry) > LIMITS.rows) throw overLimit(LIMITS.rows, "hosts", { file, line });
  }
  return entries;
}

export const formByName = (file = ""): HostsFileForm => (/\.json$/i.test(file) ? "json" : "plain");

/** The form that a NameNode reads, by its settings. */
export function formSetBy(setting: (key: string) => string | undefined): HostsFileForm {
  const provider = setting("dfs.namenode.hosts.provider.classname")?.trim();
  return provider?.endsWith("CombinedHostFileManager") ? "json" : "plain";
}

export function placedEntries(text: string, { file, form: wanted }: HostsFileOptions) {
  const ofEmpty = wanted ?? formByName(file);
  const form = isHostsJson(text) ? "json" : text.trim() === "" ? ofEmpty : "plain";
  if (wanted !== undefined && wanted !== form) {
    const message =
      form === "json"
        ? "It is JSON, but the NameNode reads plain lists. Give the file that dfs.hosts.exclude names."
        : "It is a plain list, but the NameNode reads JSON. Give the file that dfs.hosts names.";
    throw new TopoError("unknown-format", message, { file });
  }
  return { form, entries: (form === "json" ? jsonEntries : plainEntries)(text, file) } as const;
}

/** Reads a plain include or exclude file, or the JSON hosts file in either of its forms. */
export function readHostsFile(
  input: string | Uint8Array,
  options: HostsFileOptions = {},
): HostsFile {
  checkOptions(options, ["file", "form"]);
  const { form, entries } = placedEntries(decodeText(input), options);
  return { form, entries: entries.map(({ start, end, ...entry }) => entry) };
}

export const isInService = ({ adminState = "NORMAL" }: HostsEntry) => adminState === "NORMAL";

/** The NameNode looks names up. Here a name stands for the DataNode that calls itself so. */
export function covers({ host, port }: HostsEntry, { address, hostname }: DataNodeName): boolean {
  if (port && port !== splitPort(address).port) return false;
  return hostKey(host) === hostKey(address) || (!!hostname && isSameName(host, hostname));
}

/** Finds the entries that cover a DataNode, without a pass over all for each. */
export function entryFinder<Entry extends HostsEntry>(entries: readonly Entry[]) {
  const byStem = groupBy(entries, ({ host }) => stemOf(host));
  return (node: DataNodeName): Entry[] =>
    [...new Set([node.address, node.hostname || node.address].map(stemOf))]
      .flatMap((stem) => byStem.get(stem) ?? [])
      .filter((entry) => covers(entry, node));
}

const finders = new WeakMap<object, (node: DataNodeName) => HostsEntry[]>();

/**
 * What the next `-refreshNodes` makes of a DataNode, at the time `now` in milliseconds. A plain list
 * is taken for the exclude file. Undefined where a JSON file shuts the DataNode out.
 */
export function adminStateIn(
  { form, entries }: HostsFile,
  node: DataNodeName,
  now: number,
): AdminState | undefined {
  if (!finders.has(entries)) finders.set(entries, entryFinder(entries));
  const own = finders.get(entries)!(node);
  if (form === "plain") return own.length > 0 ? "DECOMMISSIONED" : "NORMAL";
  // A file with no host in service admits every host.
  if (own.length === 0 && entries.some(isInService)) return undefined;
  const [maintained] = own.filter(({ adminState }) => adminState === "IN_MAINTENANCE");
  if (maintained && now < (maintained.maintenanceExpireTimeInMS ?? Infinity))
    return "IN_MAINTENANCE";
  return own.some(({ adminState }) => adminState === "DECOMMISSIONED")
    ? "DECOMMISSIONED"
    : "NORMAL";
}
