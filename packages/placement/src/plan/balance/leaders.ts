import { mayLead } from "../change";
import { NONE } from "../fleet";
import { evenOut } from "./even-out";
import type { Layout } from "./layout";
import { countRanges, distanceFrom, fairShares } from "./shares";

/**
 * Evens the number of sets that each host leads, with the fewest changes of leader. It changes
 * `leaders`, and gives the hosts that stay outside their range.
 */
export function balanceLeaders(layout: Layout, leaders: Int32Array, tolerance: number): number[] {
  const { fleet, jobs } = layout;
  const hosts = [...fleet.hosts.keys()].filter((host) => fleet.stays(host));
  const counts = new Float64Array(fleet.hosts.length);
  const unmovable = counts.slice();
  const most = counts.slice();
  const movable: number[] = [];
  const candidates = jobs.map((job, set) => {
    const leader = leaders[set]!;
    if (leader === NONE) return [];
    const isFree = !job.fixed && mayLead(fleet, job, leader);
    const able = isFree
      ? layout.hostsOf(set).filter((host) => mayLead(fleet, job, host))
      : [leader];
    counts[leader]!++;
    for (const host of able) most[host]!++;
    if (able.length > 1) movable.push(set);
    else unmovable[leader]!++;
    return able;
  });
  const kind = { mass: movable.length, replicas: 1, floors: [], caps: [] };
  const shares = fairShares(fleet, hosts, unmovable, [kind], (host) => most[host]!);
  const ranges = countRanges(shares, tolerance);
  evenOut(fleet, hosts, counts, ranges, {
    movable: Int32Array.from(movable),
    hostOf: leaders,
    tiers: 1,
    findTarget(set, offers) {
      const first = jobs[set]!.was[0];
      const from = leaders[set];
      for (const host of candidates[set]!) {
        const cost = Number(from === first) - Number(host === first);
        if (host !== from && offers(cost)?.has(host)) return host;
      }
      return NONE;
    },
    move(set, to) {
      counts[leaders[set]!]!--;
      counts[to]!++;
      leaders[set] = to;
    },
  });
  return hosts.filter((host) => distanceFrom(ranges, host, counts[host]!) > 0);
}
