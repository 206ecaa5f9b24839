import { NONE } from "../site";
import type { Arrangement } from "./arrangement";
import { evenOut } from "./even-out";
import { type Preferences, TIER } from "./preferences";
import type { Ranges } from "./shares";
import type { Offers } from "./tokens";

/** Evens the number of replicas on each host, in the fewest moves. */
export function balanceReplicas(
  arrangement: Arrangement,
  preferences: Preferences,
  ranges: Ranges,
): void {
  function findTarget(slot: number, offers: Offers, tier: number): number {
    // Redirecting a copy that is made anyway adds no move. Nor does a host that had the replica at
    // the start need a copy to take it back.
    const isNew = arrangement.isNew(slot);
    const strangers = offers[isNew ? 1 : 2];
    const formerHosts = offers[isNew ? 0 : 1];
    const mayReturn = !formerHosts.isEmpty && arrangement.isTouched(slot);
    if ((strangers.isEmpty && !mayReturn) || !preferences.mayLeave(slot, tier)) return NONE;
    const home = mayReturn ? preferences.formerHostIn(formerHosts, slot, tier) : NONE;
    return home === NONE ? preferences.strangerIn(strangers, slot, tier) : home;
  }

  evenOut(arrangement.site, arrangement.members, arrangement.replicas, ranges, {
    movable: arrangement.movableSlots(),
    hostOf: arrangement.hostOf,
    tiers: TIER.any + 1,
    wishes: TIER.keepsLeader,
    findTarget,
    move: (slot, to) => preferences.move(slot, to),
  });
}
