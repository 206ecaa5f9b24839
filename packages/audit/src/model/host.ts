import { type StorageType, TopoError } from "@topo/core";
import type { HostRecord, Inventory } from "@topo/inventory";
import { groupBy, someOf, splitPort } from "topo-internal";
import { LossTally } from "./loss";

/** A host or a domain, with what the audit counts there. */
export class FailureDomain {
  readonly loss = new LossTally();
  /**
   * Blocks that are lost with a domain only if the hosts with an unknown rack are in it; see
   * `Exposure`.
   */
  mayAlsoLose = 0;
  /** Blocks that take writes now and would not without the domain, and those of them not lost. */
  unwritable = 0;
  readOnly = 0;
  /** Scratch for `Footprint` and `Layouts`, which leave it at 0. */
  replicas = 0;

  constructor(
    readonly id: number,
    readonly path: string,
    readonly depth: number,
    /** Undefined just below the root, and for a host of unknown rack. */
    readonly parent: FailureDomain | undefined,
  ) {}

  contains(inner: FailureDomain): boolean {
    let at: FailureDomain | undefined = inner;
    while (at && at !== this) at = at.parent;
    return at === this;
  }
}

/**
 * - `stale`: the cluster has not heard from it lately.
 * - `leaving`: decommissioning or entering maintenance.
 * - `out-of-service`: the table calls it failed, offline or the like.
 * - `unlisted`: in the table, but no part of the cluster as far as the input shows.
 */
export type HostState =
  | "live"
  | "stale"
  | "leaving"
  | "decommissioned"
  | "maintenance"
  | "out-of-service"
  | "dead"
  | "unlisted";

/** What the cluster itself reports of a host, apart from its replicas. Sizes are in bytes. */
export interface ReportedStatus {
  readonly state: HostState;
  readonly hostname?: string;
  readonly upgradeDomain?: string;
  readonly capacity?: number;
  readonly used?: number;
  readonly remaining?: number;
  /** The replicas that it holds. */
  readonly blocks?: number;
  /** The disks that tell their size. */
  readonly disks?: readonly Disk[];
}

export interface Disk {
  readonly path: string;
  readonly capacity: number;
  readonly used: number;
}

/** What the inputs say of a host. */
export interface HostIdentity {
  /** A DataNode's address and port, or a broker's id. */
  readonly name: string;
  readonly hostname?: string;
  readonly record?: HostRecord;
  readonly status?: ReportedStatus;
  /** Where the cluster itself has the host. */
  readonly ownLocation?: string;
  /** Where the inputs put the host, which may be a placeholder. Undefined when none lists it. */
  readonly knownLocation?: string;
  readonly state: HostState;
}

/** A host of the cluster. The counts are known once the listings have been read. */
export interface Host extends HostIdentity {
  readonly id: number;
  /** What its name sorts by. */
  readonly nameKey: string;
  /** A placeholder when the rack is unknown. */
  readonly location: string;
  /** The host as a failure domain of its own. */
  readonly asDomain: FailureDomain;
  /** Undefined when it is unknown: the host may then stand in any rack. */
  readonly rack: FailureDomain | undefined;
  readonly upgradeDomain: string | undefined;
  readonly replicas: number;
  readonly bytes: number;
  readonly leaders: number;
  /** It holds a replica that can be read. */
  readonly serves: boolean;
  /** The scan took a replica of it for dependable, as the host's state then stood. */
  readonly wasCountedOn: boolean;
  /** None of its replicas is meant to be in sync. */
  readonly onlyStandsBy: boolean;
  /** The storage types that the listing shows it to have. */
  readonly listedStorage: readonly StorageType[];
}

/** A host while the scan is still filling it in. */
export type HostDraft = { -readonly [Field in keyof Host]: Host[Field] };

/** The host's rack, or a domain above it. Undefined when its rack is unknown. */
export function domainAt({ rack }: Host, depth: number): FailureDomain | undefined {
  let domain = rack;
  while (domain && domain.depth > depth) domain = domain.parent;
  return domain;
}

export function isRunning({ state }: Host): boolean {
  return state !== "dead" && state !== "maintenance" && state !== "unlisted";
}

/** Dead with nothing assigned to it. A stopped broker keeps its replicas, and is expected back. */
export function isGone({ state, replicas }: Host): boolean {
  return state === "dead" && replicas === 0;
}

/** The listing counts the host's replicas, but the host may be down. */
export function isSilent({ state }: Host): boolean {
  return state === "stale" || state === "out-of-service";
}

/** fsck counts the host's replicas as copies, though the host is on its way out. */
export function isRetiring({ state }: Host): boolean {
  return state === "leaving" || state === "decommissioned";
}

/** A number, such as a broker's id, names no machine, and any cluster may have it. */
export function hasId({ name }: Pick<Host, "name">): boolean {
  return /^\d+$/.test(name);
}

/** The host name and the address of a server's machine. One with an id may have neither. */
export function machineNames(host: Host): string[] {
  const address = hasId(host) ? undefined : splitPort(host.name).host;
  return [host.hostname, address].filter((known) => known !== undefined);
}

/** The table's other names for a machine. A quorum's member may go by one, and `topo apply` has no table. */
export function aliasesOf(host: Host): string[] | undefined {
  const { record } = host;
  const names = new Set(record && [record.name, ...record.aliases, ...record.addresses]);
  for (const known of machineNames(host)) names.delete(known);
  return names.size > 0 ? [...names] : undefined;
}

export function namesOf(hosts: readonly Host[]): string[] {
  return hosts.map(({ name }) => name);
}

/** `192.0.2.1:9866 (dn1), 192.0.2.2:9866 (dn2) …`, for a message. */
export function someHosts(hosts: readonly Host[]): string {
  return someOf(hosts.map(({ name, hostname }) => (hostname ? `${name} (${hostname})` : name)));
}

/** Orders `rack2` before `rack10`. */
export function sortKey(name: string): string {
  // Each number follows its length, so a longer one sorts later.
  const numbered = name.replace(
    /\d+/g,
    (digits) => String.fromCharCode(0x30 + digits.length) + digits,
  );
  return `${numbered}\x01${name}`;
}

export function inNameOrder(hosts: readonly Host[]): Host[] {
  return hosts.toSorted((a, b) => (a.nameKey < b.nameKey ? -1 : 1));
}

/** Keeps each domain's hosts together. */
export function inTreeOrder(hosts: readonly Host[]): Host[] {
  return [...groupBy(hosts, ({ location }) => location)]
    .map(([location, hosts]) => ({ hosts, key: location.split("/").map(sortKey).join("\0") }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .flatMap(({ hosts }) => inNameOrder(hosts));
}

/** Whether the input that fills a field knows any of the listed hosts, if there are some. */
export function listedIn(listed: readonly Host[], field: keyof HostIdentity): boolean {
  return listed.length === 0 || listed.some((host) => host[field] !== undefined);
}

/** A table that has rows, and yet places none of the listed hosts. */
export function isForeign(table: Inventory | undefined, listed: readonly Host[]): boolean {
  const rows = table ? table.hosts.length + table.networks.length : 0;
  return rows > 0 && !listedIn(listed, "knownLocation");
}

export function unrelated([example]: readonly Host[], input: string, file?: string): TopoError {
  const message = `No host of the listing, such as ${example!.name}, is in ${input}`;
  return new TopoError("unrelated-inputs", message, { file });
}

/** Those that the table gives a host, and those that its listed replicas are on. */
export const storageTypesOf = ({ record, listedStorage }: Host): StorageType[] => [
  ...new Set([...(record?.storageTypes ?? []), ...listedStorage]),
];
