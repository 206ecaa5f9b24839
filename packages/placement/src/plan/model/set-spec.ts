import type { HostRef } from "@topo/core";
import { holds, mapFew, NOTHING, unknownOption } from "topo-internal";
import { withoutRepeats } from "../../host-set";
import { check, REPLICAS, refuse, SIZE, whole } from "../../options";
import { ANY_TYPE, setOf, type TypeSet } from "../../storage";
import { type Fleet, NONE } from "./fleet";
import type { RuleBook } from "./rule-book";
import type { SetRules } from "./tally";
import type { PlannerOptions, ReplicaSet } from "./types";

/** A replica set as the planner sees it: checked, and with hosts as numbers. */
export interface SetSpec {
  readonly id: string;
  readonly group: string | undefined;
  readonly was: readonly number[];
  /** The host whose replica should stay if it can, or `NONE`. */
  readonly leader: number;
  readonly size: number;
  readonly rate: number;
  readonly needed: number;
  /** The live replicas that it takes to read it and to write it, where that is more than one. */
  readonly needs: readonly number[];
  readonly rules: SetRules;
  /** The only hosts that the set may end on, where its policy places by key. */
  readonly home: readonly number[] | undefined;
  fixed: boolean;
  readonly lagging: readonly number[];
  readonly evicted: readonly number[];
  readonly excluded: readonly number[];
  /** Empty when any storage will do. */
  readonly types: readonly TypeSet[];
}

const NEEDED = whole(1);
const FIELDS =
  "id group hosts size rate replication needed quorum fixed lagging evict exclude policy key storageTypes".split(
    " ",
  );

export function specOf(
  set: ReplicaSet,
  fleet: Fleet,
  book: RuleBook,
  options: PlannerOptions,
): SetSpec {
  const { id, group, size = 0, rate = 0, needed = 1, quorum = 0, fixed = false } = set;
  try {
    refuse(unknownOption(set, FIELDS));
    if (size !== 0) check("size", size, SIZE);
    if (rate !== 0) check("rate", rate, SIZE);
    if (needed !== 1) check("needed", needed, NEEDED);
    if (set.quorum !== undefined) check("quorum", set.quorum, NEEDED);
    if (set.replication !== undefined) check("replication", set.replication, REPLICAS);
  } catch (error) {
    refuse(`Set ${id}: ${(error as Error).message}`);
  }
  const was = numbersOf(set.hosts, fleet);
  const wanted = options.replication ?? set.replication;
  const rules = book.of(set.policy, fixed ? was.length : (wanted ?? was.length), quorum);
  const most = Math.max(needed, quorum);
  const key = fixed ? undefined : set.key;
  return {
    id,
    group,
    was,
    leader: options.leaders === false ? NONE : (was[0] ?? NONE),
    size,
    rate,
    needed,
    needs: needed > 1 && quorum > 1 ? [needed, quorum] : most > 1 ? [most] : NOTHING,
    rules,
    home: key === undefined ? undefined : book.homeOf(set.policy, rules.replication, key),
    fixed,
    lagging: set.lagging ? numbersOf(set.lagging, fleet) : NOTHING,
    evicted: set.evict ? numbersOf(set.evict, fleet) : NOTHING,
    excluded: set.exclude ? numbersOf(set.exclude, fleet) : NOTHING,
    types: set.storageTypes?.map((type) => setOf([type])) ?? NOTHING,
  };
}

export function mustLeave(fleet: Fleet, { home, evicted }: SetSpec, host: number): boolean {
  if (holds(evicted, host)) return true;
  return fleet.drained[host] === 1 || (home !== undefined && !home.includes(host));
}

/** The copies that the change itself asks for, whatever the racks. */
export function copiesOwed({ drained }: Fleet, { was, evicted, rules }: SetSpec): number {
  const staying = was.filter((host) => !drained[host] && !evicted.includes(host));
  return Math.max(0, rules.replication - staying.length);
}

export function mayLead(fleet: Fleet, { fixed, lagging }: SetSpec, host: number): boolean {
  return fleet.stays(host) && !fleet.demoted[host] && !fixed && !holds(lagging, host);
}

/** The storage that the replica at a position needs. Positions past the end are further copies. */
export function typeAt({ types }: SetSpec, position: number): TypeSet {
  return types.length === 0 ? ANY_TYPE : types[Math.min(position, types.length - 1)]!;
}

/** A host that is listed twice holds one replica. */
function numbersOf(refs: readonly HostRef[], fleet: Fleet): readonly number[] {
  return refs.length === 0 ? NOTHING : withoutRepeats(mapFew(refs, fleet.numberOf));
}
