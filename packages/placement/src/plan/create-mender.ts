import type { NetworkTopology } from "@topo/core";
import { CALLBACK } from "topo-internal";
import { check, checkOptions, HOSTS, PLANNER_OPTIONS, SIZE } from "../options";
import { describeChange, lineUp } from "./change";
import { Mending } from "./mend/mending";
import { Fleet } from "./model/fleet";
import { byCause, obstaclesOf, type Stopped, stoppedSet } from "./model/obstacles";
import { RuleBook } from "./model/rule-book";
import { specOf } from "./model/set-spec";
import type { Mender, MenderOptions } from "./model/types";

const MOST_UNMERGED = 1000;

/**
 * The first step of `planMoves`, for more sets than fit in memory. It restores the policy, drains
 * and changes replication, one set at a time. Sets that need nothing may be skipped.
 */
export function createMender<Data>(
  topology: NetworkTopology<Data>,
  typedOptions: MenderOptions<Data> = {},
): Mender {
  const options = typedOptions as MenderOptions;
  checkOptions(options, { ...PLANNER_OPTIONS, to: HOSTS, load: CALLBACK });
  const fleet = new Fleet(topology, options);
  const book = new RuleBook(fleet, options);
  const loadOf = (host: number) => {
    const load = options.load?.(fleet.hosts[host]!) ?? 0;
    check(`The load of ${fleet.nameOf(host)}`, load, SIZE);
    return load;
  };
  const mending = new Mending(fleet, loadOf);
  let stopped: Stopped[] = [];
  return {
    mend(set) {
      const spec = specOf(set, fleet, book, options);
      const { now, lowerBound, obstacle, unverified, narrowed } = mending.mend(spec);
      if (obstacle) stopped.push(stoppedSet(fleet, obstacle, spec, now));
      if (stopped.length > MOST_UNMERGED) stopped = byCause(stopped);
      const { id, hosts, moves, dropped } = describeChange(fleet, spec, lineUp(fleet, spec, now));
      return { id, hosts, moves, dropped, lowerBound, obstacle, unverified, narrowed };
    },
    obstacles: () => obstaclesOf(fleet, stopped, true),
  };
}
