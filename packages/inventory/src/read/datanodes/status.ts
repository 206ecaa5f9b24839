/**
 * - `stale`: the NameNode has not heard from it lately.
 * - `leaving`: decommissioning or entering maintenance.
 */
export type DataNodeState =
  "live" | "stale" | "leaving" | "decommissioned" | "maintenance" | "dead";

/** What the NameNode knows of one DataNode. */
export interface DataNodeStatus {
  /** With its port, as listings spell it. */
  readonly address: string;
  readonly hostname: string | undefined;
  /** Absent from the JMX of older releases, and for some dead hosts. */
  readonly location: string | undefined;
  readonly state: DataNodeState;
  /** It is decommissioning or decommissioned, so the exclude file names it. `state` hides that of a dead host. */
  readonly excluded?: boolean;
  /** Its decommission is not complete. If it is dead, it may hold the last copy of a block. */
  readonly decommissioning?: boolean;
  /** It is entering maintenance, which `state` does not tell from a decommission. */
  readonly entersMaintenance?: boolean;
  /** In bytes. */
  readonly capacity: number | undefined;
  readonly used: number | undefined;
  readonly remaining: number | undefined;
  /** The replicas that it holds. Early releases do not tell. */
  readonly blocks?: number | undefined;
  /** Its release of Hadoop. Only JMX tells. */
  readonly version?: string | undefined;
  readonly upgradeDomain?: string | undefined;
  /** The name service that a Router put before the location. It is no longer part of `location`. */
  readonly nameService?: string;
}

/** A DataNode as one entry of the input gives it. JMX has no lines to speak of, so there it is 0. */
export interface DataNodeEntry extends DataNodeStatus {
  readonly line: number;
}

/** The default of `dfs.namenode.stale.datanode.interval`. */
const STALE_SECONDS = 30;

/** The report and JMX each have their own spelling of the administrative states. */
const ADMIN_STATES = new Map<string, DataNodeState>([
  ["normal", "live"],
  ["in service", "live"],
  ["decommission in progress", "leaving"],
  ["entering maintenance", "leaving"],
  ["decommissioned", "decommissioned"],
  ["in maintenance", "maintenance"],
]);

/** Undefined for an administrative state that Hadoop does not have. */
export function stateOf(
  adminState: string,
  { isDead, silentSeconds }: { isDead: boolean; silentSeconds: number },
): DataNodeState | undefined {
  const state = ADMIN_STATES.get(adminState.toLowerCase());
  // A host in maintenance is expected to be down, and its replicas still count.
  if (state === undefined || state === "maintenance") return state;
  if (isDead) return "dead";
  return state === "live" && silentSeconds > STALE_SECONDS ? "stale" : state;
}

/** Which way a host leaves service, if it does. */
export const leavingBy = (adminState = "") => ({
  ...(/^decommission/i.test(adminState) && { excluded: true }),
  ...(/^decommission in progress/i.test(adminState) && { decommissioning: true }),
  ...(/^entering/i.test(adminState) && { entersMaintenance: true }),
});

/** Its decommission is complete, whether or not it still runs. */
export const isRetired = ({ state, excluded, decommissioning }: DataNodeStatus) =>
  state === "decommissioned" || (state === "dead" && excluded === true && !decommissioning);

export function isAddressWithPort(text: unknown): text is string {
  return typeof text === "string" && /^[^\s/]+:\d{1,5}$/.test(text);
}
