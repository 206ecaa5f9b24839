import type { NetworkTopology } from "@topo/core";
import { checkAmount } from "../checks";
import { describeChange, leaderOf, lineUp } from "./change";
import { Goals } from "./goals";
import { jobOf } from "./job";
import { bytesAndOne, Mending } from "./mending";
import { Site } from "./site";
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
  const site = new Site(topology, options);
  const goals = new Goals(site, options);
  const loadOf = (host: number) => {
    const load = options.load?.(site.hosts[host]!) ?? 0;
    checkAmount(`The load of ${site.nameOf(host)}`, load);
    return load;
  };
  const mending = new Mending(site, loadOf, bytesAndOne);
  return {
    mend(set) {
      const job = jobOf(set, site, goals, options);
      const { now, lowerBound, obstacle, unverified, narrowed } = mending.mend(job);
      const line = lineUp(site, job, now);
      const { id, hosts, moves, dropped } = describeChange(
        site,
        job,
        line,
        leaderOf(site, job, line),
      );
      return { id, hosts, moves, dropped, lowerBound, obstacle, unverified, narrowed };
    },
    obstacles: () => mending.obstacles.list(),
  };
}
