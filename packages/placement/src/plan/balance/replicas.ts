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
  const { hostOf } = arrangement;

  function findTarget(slot: number, offers: Offers, tier: number): number {
    if (!preferences.mayLeave(slot, tier)) return NONE;
    const { was } = arrangement.jobAt(slot);
    const costElsewhere = Number(!arrangement.isNew(slot));
    const suits = (host: number) =>
      arrangement.fits(slot, host) && preferences.mayArrive(slot, host, tier);
    // A host that had the replica at the start takes it back without a copy.
    const returns = offers(costElsewhere - 1);
    const home = returns && was.find((host) => returns.has(host) && suits(host));
    if (home !== undefined) return home;
    const found = offers(costElsewhere)?.find(
      (first, last) => arrangement.admits(slot, first, last),
      (host) => !was.includes(host) && suits(host),
    );
    return found ?? NONE;
  }

  evenOut(arrangement.site, arrangement.members, arrangement.replicas, ranges, {
    movable: arrangement.movableSlots(),
    hostOf,
    tiers: TIER.any + 1,
    findTarget,
    move: (slot, to) => preferences.move(slot, to),
  });
}
