import { locationSegments } from "@topo/core";
import { withPort } from "topo-internal";
import { cidrOf } from "../hosts/networks";
import { hasName } from "../hosts/record";
import type { HostRecord, Inventory, ReadFormat } from "../hosts/types";

export interface Placed {
  readonly name: string;
  readonly location: string;
}

export interface MovedHost {
  /** A host's name, or a CIDR row. */
  readonly name: string;
  readonly from: string;
  readonly to: string;
}

/** CIDR rows appear under names like `192.0.2.0/24`, and a stated default as `default`. */
export interface InventoryDiff {
  readonly added: Placed[];
  readonly removed: Placed[];
  readonly moved: MovedHost[];
  /** Hosts that kept their name and none of their addresses. */
  readonly readdressed: {
    readonly name: string;
    readonly from: readonly string[];
    readonly to: readonly string[];
  }[];
  readonly differs: boolean;
  /** A NameNode keeps each answer until it restarts, so it would not see this change. */
  readonly needsRestart: boolean;
}

type Changes = Omit<InventoryDiff, "differs" | "needsRestart">;
type IsSame = (a: string, b: string) => boolean;

/** Formats with fewer levels, where `/east/r1` has to be spelled `east-r1`. */
const FLATTENING: readonly ReadFormat[] = ["kafka", "slurm", "cassandra", "nodetool"];
/** Formats that can hold CIDR rows and a default. The others list what exists, and have no rules. */
const RULED: readonly ReadFormat[] = ["table", "ambari", "cloudera", "cassandra", "csv", "json"];

/** A Kubernetes label may carry the levels above it: `/east/east-r1` is `/east/r1`. */
function unqualified(location: string): string {
  let above = "";
  for (const level of locationSegments(location)) {
    above = `${level.startsWith(above) ? level : above + level}-`;
  }
  return above;
}

function comparisonOf(a: ReadFormat, b: ReadFormat): IsSame {
  if (a === "workers" || b === "workers") return () => true;
  if (a !== b && [a, b].includes("kubernetes")) {
    return (first, second) => unqualified(first) === unqualified(second);
  }
  const isFlattened = a !== b && (FLATTENING.includes(a) || FLATTENING.includes(b));
  const flat = (location: string) => location.replaceAll("/", "-");
  return (first, second) => first === second || (isFlattened && flat(first) === flat(second));
}

const goesByPort = ({ name, port }: HostRecord) => port !== undefined && name.endsWith(`:${port}`);

function counterpart(host: HostRecord, other: Inventory): HostRecord | undefined {
  const { name, port, aliases } = host;
  const addresses = host.addresses.map((own) => (port === undefined ? own : withPort(own, port)));
  const ownName = port === undefined || goesByPort(host) ? name : withPort(name, port);
  for (const spelling of hasName(host)
    ? [ownName, ...addresses, ...aliases]
    : [...addresses, ...aliases]) {
    const found = other.find(spelling);
    if (!found) continue;
    // Only where a machine runs several servers does another port mean another one.
    const isOtherPort = port !== undefined && found.port !== undefined && found.port !== port;
    if (!isOtherPort || !(goesByPort(host) || goesByPort(found))) return found;
  }
  return undefined;
}

/** Where a CIDR row of the other side puts a host that it does not list. */
function networkLocation({ addresses }: HostRecord, other: Inventory): string | undefined {
  return addresses.map((own) => (other.find(own) ? undefined : other.locate(own))).find(Boolean);
}

function compareHosts(before: Inventory, after: Inventory, isSame: IsSame, changes: Changes): void {
  const compare = (name: string, from: string, to: string) => {
    if (!isSame(from, to)) changes.moved.push({ name, from, to });
  };
  const matched = new Set<HostRecord>();
  for (const host of after.hosts) {
    const { name, location, addresses } = host;
    const old = counterpart(host, before);
    const from = old?.location ?? networkLocation(host, before);
    if (from === undefined) changes.added.push({ name, location });
    else compare(hasName(host) ? name : (old?.name ?? name), from, location);
    if (!old) continue;
    matched.add(old);
    const isKept = (address: string) => addresses.includes(address);
    if (addresses.length > 0 && old.addresses.length > 0 && !old.addresses.some(isKept)) {
      changes.readdressed.push({ name, from: old.addresses, to: addresses });
    }
  }
  for (const old of before.hosts) {
    if (matched.has(old)) continue;
    const to = counterpart(old, after)?.location ?? networkLocation(old, after);
    if (to === undefined) changes.removed.push({ name: old.name, location: old.location });
    else compare(old.name, old.location, to);
  }
}

export function rangesOf({ networks }: Inventory) {
  return new Map(networks.map((row) => [cidrOf(row), row]));
}

function compareRules(before: Inventory, after: Inventory, isSame: IsSame, changes: Changes): void {
  const old: Map<string, { location: string }> = rangesOf(before);
  const current: typeof old = rangesOf(after);
  // Only between two files of one format does the lack of a default say that there is none.
  const isAlike = before.format === after.format && before.input && after.input;
  if ((before.default && after.default) || (isAlike && before.fallback !== after.fallback)) {
    if (before.default) old.set("default", { location: before.default });
    if (after.default) current.set("default", { location: after.default });
  }
  for (const [name, { location: to }] of current) {
    const from = old.get(name)?.location;
    if (from === undefined) changes.added.push({ name, location: to });
    else if (!isSame(from, to)) changes.moved.push({ name, from, to });
  }
  for (const [name, { location }] of old) {
    if (!current.has(name)) changes.removed.push({ name, location });
  }
}

/** True when an address that had an answer gets another, as when a new host takes an old address. */
function changesAnswers(before: Inventory, after: Inventory, isSame: IsSame): boolean {
  const isChanged = (address: string) => {
    const [from, to] = [before.locate(address), after.locate(address)];
    return from !== undefined && to !== undefined && !isSame(from, to);
  };
  const networks = [...before.networks, ...after.networks];
  return (
    after.hosts.some(({ addresses }) => addresses.some(isChanged)) ||
    networks.some(({ address }) => isChanged(address))
  );
}

/** What changed between two inventories of any formats. Hosts match under any of their spellings. */
export function diffInventories(before: Inventory, after: Inventory): InventoryDiff {
  const isSame = comparisonOf(before.format, after.format);
  const changes: Changes = { added: [], removed: [], moved: [], readdressed: [] };
  compareHosts(before, after, isSame, changes);
  if (RULED.includes(before.format) && RULED.includes(after.format)) {
    compareRules(before, after, isSame, changes);
  }
  const differs = Object.values(changes).some((list) => list.length > 0);
  const movesUnlisted = [...changes.added, ...changes.removed].some(
    ({ name }) => name === "default",
  );
  const needsRestart =
    differs && (changes.moved.length > 0 || movesUnlisted || changesAnswers(before, after, isSame));
  return { ...changes, differs, needsRestart };
}
