import type { HostState } from "../listing/block";

/** What the NameNode knows of one DataNode. */
export interface HostStatus {
  /** With its port, as listings spell it. */
  readonly address: string;
  readonly hostname: string | undefined;
  /** Absent from the JMX of older releases, and for some dead hosts. */
  readonly location: string | undefined;
  readonly state: HostState;
  /** In bytes. */
  readonly capacity: number | undefined;
  readonly used: number | undefined;
  readonly remaining: number | undefined;
}

/** The default of `dfs.namenode.stale.datanode.interval`. */
const STALE_SECONDS = 30;

/** The report and JMX each have their own spelling of the administrative states. */
const ADMIN_STATES = new Map<string, HostState>([
  ["normal", "live"],
  ["in service", "live"],
  ["decommission in progress", "leaving"],
  ["entering maintenance", "leaving"],
  ["decommissioned", "decommissioned"],
  ["in maintenance", "maintenance"],
]);

/** Undefined for an administrative state that Hadoop does not have. */
export function hostState(
  adminState: string,
  { isDead, silentSeconds }: { isDead: boolean; silentSeconds: number },
): HostState | undefined {
  const state = ADMIN_STATES.get(adminState.toLowerCase());
  // A host in maintenance is expected to be down, and its replicas still count.
  if (state === undefined || state === "maintenance") return state;
  if (isDead) return "dead";
  return state === "live" && silentSeconds > STALE_SECONDS ? "stale" : state;
}

export function isAddressWithPort(text: unknown): text is string {
  return typeof text === "string" && /^[^\s/]+:\d{1,5}$/.test(text);
}
