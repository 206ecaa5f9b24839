import { NONE } from "../fleet";
import { evenOut } from "./even-out";
import type { Layout } from "./layout";
import { type Preferences, TIER } from "./preferences";
import type { Ranges } from "./shares";
import type { Offers } from "./tokens";

/** Evens the number of replicas on each host, in the fewest moves. */
export function balanceReplicas(layout: Layout, preferences: Preferences, ranges: Ranges): void {
  const { hostOf } = layout;

  function findTarget(slot: number, offers: Offers, tier: number): number {
    if (!preferences.mayLeave(slot, tier)) return NONE;
    const { was } = layout.jobAt(slot);
    const costElsewhere = Number(!layout.isNew(slot));
    const suits = (host: number) =>
      layout.fits(slot, host) && preferences.mayArrive(slot, host, tier);
    // A host that had the replica at the start takes it back without a copy.
    const returns = offers(costElsewhere - 1);
    const home = returns && was.find((host) => returns.has(host) && suits(host));
    if (home !== undefined) return home;
    const found = offers(costElsewhere)?.find(
      (first, last) => layout.admits(slot, first, last),
      (host) => !was.includes(host) && suits(host),
    );
    return found ?? NONE;
  }

  evenOut(layout.fleet, layout.members, layout.replicas, ranges, {
    movable: layout.movableSlots(),
    hostOf,
    tiers: TIER.any + 1,
    findTarget,
    move: (slot, to) => preferences.move(slot, to),
  });
}
