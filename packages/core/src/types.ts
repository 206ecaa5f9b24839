export const STORAGE_TYPES = ["RAM_DISK", "SSD", "DISK", "ARCHIVE", "PROVIDED", "NVDIMM"] as const;

export type StorageType = (typeof STORAGE_TYPES)[number];

/** Gives a number in [0, 1), as `Math.random` does. */
export type Random = () => number;

/** What `add` takes. */
export interface HostInit<Data = unknown> {
  readonly name: string;
  readonly location: string;
  /** The caller's own; the tree never looks at it. */
  readonly data?: Data;
  /** The host's share of data relative to others, for weighted policies. Default 1. */
  readonly weight?: number;
  /** Default `["DISK"]`. */
  readonly storageTypes?: readonly StorageType[];
  /** False for a host that is decommissioned or in maintenance. Default true. */
  readonly inService?: boolean;
  /** Hosts that restart together in a rolling upgrade share one. */
  readonly upgradeDomain?: string;
}

/** A leaf of the tree. The object is live: `move` and `setInService` show in it. */
export interface Host<Data = unknown> {
  readonly name: string;
  readonly location: string;
  readonly path: string;
  readonly data: Data | undefined;
  readonly weight: number;
  readonly storageTypes: readonly StorageType[];
  readonly inService: boolean;
  readonly upgradeDomain: string | undefined;
  /** The inner node at `location`. */
  readonly parent: Domain<Data>;
}

/** A `Host`, its name or its full path. */
export type HostRef = string | Pick<Host, "name" | "location">;

/** An inner node: the root, a data centre, a rack or a node group. The object is live. */
export interface Domain<Data = unknown> {
  readonly name: string;
  /** `""` for the root. */
  readonly path: string;
  /** The number of segments in `path`. */
  readonly depth: number;
  readonly parent: Domain<Data> | undefined;
  /** The inner nodes directly below, by name, in the order they appeared. */
  readonly children: ReadonlyMap<string, Domain<Data>>;
  /** Every host below, in no order. This is the tree's own array: copy it before a change. */
  readonly members: readonly Host<Data>[];
  readonly inServiceCount: number;
}

/** Which hosts a count or a random choice is over. */
export interface Selection {
  /** The path of an inner node or a host; `~` in front means everything outside it. */
  readonly scope?: string;
  /** Hosts, or paths of inner nodes, to leave out. Absent and repeated ones do no harm. */
  readonly exclude?: Iterable<HostRef>;
  /** Only hosts that have this type. */
  readonly storageType?: StorageType;
}

export interface SortOptions<Data = unknown> {
  /** Orders hosts at one distance; those it finds equal stay shuffled. */
  readonly compareTies?: (a: Host<Data>, b: Host<Data>) => number;
}

export interface TopologyOptions {
  /** Pass a seeded source for repeatable runs. Default `Math.random`. */
  readonly random?: Random;
  /** The last level of each location is a node group, and the rack is the level above it. */
  readonly nodeGroups?: boolean;
}
