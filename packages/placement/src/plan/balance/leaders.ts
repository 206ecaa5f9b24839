import { sum } from "topo-internal";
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
  const { start, hostOf, setOf } = arrangement;
  const mayLead = new Uint8Array(arrangement.slotCount);
  const isMovable = new Uint8Array(jobs.length);
  for (let slot = 0; slot < mayLead.length; slot++) {
    const set = setOf[slot]!;
    const host = hostOf[slot]!;
    const { fixed, lagging } = jobs[set]!;
    if (fixed || !site.stays(host) || lagging.includes(host)) continue;
    mayLead[slot] = 1;
    if (host === leaders[set]) isMovable[set] = 1;
  }
  const movable = initial.map((_, set) => set).filter((set) => isMovable[set]);
  const firsts = initial.map((_, set) => jobs[set]!.was[0] ?? NONE);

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
      wishes: 0,
      findTarget(set, offers) {
        const from = leaders[set];
        for (let slot = start[set]!; slot < start[set + 1]!; slot++) {
          const host = hostOf[slot]!;
          const cost = Number(from === firsts[set]) - Number(host === firsts[set]);
          if (host !== from && mayLead[slot] && offers[cost + 1]!.has(host)) return host;
        }
        return NONE;
      },
      move(set, to) {
        leaders[set] = to;
      },
    });
  }

  /** Hosts that cannot hand a leadership to any other host are balanced among themselves. */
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
