import type { NetworkTopology } from "@topo/core";
import { checkAmount } from "../checks";
import { describeChange, leaderOf, lineUp } from "./change";
import { Fleet } from "./fleet";
import { Goals } from "./goals";
import { jobOf } from "./job";
import { bytesAndOne, Mending } from "./mending";
import type { Mender, MenderOptions } from "./types";

/**
 * The first step of `planMoves`, for more sets than fit in memory. It restores the policy, drains
 * and changes replication, one set at a time. Sets that need nothing may be skipped.
 */
export function createMender<Data>(
  topology: NetworkTopology<Data>,
  typedOptions: MenderOptions<Data> = {},
): Mender {
  const options = typedOptions as MenderOptions;
  const fleet = new Fleet(topology, options);
  const goals = new Goals(fleet, options);
  const loadOf = (host: number) => {
    const load = options.load?.(fleet.hosts[host]!) ?? 0;
    checkAmount(`The load of ${fleet.nameOf(host)}`, load);
    return load;
  };
  const mending = new Mending(fleet, loadOf, bytesAndOne);
  return {
    mend(set) {
      const job = jobOf(set, fleet, goals, options);
      const { now, lowerBound, obstacle, unverified, narrowed } = mending.mend(job);
      const line = lineUp(fleet, job, now);
      const { id, hosts, moves, dropped } = describeChange(
        fleet,
        job,
        line,
        leaderOf(fleet, job, line),
      );
      return { id, hosts, moves, dropped, lowerBound, obstacle, unverified, narrowed };
    },
    obstacles: () => mending.obstacles.list(),
  };
}
