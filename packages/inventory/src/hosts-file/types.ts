export const ADMIN_STATES = ["NORMAL", "DECOMMISSIONED", "IN_MAINTENANCE"] as const;

export type AdminState = (typeof ADMIN_STATES)[number];

/** `json` is the file of `CombinedHostFileManager`. */
export type HostsFileForm = "plain" | "json";

export interface HostsEntry {
  readonly host: string;
  /** Without one, the entry stands for every DataNode on the machine. */
  readonly port?: number;
  readonly adminState?: AdminState;
  /** Without one, maintenance does not expire. */
  readonly maintenanceExpireTimeInMS?: number;
  readonly upgradeDomain?: string;
  readonly line: number;
}

/** An entry, and the part of the text that holds it. */
export interface PlacedEntry extends HostsEntry {
  readonly start: number;
  readonly end: number;
}

/** A file that `dfs.hosts` or `dfs.hosts.exclude` names. */
export interface HostsFile {
  readonly form: HostsFileForm;
  readonly entries: readonly HostsEntry[];
}

export interface HostsFileOptions {
  /** What messages call it. */
  readonly file?: string;
  /** What the NameNode reads. It settles the form of an empty file, and the other form is refused. */
  readonly form?: HostsFileForm;
}

export interface DataNodeName {
  /** With its port. */
  readonly address: string;
  readonly hostname?: string | undefined;
}

/** Stands at the top of a generated script and list, and tells them from hand-written ones. */
export const GENERATED_MARK =
  "# Written by topo script. Edit the table and run it again; edits here are lost.";
