import { sortFew, sum } from "topo-internal";
import { evenOut } from "../balance/even-out";
import { countRanges, fairShares } from "../balance/shares";
import { mayLead } from "../model/block";
import { NONE } from "../model/cluster";
import { exchangeLeaders, MOST_PASSES } from "./exchanges";
import type { Leaders } from "./leaders";

/**
 * Makes leaders as even as reordering allows: the totals, with the fewest changes, then each group,
 * then the bytes led. With no tolerance, it chooses only for the sets whose leader must change.
 */
export function balanceLeaders(leaders: Leaders, tolerance: number | undefined): void {
  const { assignment, hostOf, counts } = leaders;
  const { cluster, blocks } = assignment;
  const choices = blocks.map((block, set) => {
    const isFree =
      tolerance !== undefined || (block.leader !== NONE && block.leader !== hostOf[set]);
    if (!isFree || !mayLead(cluster, block, hostOf[set]!)) return undefined;
    const hosts = assignment.hostsOf(set).filter((host) => mayLead(cluster, block, host));
    return sortFew(hosts, (host) => host);
  });
  const movable = new Int32Array(blocks.map((_, set) => set).filter((set) => choices[set]));
  if (movable.length === 0) return;
  // Making up for sets that may not change could otherwise put all of a group on one host.
  const groupsComeFirst = tolerance !== undefined && blocks.some(({ fixed }) => fixed);
  for (let pass = 0; groupsComeFirst && pass < MOST_PASSES; pass++) {
    for (const set of movable) {
      const helps = (to: number) =>
        to !== hostOf[set] && !leaders.isNearShare(set, to, 0) && leaders.groupGain(set, to) > 0;
      const to = choices[set]!.find(helps);
      if (to !== undefined) leaders.move(set, to);
    }
  }
  const initial = hostOf.slice();

  /** Shares out what these hosts lead between them. */
  function even(part: readonly number[]): number[] {
    const kind = {
      mass: sum(part.map((host) => counts[host]!)),
      replicas: 1,
      floors: [],
      caps: [],
    };
    const shares = fairShares(
      cluster,
      part,
      new Float64Array(counts.length),
      [kind],
      () => Infinity,
    );
    return evenOut(cluster, part, counts, countRanges(shares, tolerance ?? 0), {
      movable,
      hostOf,
      tiers: 2,
      softTiers: 1,
      findTarget(set, targets, tier) {
        const from = hostOf[set];
        const first = blocks[set]!.was[0];
        for (const host of choices[set]!) {
          const cost = Number(from === first) - Number(host === first);
          if (host === from || !targets[cost + 1]!.has(host)) continue;
          const isAllowed = tier > 0 && (!groupsComeFirst || leaders.isNearShare(set, host, 1));
          if (isAllowed || leaders.groupGain(set, host) >= 0) return host;
        }
        return NONE;
      },
      move: (set, to) => leaders.move(set, to),
    });
  }

  /** Hosts that cannot hand a leadership to any other host are balanced among themselves. */
  function settle(part: readonly number[]): void {
    const crowded = new Set(even(part));
    if (crowded.size === 0 || crowded.size === part.length) return;
    for (const side of [[...crowded], part.filter((host) => !crowded.has(host))]) {
      const inside = new Set(side);
      for (const set of movable) {
        if (inside.has(hostOf[set]!) && inside.has(initial[set]!)) leaders.move(set, initial[set]!);
      }
      settle(side);
    }
  }

  settle([...cluster.hosts.keys()].filter((host) => cluster.stays(host) && !cluster.demoted[host]));
  exchangeLeaders(leaders, choices);
}
