import { holds, sum } from "topo-internal";
import type { Spread } from "../goals/spread";
import { NONE } from "../model/fleet";
import { countRanges, type Ranges, ROUNDING } from "../model/shares";
import type { Amounts } from "../search/goal";
import type { Replicas } from "../search/replicas";
import { evenOut } from "./even-out";
import type { HostPool } from "./host-pool";
import type { Targets } from "./units";

/** Among moves of equal cost, these are made first. Each tier allows those before it too. */
const TIER = {
  /** Takes a replica from a host with more than its share of the group, rounded up. */
  relievesGroup: 0,
  /** Takes one from a host with more than its exact share. */
  evensGroup: 1,
  /** Does not take the receiving host beyond its share of the group, rounded up. */
  keepsGroup: 2,
  keepsLeader: 3,
  any: 4,
};

/**
 * Evens the number of replicas on each host, in the fewest moves. With `evensLeaders`, many leaders
 * change anyway, and a crowded group may take one along.
 */
export function evenReplicas(
  replicas: Replicas,
  ones: Amounts,
  ranges: Ranges,
  groups: Spread,
  evensLeaders: boolean,
): void {
  const { fleet, hostOf, setOf, isNew } = replicas;
  function mayLeave(slot: number, tier: number): boolean {
    if (tier === TIER.any) return true;
    const surplus = groups.surplus(setOf[slot]!, hostOf[slot]!);
    if (tier < TIER.keepsGroup && !(surplus > (tier === TIER.evensGroup ? ROUNDING : 1 - ROUNDING)))
      return false;
    const takesLeader = tier === TIER.relievesGroup && evensLeaders;
    return takesLeader || replicas.specAt(slot).leader !== hostOf[slot];
  }

  function findTarget(slot: number, targets: Targets, tier: number): number {
    // Redirecting a copy that is made anyway adds no move. Nor does a host that had the replica at
    // the start need a copy to take it back.
    const strangers = targets[isNew[slot] ? 1 : 2];
    const formerHosts = targets[isNew[slot] ? 0 : 1];
    const mayReturn = !formerHosts.isEmpty && replicas.isTouched(slot);
    if ((strangers.isEmpty && !mayReturn) || !mayLeave(slot, tier)) return NONE;
    return hostFor(slot, tier, strangers, mayReturn ? formerHosts : undefined);
  }

  function hostFor(slot: number, tier: number, strangers: HostPool, formerHosts?: HostPool) {
    const { was } = replicas.specAt(slot);
    const suits = (host: number) =>
      !(tier <= TIER.keepsGroup && groups.surplus(setOf[slot]!, host) > -ROUNDING) &&
      replicas.fits(slot, host);
    return (
      (formerHosts && was.find((host) => formerHosts.has(host) && suits(host))) ??
      strangers.find(
        (first, last) => replicas.admits(slot, first, last),
        (host) => suits(host) && !holds(was, host),
      )
    );
  }

  evenOut(fleet, replicas.hosts, replicas.loadsOf(ones), ranges, {
    movable: replicas.movable(ones.descending),
    hostOf,
    tiers: TIER.any + 1,
    softTiers: TIER.keepsLeader,
    findTarget,
    move: (slot, to) => replicas.move(slot, to),
  });
}

/**
 * With `to`, the shares of the other hosts depend on what they have left, and may be out of reach.
 * The chosen hosts then take from any that are fuller, until nothing changes.
 */
export function fillChosen(
  replicas: Replicas,
  ones: Amounts,
  tolerance: number,
  even: (ranges: Ranges) => void,
): void {
  const { fleet, hostOf, isNew } = replicas;
  const chosen = replicas.hosts.filter((host) => fleet.types[host]);
  for (let moves = -1; moves < sum(isNew); ) {
    moves = sum(isNew);
    const ranges = countRanges(replicas.shares(ones), tolerance);
    even(ranges);
    const counts = replicas.loadsOf(ones);
    const load = (host: number, step: number) => (counts[host]! + step) / fleet.weight[host]!;
    for (const slot of replicas.movable(ones.descending)) {
      const from = hostOf[slot]!;
      const takes = (host: number) =>
        counts[host]! < ranges.low[host]! &&
        load(host, 1) <= load(from, -1) &&
        replicas.fits(slot, host);
      const to = chosen.find(takes);
      if (to === undefined) continue;
      counts[from]!--;
      counts[to]!++;
      replicas.move(slot, to);
    }
  }
}
