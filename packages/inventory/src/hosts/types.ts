import type { HostInit } from "@topo/core";

export const READ_FORMATS = [
  "table",
  "ambari",
  "cloudera",
  "cassandra",
  "csv",
  "netbox",
  "json",
  "print-topology",
  "dfsadmin-report",
  "router-report",
  "jmx",
  "nodetool",
  "kubernetes",
  "slurm",
  "kafka",
  "workers",
] as const;

export type ReadFormat = (typeof READ_FORMATS)[number];

/** What every format reads into. */
export interface HostRecord extends HostInit {
  /** As Java spells them. A host that is listed by its address has that address here too. */
  readonly addresses: readonly string[];
  readonly aliases: readonly string[];
  /** The first line that lists the host; 0 when it came from no file. */
  readonly line: number;
  /** Tells two servers on one machine apart. */
  readonly port?: number;
  readonly brokerId?: number;
}

/** A CIDR row. */
export interface NetworkRecord {
  /** The network's first address, as Java spells it. */
  readonly address: string;
  readonly prefixLength: number;
  readonly location: string;
  readonly line: number;
}

export interface Finding {
  /** Stable, unlike the message: programs may branch on it. */
  readonly code: string;
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly fix: string;
  readonly file?: string;
  readonly line?: number;
  /** Every line it applies to, when one finding stands for many rows. */
  readonly lines?: readonly number[];
}

export interface ReadOptions {
  /** What messages call the input. */
  readonly file?: string;
  /** Default: known from the content. */
  readonly from?: ReadFormat;
  /** The location of unlisted hosts. It comes before one that the file states. */
  readonly default?: string;
  /** The last segment of each location is a node group. */
  readonly nodeGroups?: boolean;
  /** Put before each location that has no leading slash: `/rack-` makes `01` `/rack-01`. */
  readonly prefix?: string;
  /** The CSV columns or Kubernetes labels that make up a location, widest first. */
  readonly levels?: readonly string[];
  /** The headers of CSV columns that go by unusual names, such as `{ name: "Gerät" }`. `""` means none. */
  readonly columns?: Readonly<Record<string, string>>;
  /** Keeps the CSV rows or Kubernetes nodes that have one of the values in each column or label. */
  readonly where?: Readonly<Record<string, readonly string[]>>;
  /** Opens a file that an `Include` line of Slurm's topology.conf names. */
  readonly include?: (path: string) => Promise<string | Uint8Array>;
  /** Make every host's record at once. The result is the same; it is quicker if you will use `hosts`. */
  readonly eager?: boolean;
}

export const READ_OPTIONS: readonly (keyof ReadOptions)[] = [
  "file",
  "from",
  "default",
  "nodeGroups",
  "prefix",
  "levels",
  "columns",
  "where",
  "include",
  "eager",
];

export interface Inventory {
  readonly format: ReadFormat;
  readonly file: string | undefined;
  /** What it was read from, for checks that read it again as another system would. Not kept for JSON. */
  readonly input: string | Uint8Array | undefined;
  readonly hosts: readonly HostRecord[];
  /** The longest prefix first, so the first that holds an address is its match. */
  readonly networks: readonly NetworkRecord[];
  /** What reading showed. `checkInventory` adds what takes a closer look. */
  readonly findings: readonly Finding[];
  /** The segments in most locations; 0 when there is none. */
  readonly depth: number;
  readonly nodeGroups: boolean;
  /** The default that the options or the file state, if any. */
  readonly default: string | undefined;
  /** Where an unlisted host goes: `default`, or else a location of the right depth. */
  readonly fallback: string;
  /** The host that a name or an address stands for, in any spelling. */
  find(nameOrAddress: string): HostRecord | undefined;
  /** Like `find`, but throws `unknown-host`. A tree built from this inventory takes the result. */
  require(nameOrAddress: string): HostRecord;
  /** That host's location, or else that of the longest CIDR row. It never gives the fallback. */
  locate(nameOrAddress: string): string | undefined;
}
