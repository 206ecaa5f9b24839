// The output of `hdfs dfsadmin -report`, from Hadoop 2.0 on.

import { TopoError } from "@topo/core";
import { DEFAULT_RACK } from "topo-internal";
import { eachLine } from "../../syntax/text";
import { type DataNodeEntry, isAddressWithPort, leavingBy, stateOf } from "./status";

const SECTION = /^([A-Za-z ]{1,40}) datanodes(?: \((\d+)\))?:$/;
/** Early Hadoop 2 counts the DataNodes on this line, and not in the titles of the sections. */
const AVAILABLE = /^Datanodes available: (\d+) \(\d+ total, (\d+) dead\)$/;

interface Entry {
  readonly line: number;
  readonly fields: Map<string, string>;
}

interface Section {
  readonly title: string;
  readonly line: number;
  readonly entries: Entry[];
}

/** The sections, and how many DataNodes the report says that each has. */
function splitSections(text: string) {
  const sections: Section[] = [];
  const counts = new Map<string, number>();
  eachLine(text, (content, line) => {
    const [, live, dead] = AVAILABLE.exec(content) ?? [];
    if (live) counts.set("Live", Number(live)).set("Dead", Number(dead));
    const [, title, count] = SECTION.exec(content) ?? [];
    if (title) sections.push({ title, line, entries: [] });
    if (title && count) counts.set(title, Number(count));
    const entries = sections.at(-1)?.entries;
    const colon = content.indexOf(":");
    if (title || !entries || colon < 0) return;
    const key = content.slice(0, colon).trim();
    if (key === "Name") entries.push({ line, fields: new Map() });
    entries.at(-1)?.fields.set(key, content.slice(colon + 1).trim());
  });
  return { sections, counts };
}

/** Only differences matter, so the time zone's name, which `Date` may not know, is left out. */
function lastContactOf({ fields }: Entry): number {
  const [, month, day, time, , year] = (fields.get("Last contact") ?? "").split(/\s+/);
  return Date.parse(`${month} ${day} ${year} ${time} GMT`) / 1000 || 0;
}

function damaged(cause: string, file: string | undefined, line?: number): TopoError {
  const message = `${cause} Give the whole output of: hdfs dfsadmin -report`;
  return new TopoError("damaged-report", message, { file, line });
}

function statusOf(entry: Entry, isDead: boolean, now: number, file?: string): DataNodeEntry {
  const { fields, line } = entry;
  const address = fields.get("Name")?.split(/\s/)[0];
  const silentSeconds = now - lastContactOf(entry);
  const state = stateOf(fields.get("Decommission Status") ?? "", { isDead, silentSeconds });
  const rack = fields.get("Rack");
  if (
    !isAddressWithPort(address) ||
    !state ||
    !fields.has("Last contact") ||
    /^[^/]|^$/.test(rack ?? "/")
  ) {
    throw damaged("The DataNode's entry is garbled or cut short.", file, line);
  }
  const amount = (key: string) => {
    const count = Number.parseInt(fields.get(key) ?? "", 10);
    return count >= 0 ? count : undefined;
  };
  return {
    address,
    hostname: fields.get("Hostname"),
    // The default rack gets no line. Nor does a dead host that never registered.
    location: rack ?? (isDead ? undefined : DEFAULT_RACK),
    state,
    ...leavingBy(fields.get("Decommission Status")),
    capacity: amount("Configured Capacity"),
    used: amount("DFS Used"),
    remaining: amount("DFS Remaining"),
    blocks: amount("Num of Blocks"),
    upgradeDomain: fields.get("Upgrade domain"),
    line,
  };
}

export function readDfsadminReport(text: string, file?: string): DataNodeEntry[] {
  const { sections, counts } = splitSections(text);
  const [live, second] = sections.filter(({ title }) => title === "Live");
  if (!live) throw damaged('There is no section "Live datanodes".', file);
  if (second) throw damaged("A second report starts here; topo takes one.", file, second.line);
  const now = live.entries.reduce((latest, entry) => Math.max(latest, lastContactOf(entry)), 0);
  // The sections after these two only repeat some of their hosts.
  return ["Live", "Dead"].flatMap((title) => {
    const own = sections.filter((section) => section.title === title);
    const entries = own.flatMap((section) => section.entries);
    const count = counts.get(title) ?? 0;
    if (entries.length !== count) {
      const cause = `The report counts ${count} ${title.toLowerCase()} DataNodes, but lists ${entries.length}.`;
      throw damaged(cause, file, own[0]?.line);
    }
    return entries.map((entry) => statusOf(entry, title === "Dead", now, file));
  });
}
