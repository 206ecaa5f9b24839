import type { Host, HostRef, StorageType } from "@topo/core";
import type { PolicyName } from "../../policies/by-name";
import type { StrategyFactory } from "../../types";

/** The replicas of one block, partition or shard. */
export interface ReplicaSet {
  readonly id: string;
  /** The first is the preferred leader. It keeps its replica unless the plan needs it to move. */
  readonly hosts: readonly HostRef[];
  /** The bytes of one replica. Default 0. */
  readonly size?: number;
  /** The bytes a second that are written to it, which every replica takes in. Default 0. */
  readonly rate?: number;
  /** How many replicas it should have. Default what it has. The request's `replication` wins. */
  readonly replication?: number;
  /**
   * The live replicas that it takes to read the set, such as 6 for RS-6-3. Default 1. If the set
   * survives the loss of a rack or data centre now, it still does after the plan, unless a drain
   * prevents that.
   */
  readonly needed?: number;
  /**
   * The replicas that it takes to write, such as Kafka's `min.insync.replicas`. No rack is left with
   * so many that its failure would stop writes, if the hosts in service allow that. Nor does a
   * data centre come to hold so many, unless a drain or a lower factor forces it.
   */
  readonly quorum?: number;
  /** Sets of one group, such as a topic, are spread over the hosts where that costs no move. */
  readonly group?: string;
  /** The set counts as load, but is never moved or reordered. */
  readonly fixed?: boolean;
  /** Those of `hosts` that are out of sync or dead. They are dropped first and never made leader. */
  readonly lagging?: readonly HostRef[];
  /** Those of `hosts` that it must leave, as if they were drained for this set alone. */
  readonly evict?: readonly HostRef[];
  /** Other hosts that cannot take a replica of this set, such as one with a corrupt copy. */
  readonly exclude?: readonly HostRef[];
  /** A policy other than the request's, such as `rack-fault-tolerant` for an erasure-coded group. */
  readonly policy?: PolicyName;
  /** For `stable`: the set moves to this key's hosts. Without it, only the rack rule is restored. */
  readonly key?: string | number;
  /** The type of each replica, which its replacement must have too. The last serves for the rest. */
  readonly storageTypes?: readonly StorageType[];
}

export interface PlannerOptions<Data = unknown> {
  /** Default `hdfs`. Kafka's rule is `rack-fault-tolerant`. */
  readonly policy?: PolicyName | StrategyFactory<Data>;
  /** As for `createPolicy`. */
  readonly spreadDepth?: number;
  /** As for `createPolicy`. */
  readonly upgradeDomains?: number;
  /** Hosts, or paths of racks, to empty. One that is not in the topology is an error. */
  readonly drain?: Iterable<HostRef>;
  /** The only hosts, or paths of racks, that may get new replicas. Default all. */
  readonly to?: Iterable<HostRef>;
  /** Hosts, or paths of racks, that are to lead no set. They keep their replicas. */
  readonly demote?: Iterable<HostRef>;
  /** The number of replicas for every set that is not `fixed`, whatever its own. */
  readonly replication?: number;
  /** False for a store such as HDFS, whose first replica is like any other. Default true. */
  readonly leaders?: boolean;
  /**
   * The bytes that a host can still take; below 0, not even an empty replica. A replica that leaves
   * frees none. Default no limit.
   */
  readonly room?: (host: Host<Data>) => number | undefined;
  /** A host's share of the load, such as its disk capacity. Default the host's `weight`. */
  readonly weight?: (host: Host<Data>) => number;
}

export interface MenderOptions<Data = unknown> extends Omit<PlannerOptions<Data>, "demote"> {
  /** The bytes that a host holds at the start, or its replicas if sets have no size. Default 0. */
  readonly load?: (host: Host<Data>) => number;
}

export type Measure = "replicas" | "leaders" | "bytes" | "traffic";

