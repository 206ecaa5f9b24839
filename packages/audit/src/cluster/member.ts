import { type StorageType, TopoError } from "@topo/core";
import type { DataNodeStatus, HostRecord, Inventory } from "@topo/inventory";
import { groupBy } from "topo-internal";
import { LossTally } from "../audit/loss";
import type { HostState } from "../listing/block";

/** A host or a domain, with what the audit counts there. */
export class Place {
  readonly loss = new LossTally();
  /**
   * Blocks that are lost with a domain only if the hosts with an unknown rack are in it; see
   * `Exposure`.
   */
  mayAlsoLose = 0;
  /** Scratch for `Footprint`, which leaves it at 0. */
  replicas = 0;

  constructor(
    readonly id: number,
    readonly path: string,
    readonly depth: number,
    /** Undefined just below the root, and for a host of unknown rack. */
    readonly parent: Place | undefined,
  ) {}

  contains(inner: Place): boolean {
    let at: Place | undefined = inner;
    while (at && at !== this) at = at.parent;
    return at === this;
  }
}

/** What the inputs say of a host. */
export interface Identity {
  /** A DataNode's address and port, or a broker's id. */
  readonly name: string;
  readonly hostname?: string;
  readonly record?: HostRecord;
  readonly status?: DataNodeStatus;
  /** Where the cluster itself has the host. */
  readonly ownLocation?: string;
  /** Where the inputs put the host, which may be a placeholder. Undefined when none lists it. */
  readonly knownLocation?: string;
  state: HostState;
}

/** A host of the fleet. The counts are known once the listings have been read. */
export interface Member extends Identity {
  readonly id: number;
  /** What its name sorts by. */
  readonly nameKey: string;
  /** A placeholder when the rack is unknown. */
  location: string;
  readonly place: Place;
  /** Undefined when it is unknown: the host may then stand in any rack. */
  readonly rack: Place | undefined;
  upgradeDomain: string | undefined;
  replicas: number;
  bytes: number;
  leaders: number;
  /** It holds a replica that can be read. */
  serves: boolean;
  /** The storage types that the listing shows it to have. */
  listedStorage: readonly StorageType[];
}

export function isRunning({ state }: Member): boolean {
  return state !== "dead" && state !== "maintenance" && state !== "unlisted";
}

/** The listing counts the host's replicas, but the host may be down. */
export function isSilent({ state }: Member): boolean {
  return state === "stale" || state === "out-of-service";
}

/** fsck counts the host's replicas as copies, though the host is on its way out. */
export function isRetiring({ state }: Member): boolean {
  return state === "leaving" || state === "decommissioned";
}

export function namesOf(hosts: readonly Member[]): string[] {
  return hosts.map(({ name }) => name);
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

export function inNameOrder(members: readonly Member[]): Member[] {
  return members.toSorted((a, b) => (a.nameKey < b.nameKey ? -1 : 1));
}

/** Keeps each domain's hosts together. */
export function inTreeOrder(members: readonly Member[]): Member[] {
  return [...groupBy(members, ({ location }) => location)]
    .map(([location, hosts]) => ({ hosts, key: location.split("/").map(sortKey).join("\0") }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .flatMap(({ hosts }) => inNameOrder(hosts));
}

/** Whether the input that fills a field knows any of the listed hosts, if there are some. */
export function listedIn(listed: readonly Member[], field: keyof Identity): boolean {
  return listed.length === 0 || listed.some((host) => host[field] !== undefined);
}

/** A table that has rows, and yet places none of the listed hosts. */
export function isForeign(table: Inventory | undefined, listed: readonly Member[]): boolean {
  const rows = table ? table.hosts.length + table.networks.length : 0;
  return rows > 0 && !listedIn(listed, "knownLocation");
}

export function unrelated([example]: readonly Member[], input: string, file?: string): TopoError {
  const message = `No host of the listing, such as ${example!.name}, is in ${input}`;
  return new TopoError("unrelated-inputs", message, { file });
}
