import { sum } from "topo-internal";
import { NONE } from "../model/fleet";
import { countRanges, partsOf } from "../model/shares";
import type { Amounts, Goal } from "../search/goal";
import type { Roles } from "../search/roles";
import { evenOut } from "./even-out";
import type { Targets } from "./units";

/**
 * Makes the leaders' totals as even as reordering allows, with the fewest changes. No change sets
 * back `kept`, and those that spare `groups` are made first.
 */
export function evenLeaders(
  leaders: Roles,
  ones: Amounts,
  tolerance: number,
  groups: Goal,
  kept: Goal | undefined,
): void {
  const { fleet, hostOf } = leaders;
  const movable = leaders.movable(ones.descending);
  const initial = hostOf.slice();

  function findTarget(set: number, targets: Targets, tier: number): number {
    const from = hostOf[set]!;
    const { items, starts } = leaders.choices;
    for (let at = starts[set]!; at < starts[set + 1]!; at++) {
      const to = items[at]!;
      if (to === from || !targets[leaders.costOf(set, to) + 1]!.has(to)) continue;
      if (((tier === 0 ? groups : kept)?.change(set, from, to) ?? 0) <= 0) return to;
    }
    return NONE;
  }

  /** Hosts that cannot hand a leadership to any other host are balanced among themselves. */
  function settle(part: readonly number[]): void {
    const counts = leaders.loadsOf(ones);
    const led = sum(part.map((host) => counts[host]!));
    const ranges = countRanges(partsOf(fleet.weight, part, led), tolerance);
    const move = (set: number, to: number) => leaders.move(set, to);
    const units = { movable, hostOf, tiers: 2, softTiers: 1, findTarget, move };
    const crowded = new Set(evenOut(fleet, part, counts, ranges, units));
    if (crowded.size === 0 || crowded.size === part.length) return;
    for (const side of [[...crowded], part.filter((host) => !crowded.has(host))]) {
      const inside = new Set(side);
      for (const set of movable) {
        if (inside.has(hostOf[set]!) && inside.has(initial[set]!)) move(set, initial[set]!);
      }
      settle(side);
    }
  }

  settle(leaders.hosts);
}