export interface PlanRequest<Data = unknown> extends PlannerOptions<Data> {
  readonly sets: readonly ReplicaSet[];
  /** What to even out. Without it, only what the policy and the change need is moved. */
  readonly balance?: readonly Measure[];
  /**
   * How far a host may end from its fair share, in percent. When bytes or traffic are balanced it
   * applies to them alone, by default 1 and 2. Otherwise it applies to the counts, by default 0.
   */
  readonly tolerance?: number;
  /**
   * The store's own rule. It is asked once about each set that the change moves or that has a lagging
   * replica, with the hosts that the set would have. A set that it refuses counts as `fixed`. Moves
   * for balance come later; they keep a set's spread, and pass over those with a lagging replica.
   */
  readonly allows?: (index: number, hosts: string[]) => boolean;
}

/** A new replica on `to`. The one on `from` is deleted once all the set's new ones are complete. */
export interface Move {
  /** The set's id. */
  readonly set: string;
  readonly group?: string;
  /** Absent when the set gains a replica. */
  readonly from?: string;
  readonly to: string;
  readonly bytes: number;
}

export interface SetChange {
  readonly id: string;
  /** The names of its hosts afterwards, preferred leader first. */
  readonly hosts: string[];
  /** Empty when the set is only reordered or only loses replicas. */
  readonly moves: Move[];
  /** Replicas that are deleted with no replacement, after the moves. */
  readonly dropped: string[];
}

export type ObstacleCode =
  /** No further host may take a replica. */
  | "too-few-hosts"
  /** None of them has the room. */
  | "no-room"
  /** No usable host would spread the set enough. */
  | "policy"
  /** A further rack would let one data centre's failure stop writes. */
  | "stops-writes"
  /** No replica is in sync to copy from. */
  | "no-source"
  /** Dropping the lagging replica would leave too few racks. */
  | "lagging"
  /** The change might cost the set a rack. */
  | "unknown-rack"
  /** A fixed set is on a host to drain, or led by one to demote. */
  | "fixed"
  /** No replica can take over from a demoted host. */
  | "no-leader"
  /** Hosts stay outside the tolerance, or a set is larger than a share. */
  | "unbalanced";

/** Why part of the change cannot be made. There is one for each cause. */
export interface Obstacle {
  readonly code: ObstacleCode;
  readonly message: string;
  /** The search found no way round it, but there may be one. */
  readonly unproven?: true;
  /** How many sets it stops. */
  readonly count: number;
  /** The ids of the first 20 of them. */
  readonly sets: string[];
  /** The group of each of `sets`, where any has one. */
  readonly groups?: (string | undefined)[];
  /** The hosts concerned: those that cannot be emptied, lag, have no known rack or stay uneven. */
  readonly hosts: string[];
}

export interface MendedSet extends SetChange {
  /** No plan for this set has fewer moves. */
  readonly lowerBound: number;
  /** Present when the set does not reach its goal. The moves are then the harmless part. */
  readonly obstacle?: ObstacleCode;
  /** Whether the set meets the policy afterwards depends on a host of unknown rack. */
  readonly unverified: boolean;
  /**
   * It ends on fewer racks or data centres than it had, though on as many as the policy asks. Or it
   * could be read or written without some data centre, and no longer can.
   */
  readonly narrowed: boolean;
}

/** Plans one set at a time, and remembers only each host's load. */
export interface Mender {
  mend(set: ReplicaSet): MendedSet;
  /** What stopped the sets so far. */
  obstacles(): Obstacle[];
}

export interface HostLoad {
  readonly replicas: number;
  readonly leaders: number;
  readonly bytes: number;
}

export interface MovePlan {
  /** True when there is no obstacle. Otherwise the moves are the part that can safely be made. */
  readonly feasible: boolean;
  readonly moves: Move[];
  /** The sets that change, in the request's order. `index` is the position in `sets`. */
  readonly changes: (SetChange & { readonly index: number })[];
  /** The bytes to copy. */
  readonly bytes: number;
  /** How many of the moves are made only to restore the policy. */
  readonly repairs: number;
  /** No plan makes the change in fewer moves. When it equals `moves.length`, this one is optimal. */
  readonly lowerBound: number;
  /** No plan makes the change by copying fewer bytes. */
  readonly lowerBoundBytes: number;
  readonly obstacles: Obstacle[];
  /** Every host, in the order of `topology.hosts()`. */
  readonly hosts: { readonly name: string; readonly before: HostLoad; readonly after: HostLoad }[];
  /** How many sets are `unverified`, and how many `narrowed`: see `MendedSet`. */
  readonly unverified: number;
  readonly narrowed: number;
}
