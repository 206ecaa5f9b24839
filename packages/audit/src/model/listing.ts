import { sum } from "topo-internal";
import type { HostState } from "./host";
import type { Problem } from "./problem";
import type { Quorum } from "./quorum";

/** Gives the hosts of a source small, dense ids. */
export interface HostDirectory {
  host(name: string, listedLocation?: string): number;
  noteState(host: number, state: HostState): void;
  noteUpgradeDomain?(host: number, name: string): void;
  /** Called before the hosts of each part of a federated listing. */
  enterNamespace?(name: string): void;
  /** A report vouches for the host. */
  isReportedLive?(host: number): boolean;
  /** The most that a replica on this host can be, as bits of `HEALTHY`. */
  readonly replicaStates: Uint8Array;
}

/** What one listing covered, and what it said of itself. Each system adds fields of its own. */
export interface ListingSummary {
  readonly system: string;
  readonly file?: string;
  readonly files: number;
  readonly blocks: number;
  /** What it hides, and could change an answer. */
  readonly doubts: readonly Problem[];
  /** What else runs on the cluster's machines. Only a live cluster tells. */
  readonly quorums?: readonly Quorum[];
  /** Whether the blocks that only snapshots hold are among those listed, if that is known. */
  readonly snapshots?: "none" | "included";
  /** When it was made, in ISO 8601. */
  readonly time?: string;
  /** It does not state each file's replication, so a block may ask for as many copies as it has. */
  readonly guessesReplication?: boolean;
  /** The system's own counts. */
  readonly liveHosts?: number;
  readonly racks?: number;
  readonly misReplicated?: number;
}

export function total<Count extends string>(
  listings: readonly Partial<Record<NoInfer<Count>, number>>[],
  count: Count,
): number {
  return sum(listings.map((listing) => listing[count] ?? 0));
}

export function largest(listings: readonly ListingSummary[], count: "liveHosts" | "racks"): number {
  return listings.reduce((most, listing) => Math.max(most, listing[count] ?? 0), 0);
}
