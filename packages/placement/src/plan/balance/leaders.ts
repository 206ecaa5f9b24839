import { sum } from "topo-internal";
import type { Job } from "../job";
import { NONE } from "../site";
import type { Arrangement } from "./arrangement";
import { evenOut } from "./even-out";
import { countRanges, fairShares } from "./shares";

/** Changes `leaders` so that they are as even as reordering allows, with the fewest changes. */
export function balanceLeaders(
  arrangement: Arrangement,
  leaders: Int32Array,
  tolerance: number,
): void {
  const { site, jobs } = arrangement;
  const hosts = [...site.hosts.keys()].filter((host) => site.stays(host));
  const initial = leaders.slice();
  const mayLead = ({ lagging }: Job, host: number) =>
    host !== NONE && site.stays(host) && !lagging.includes(host);
  const candidates = jobs.map((job, set) =>
    !job.fixed && mayLead(job, leaders[set]!)
      ? arrangement.hostsOf(set).filter((host) => mayLead(job, host))
      : [],
  );
  const movable = Int32Array.from(jobs.keys()).filter((set) => candidates[set]!.length > 1);

  /** Shares out what these hosts lead between them. */
  function even(part: readonly number[]): number[] {
    const none = new Float64Array(site.hosts.length);
    const counts = none.slice();
    for (const host of leaders) if (host !== NONE) counts[host]!++;
    const kind = {
      mass: sum(part.map((host) => counts[host]!)),
      replicas: 1,
      floors: [],
      caps: [],
    };
    const shares = fairShares(site, part, none, [kind], () => Infinity);
    return evenOut(site, part, counts, countRanges(shares, tolerance), {
      movable,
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
        leaders[set] = to;
      },
    });
  }

  /** Hosts that cannot pass a lead to the others have to share theirs among themselves. */
  function settle(part: readonly number[]): void {
    const inside = new Set(part);
    for (const set of movable) {
      if (inside.has(leaders[set]!) && inside.has(initial[set]!)) leaders[set] = initial[set]!;
    }
    const crowded = new Set(even(part));
    if (crowded.size === 0 || crowded.size === part.length) return;
    settle([...crowded]);
    settle(part.filter((host) => !crowded.has(host)));
  }

  settle(hosts);
}
