import { TopoError } from "@topo/core";
import { printable, splitPort, withPort } from "topo-internal";
import { checkOptions } from "../hosts/options";
import { hostKey } from "../hosts/spelling";
import { decodeText, hasByteOrderMark } from "../syntax/text";
import { entryText, withField } from "./json";
import { covers, entryFinder, isInService, placedEntries } from "./read";
import {
  type AdminState,
  type DataNodeName,
  GENERATED_MARK,
  type HostsFileOptions,
  type PlacedEntry,
} from "./types";

export interface AdminChange extends HostsFileOptions {
  readonly hosts: readonly DataNodeName[];
  readonly state: AdminState;
  /** When maintenance expires, in milliseconds since 1970. Default: never. */
  readonly until?: number;
  /** Every DataNode, since an entry may stand for more than one. */
  readonly cluster: readonly DataNodeName[];
}

export const SWITCH_TO_JSON =
  "Maintenance needs the JSON hosts file. Write one with: topo script --include-file dfs.hosts.json. Name it in dfs.hosts, mark in it the hosts of the exclude file as DECOMMISSIONED, set dfs.namenode.hosts.provider.classname to org.apache.hadoop.hdfs.server.blockmanagement.CombinedHostFileManager, and restart each NameNode.";

/** An entry that stands for a host to change. */
interface Match extends PlacedEntry {
  /** A DataNode that it stands for too, and that must stay as it is. */
  readonly other: DataNodeName | undefined;
}

const lineEndOf = (text: string) => /\r\n?|\n/.exec(text)?.[0] ?? "\n";

/** From the last entry to the first, so that the places of the others hold. */
function withoutWords(text: string, words: readonly Match[]): string {
  return words.reduceRight((rest, { start, end }) => {
    const [before, after] = [rest.slice(0, start), rest.slice(end)];
    const lineStart = Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1;
    // A comment beside a host that has its line to itself is that host's.
    const [tail] = /^[ \t]*(?:#[^\r\n]*)?(?:\r\n?|\n|$)/.exec(after) ?? [];
    if (tail === undefined) return before + after.trimStart();
    if (before.slice(lineStart).trim() !== "") return before.trimEnd() + after;
    return before.slice(0, lineStart) + after.slice(tail.length);
  }, text);
}

function editPlain(text: string, matches: readonly Match[], { hosts, state }: AdminChange): string {
  if (state === "NORMAL") return withoutWords(text, matches);
  // The NameNode may be unable to look a name up, so only an address will do.
  const lines = hosts
    .filter(({ address }) => !matches.some((entry) => covers(entry, { address })))
    .map(({ address, hostname }) => {
      const entry = withPort(hostKey(address), splitPort(address).port);
      return (hostname ? `${entry} # ${printable(hostname)}` : entry) + lineEndOf(text);
    });
  const isOpen = lines.length > 0 && /[^\r\n]/.test(text.slice(-1));
  return text + (isOpen ? lineEndOf(text) : "") + lines.join("");
}

function withoutObject(text: string, { start, end }: Match): string {
  const [before, after] = [text.slice(0, start).trimEnd(), text.slice(end)];
  if (before.endsWith(",")) return before.slice(0, -1) + after;
  if (before === "") return after.trimStart();
  return before + after.replace(/^\s*,/, "");
}

function withObjects(text: string, last: PlacedEntry | undefined, added: readonly string[]) {
  if (added.length === 0) return text;
  const lineEnd = lineEndOf(text);
  if (!last) return `[${added.map((entry) => `${lineEnd}  ${entry}`)}${lineEnd}]${lineEnd}`;
  const indent = /[ \t]*$/.exec(text.slice(Math.max(0, last.start - 80), last.start))![0];
  const gap = (/^\s*\[/.test(text) ? "," : "") + lineEnd + indent;
  return text.slice(0, last.end) + gap + added.join(gap) + text.slice(last.end);
}

function editJson(
  text: string,
  entries: readonly PlacedEntry[],
  matches: readonly Match[],
  { hosts, state, until }: AdminChange,
): string {
  const own = matches.filter(({ other }) => !other);
  const isReturn = state === "NORMAL";
  // A file with no host in service admits all, and its first such entry would shut the others out.
  if (isReturn && !entries.some(isInService)) return own.reduceRight(withoutObject, text);
  const expiry = state === "IN_MAINTENANCE" ? until : undefined;
  const added = hosts
    .filter((host) => !isReturn && !own.some((entry) => covers(entry, host)))
    .map((host) =>
      entryText({
        ...splitPort(host.address),
        upgradeDomain: matches.find((entry) => covers(entry, host))?.upgradeDomain,
        adminState: state,
        maintenanceExpireTimeInMS: expiry,
      }),
    );
  const changing = own.filter(
    ({ adminState = "NORMAL", maintenanceExpireTimeInMS }) =>
      adminState !== state || (state === "IN_MAINTENANCE" && maintenanceExpireTimeInMS !== expiry),
  );
  return changing.reduceRight(
    (rest, { start, end }) => {
      const marked = withField(rest.slice(start, end), "adminState", isReturn ? undefined : state);
      const entry = withField(marked, "maintenanceExpireTimeInMS", expiry);
      return rest.slice(0, start) + entry + rest.slice(end);
    },
    withObjects(text, entries.at(-1), added),
  );
}

/**
 * The text of an exclude file or a JSON hosts file, with some DataNodes in a state. All else stays
 * as it was, and no DataNode is shut out.
 */
export function setAdminState(input: string | Uint8Array, change: AdminChange): string {
  checkOptions(change, ["file", "form", "hosts", "state", "until", "cluster"]);
  const { hosts, state, cluster, file } = change;
  const text = decodeText(input);
  if (hasByteOrderMark(input) || text.includes("\uFFFD")) {
    const message = "Save it as UTF-8 with no byte-order mark, which is how the NameNode reads it.";
    throw new TopoError("not-text", message, { file });
  }
  const { form, entries } = placedEntries(text, change);
  if (form === "plain" && state === "IN_MAINTENANCE")
    throw new TopoError("unknown-format", `It is a plain list. ${SWITCH_TO_JSON}`, { file });
  if (text.startsWith(GENERATED_MARK)) {
    const message = "It lists the hosts that may join. Give the file that dfs.hosts.exclude names.";
    throw new TopoError("unknown-format", message, { file });
  }
  const addresses = new Set(hosts.map(({ address }) => address));
  const others = cluster.filter(({ address }) => !addresses.has(address));
  const entriesOf = entryFinder(entries);
  const named = new Set(hosts.flatMap(entriesOf));
  const otherOf = new Map(others.flatMap((node) => entriesOf(node).map((entry) => [entry, node])));
  const matches = entries
    .filter((entry) => named.has(entry))
    .map((entry) => ({ ...entry, other: otherOf.get(entry) }));
  const shared = matches.find(({ other, adminState = "NORMAL" }) => {
    const stated = form === "plain" ? "DECOMMISSIONED" : adminState;
    return other && stated !== "NORMAL" && (stated !== state || state === "IN_MAINTENANCE");
  });
  if (shared) {
    const message = `This entry also stands for ${shared.other!.address}, which must stay as it is. Give each DataNode an entry of its own, with its address and port.`;
    throw new TopoError("conflicting-host", message, { file, line: shared.line });
  }
  return form === "plain"
    ? editPlain(text, matches, change)
    : editJson(text, entries, matches, change);
}
