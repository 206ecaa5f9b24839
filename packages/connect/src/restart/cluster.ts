import type { Quorum, RestartOptions, RestartReport } from "@topo/audit";
import type { Span } from "../hdfs/index";

/** When each witness last saw some event. Undefined where the route does not tell. */
export type Signs = Readonly<Record<string, Span | undefined>>;

/** The witnesses of `before` that have not seen the event again since. */
export function notSeenAgain(before: Signs, now: Signs): string[] {
  return Object.keys(before).filter(
    (key) => !(now[key] && before[key] && now[key][0] > before[key][1]),
  );
}

/** A DataNode or a broker, as its cluster sees it. */
export interface ServerPulse {
  /** The cluster counts it as running, which it may do for a while after it has stopped. */
  readonly isUp: boolean;
  readonly heard: Signs;
  /** HDFS: its last full block report, which a DataNode sends when it starts. */
  readonly reported?: Signs;
  /** HDFS: when its process started, for a watched DataNode whose web port answers. */
  readonly started?: number;
  /** Kafka: the partitions of its own that it does not serve in sync. */
  readonly behind?: readonly string[];
  /** Kafka: the partitions that prefer it and could elect it, but have another leader. */
  readonly unelected?: readonly string[];
}

/** A quick look at a cluster, cheap enough to take every second. */
export interface Pulse {
  /** By the names that a plan gives them. */
  readonly servers: ReadonlyMap<string, ServerPulse>;
  /** Those that a plan would not know of. Undefined where the route cannot tell if there are any. */
  readonly quorums: readonly Quorum[] | undefined;
  /** When each member of a quorum that is up last kept pace with it. */
  readonly voters: Signs;
  /** How many members of quorums are down or behind. */
  readonly laggards: number;
  /** The active controller, where a plan would not know it. */
  readonly last: readonly string[];
}

/** A plan, with the cluster as it was in the very reading that it was made from. */
export type LivePlan = RestartReport & Pick<Pulse, "servers" | "laggards">;

export const laggardsIn = (quorums: readonly Quorum[]) =>
  quorums.flatMap(({ down = [] }) => down).length;

/** What a rolling restart needs of a cluster. */
export interface Restartable {
  /** `watched` are the servers about to restart, or restarting. */
  pulse(watched?: readonly string[]): Promise<Pulse>;
  /** Reads every replica anew. */
  plan(options: RestartOptions): Promise<LivePlan>;
  /** Gives these servers their leaderships back. */
  elect?(servers: readonly string[]): Promise<unknown>;
}
