import type { NameNodeFacts } from "@topo/audit";
import type { ToolOptions } from "../tool";

/** When something happened, as closely as is known. Only spans from one source can be compared. */
export type Span = readonly [earliest: number, latest: number];

export interface JournalNode {
  /** With its port. */
  readonly name: string;
  /** As the configuration has it, where `name` is an address. */
  readonly alias?: string;
  readonly isBehind?: boolean;
  /** The last transaction that it wrote. Only the web port tells. */
  readonly written?: number;
}

/** One NameNode of a name service with high availability. */
export interface Peer {
  /** Its RPC address, or its web address if it did not answer. */
  readonly name: string;
  /** Each name that its machine is known by. */
  readonly hosts: readonly string[];
  /** `ready` is a standby that could take over now. Undefined where the route cannot tell. */
  readonly state: "active" | "ready" | "unready" | undefined;
}

/** The active NameNode of one name service, by either route, as it was when it was asked. */
export interface NameNode {
  /** Its web address, or the file system that `hdfs` is given. */
  readonly name: string;
  readonly route: "web" | "tools";
  /** Why the web port would not do, where `tools` was not asked for. */
  readonly detour?: string;
  /** The same for every NameNode of a name service. */
  readonly namespace: string;
  /** Only the web port tells. */
  readonly host?: string;
  /** Its JMX page, or the output of `dfsadmin -report`. */
  readonly report: string;
  readonly isInSafeMode: boolean;
  readonly journalNodes: readonly JournalNode[];
  /** The directories that have snapshots. Only the web port tells. */
  readonly snapshotRoots?: readonly string[];
  /** The last heartbeat and the last full block report of each live DataNode, by address. */
  contacts(): Map<string, { heard?: Span; reported?: Span }>;
  fsck(path: string): AsyncIterable<Uint8Array>;
  /** What plans need besides. Only the web port tells. */
  facts?(): Promise<NameNodeFacts>;
  /** Asks every NameNode of the name service, this one included. */
  peers?(): Promise<Peer[]>;
  /** When a live DataNode's process started, if its own web port tells. */
  startOf?(address: string): Promise<number | undefined>;
}

/** How NameNodes are reached. */
export interface Access extends ToolOptions {
  /** Who the web port is told is asking. */
  readonly user: string;
  /** What Kerberos logins have earned, by origin. They are secrets. */
  readonly cookies: Map<string, Promise<string>>;
  /** The IP address at which each origin last answered. */
  readonly addresses: Map<string, string>;
}
