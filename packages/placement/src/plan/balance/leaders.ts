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
  const { start, hostOf } = arrangement;
  const mayLead = slotsThatMayLead(arrangement);
  const movable = setsLedFrom(mayLead, arrangement, leaders);
  const firsts = new Int32Array(jobs.map(({ was }) => was[0] ?? NONE));

  /** Shares out what these hosts lead between them. */
  function even(part: readonly number[]): number[] {
    const none = new Float64Array(site.hosts.length);
    const counts = countLeaders(leaders, site.hosts.length);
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
    const crowded = new Set(even(part));
    if (crowded.size === 0 || crowded.size === part.length) return;
    for (const side of [[...crowded], part.filter((host) => !crowded.has(host))]) {
      const inside = new Set(side);
      for (const set of movable) {
        if (inside.has(leaders[set]!) && inside.has(initial[set]!)) leaders[set] = initial[set]!;
      }
      settle(side);
    }
  }

  settle(hosts);
}

export function countLeaders(leaders: Int32Array, hostCount: number): Float64Array {
  const counts = new Float64Array(hostCount);
  for (let set = 0; set < leaders.length; set++) {
    if (leaders[set] !== NONE) counts[leaders[set]!]!++;
  }
  return counts;
}

function slotsThatMayLead({ site, jobs, hostOf, setOf, slotCount }: Arrangement): Uint8Array {
  const mayLead = new Uint8Array(slotCount);
  for (let slot = 0; slot < slotCount; slot++) {
    const host = hostOf[slot]!;
    const { fixed, lagging } = jobs[setOf[slot]!]!;
    if (!fixed && site.stays(host) && !lagging.includes(host)) mayLead[slot] = 1;
  }
  return mayLead;
}

/** The sets whose leader is in one of these slots. */
function setsLedFrom(slots: Uint8Array, { hostOf, setOf }: Arrangement, leaders: Int32Array) {
  const sets: number[] = [];
  slots.forEach((isChosen, slot) => {
    if (isChosen && hostOf[slot] === leaders[setOf[slot]!]) sets.push(setOf[slot]!);
  });
  return new Int32Array(sets);
}
