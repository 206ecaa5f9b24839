import { sum } from "topo-internal";
import type { Obstacles } from "../obstacles";
import type { Measure } from "../types";
import type { Arrangement } from "./arrangement";
import { balanceBytes } from "./bytes";
import { Preferences } from "./preferences";
import { balanceReplicas } from "./replicas";
import { byteRanges, countRanges, distanceFrom, leastArrivals, type Ranges } from "./shares";

export interface Loads {
  readonly replicas: Float64Array;
  readonly bytes: Float64Array;
}

/** The tolerance of each measure that is to be balanced. */
export type Tolerances = Partial<Record<Measure, number>>;

/** Moves replicas until counts and bytes are even, and gives what any plan must move for that. */
export function balanceLoads(
  arrangement: Arrangement,
  before: Loads,
  groups: readonly (string | undefined)[],
  tolerances: Tolerances,
  obstacles: Obstacles,
): { moves: number; bytes: number } {
  const { site, members } = arrangement;
  const bound = { moves: 0, bytes: 0 };

  /** The lower bound applies only to a plan that does reach the balance. */
  function boundFor(measure: keyof Loads, ranges: Ranges): number | undefined {
    const loads = arrangement[measure];
    const uneven = members.filter((host) => distanceFrom(ranges, host, loads[host]!) > 0);
    obstacles.addUneven(measure, uneven);
    if (uneven.length > 0) return undefined;
    return leastArrivals(
      members,
      before[measure],
      ranges,
      sum(members.map((host) => loads[host]!)),
    );
  }

  function preferencesFor(shares: Float64Array): Preferences {
    const preferences = new Preferences(
      arrangement,
      groups,
      shares,
      tolerances.leaders !== undefined,
    );
    preferences.spreadNewReplicas();
    return preferences;
  }

  let preferences: Preferences | undefined;
  let counts: Ranges | undefined;
  if (tolerances.replicas !== undefined) {
    const shares = arrangement.shares(
      () => 1,
      () => Infinity,
    );
    counts = countRanges(shares, tolerances.replicas);
    preferences = preferencesFor(shares);
    balanceReplicas(arrangement, preferences, counts);
    const least = boundFor("replicas", counts);
    const isOptimal = least !== undefined && arrangement.isExact && !site.hasLackedRoom;
    bound.moves = isOptimal ? arrangement.countMoves() : (least ?? 0);
  }
  if (tolerances.bytes !== undefined) {
    const limits = arrangement.bytes.map((held, host) => held + site.room[host]!);
    const shares = arrangement.shares(
      ({ size }) => size,
      (host) => limits[host]!,
    );
    const ranges = byteRanges(shares, tolerances.bytes);
    balanceBytes(arrangement, preferences ?? preferencesFor(shares), ranges, counts);
    bound.bytes = boundFor("bytes", ranges) ?? 0;
  }
  return bound;
}
