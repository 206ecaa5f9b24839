import { TopoError } from "@topo/core";
import { type HostStatus, hostState, isAddressWithPort } from "./host-status";

const SECTION = /^([A-Za-z ]{1,40}) datanodes \((\d+)\):$/;
const DEFAULT_RACK = "/default-rack";

interface Entry {
  readonly line: number;
  readonly fields: Map<string, string>;
}

interface Section {
  readonly title: string;
  readonly line: number;
  readonly count: number;
  readonly entries: Entry[];
}

function splitSections(text: string): Section[] {
  const sections: Section[] = [];
  for (const [index, raw] of text.split(/\r\n|\r|\n/).entries()) {
    const line = raw.trim();
    const [, title, count] = SECTION.exec(line) ?? [];
    if (title) sections.push({ title, line: index + 1, count: Number(count), entries: [] });
    const entries = sections.at(-1)?.entries;
    const colon = line.indexOf(":");
    if (title || !entries || colon < 0) continue;
    const key = line.slice(0, colon).trim();
    if (key === "Name") entries.push({ line: index + 1, fields: new Map() });
    entries.at(-1)?.fields.set(key, line.slice(colon + 1).trim());
  }
  return sections;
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

function statusOf(entry: Entry, isDead: boolean, now: number, file?: string): HostStatus {
  const { fields, line } = entry;
  const address = fields.get("Name")?.split(/\s/)[0];
  const silentSeconds = now - lastContactOf(entry);
  const state = hostState(fields.get("Decommission Status") ?? "", { isDead, silentSeconds });
  const rack = fields.get("Rack");
  if (
    !isAddressWithPort(address) ||
    !state ||
    !fields.has("Last contact") ||
    /^[^/]|^$/.test(rack ?? "/")
  ) {
    throw damaged("The DataNode's entry is garbled or cut short.", file, line);
  }
  const bytes = (key: string) => {
    const count = Number.parseInt(fields.get(key) ?? "", 10);
    return count >= 0 ? count : undefined;
  };
  return {
    address,
    hostname: fields.get("Hostname"),
    // The default rack gets no line. Nor does a dead host that never registered.
    location: rack ?? (isDead ? undefined : DEFAULT_RACK),
    state,
    capacity: bytes("Configured Capacity"),
    used: bytes("DFS Used"),
    remaining: bytes("DFS Remaining"),
  };
}

export function readDfsadminReport(text: string, file?: string): HostStatus[] {
  // The sections after these two only repeat some of their hosts.
  const sections = splitSections(text).filter(({ title }) => title === "Live" || title === "Dead");
  const live = sections.find(({ title }) => title === "Live");
  if (!live) throw damaged('There is no section "Live datanodes".', file);
  const now = live.entries.reduce((latest, entry) => Math.max(latest, lastContactOf(entry)), 0);
  return sections.flatMap(({ title, line, count, entries }) => {
    if (entries.length !== count) {
      throw damaged(
        `The section has ${count} hosts, but ${entries.length} are listed.`,
        file,
        line,
      );
    }
    return entries.map((entry) => statusOf(entry, title === "Dead", now, file));
  });
}
