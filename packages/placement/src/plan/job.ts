import { type HostRef, TopoError } from "@topo/core";
import { NOTHING } from "topo-internal";
import { checkAmount, checkWhole, MAX_REPLICAS } from "../checks";
import { withoutRepeats } from "../engine/host-set";
import { ANY_TYPE, setOf, type TypeSet } from "../engine/storage";
import type { Goal, Goals } from "./goals";
import { mapped } from "./mapped";
import { NONE, type Site } from "./site";
import type { PlannerOptions, ReplicaSet } from "./types";

/** A replica set as the planner sees it: checked, and with hosts as numbers. */
export interface Job {
  readonly id: string;
  readonly was: readonly number[];
  /** The host whose replica should stay if it can, or `NONE`. */
  readonly leader: number;
  readonly size: number;
  readonly needed: number;
  readonly goal: Goal;
  /** The only hosts that the set may end on, where its policy places by key. */
  readonly home: readonly number[] | undefined;
  readonly fixed: boolean;
  readonly lagging: readonly number[];
  readonly excluded: readonly number[];
  /** Empty when any storage will do. */
  readonly types: readonly TypeSet[];
}

export function jobOf(set: ReplicaSet, site: Site, goals: Goals, options: PlannerOptions): Job {
  const { id, size = 0, needed = 1, fixed = false } = set;
  const was = numbersOf(set.hosts, site);
  const wanted = set.replication ?? options.replication;
  try {
    checkAmount("size", size);
    checkWhole("needed", needed, 1);
    if (wanted !== undefined) checkWhole("replication", wanted, 1, MAX_REPLICAS);
  } catch (error) {
    throw new TopoError("invalid-option", `Set ${id}: ${(error as Error).message}`);
  }
  const goal = goals.of(set.policy, fixed ? was.length : (wanted ?? was.length));
  const key = fixed ? undefined : set.key;
  return {
    id,
    was,
    leader: options.leaders === false ? NONE : (was[0] ?? NONE),
    size,
    needed,
    goal,
    home: key === undefined ? undefined : goals.homeOf(set.policy, goal.replication, key),
    fixed,
    lagging: set.lagging ? numbersOf(set.lagging, site) : NOTHING,
    excluded: set.exclude ? numbersOf(set.exclude, site) : NOTHING,
    types: set.storageTypes?.map((type) => setOf([type])) ?? NOTHING,
  };
}

export function mustLeave(site: Site, { home }: Job, host: number): boolean {
  return site.drained[host] === 1 || (home !== undefined && !home.includes(host));
}

/** The storage that the replica at a position needs. Positions past the end are further copies. */
export function typeAt({ types }: Job, position: number): TypeSet {
  return types.length === 0 ? ANY_TYPE : types[Math.min(position, types.length - 1)]!;
}

/** A host that is listed twice holds one replica. */
function numbersOf(refs: readonly HostRef[], site: Site): readonly number[] {
  return refs.length === 0 ? NOTHING : withoutRepeats(mapped(refs, (ref) => site.numberOf(ref)));
}
