import { sum } from "topo-internal";
import { evenReplicas, fillChosen } from "./flow/even-replicas";
import { EvenLoad } from "./goals/even-load";
import { keepLeaders } from "./goals/followers";
import type { Measures } from "./goals/measures";
import { Spread } from "./goals/spread";
import { oversized, unbalanced } from "./model/obstacles";
import {
  amountRanges,
  countRanges,
  distanceFrom,
  leastArrivals,
  type Ranges,
} from "./model/shares";
import type { HostLoad, Obstacle } from "./model/types";
import { Amounts } from "./search/goal";
import type { Replicas } from "./search/replicas";
import { search } from "./search/search";

type Copied = "replicas" | "bytes";

/** Moves replicas until the hosts are even, and gives what any plan must move for that. */
export function balanceReplicas(
  replicas: Replicas,
  measures: Measures,
  before: Record<keyof HostLoad, Float64Array>,
) {
  const { fleet, hosts, specs } = replicas;
  const { tolerances, ones, sizes, groupOf } = measures;
  const bound = { replicas: 0, bytes: 0 };
  const obstacles: Obstacle[] = [];
  const sparesLeaders = keepLeaders(specs);
  if (tolerances.replicas === undefined && tolerances.bytes === undefined)
    return { bound, obstacles };

  /** The lower bound applies only to a plan that does reach the balance. */
  function report(measure: Copied, { loads, ranges }: EvenLoad, shares: Float64Array): void {
    const uneven = hosts.filter((host) => distanceFrom(ranges, host, loads[host]!) > 0);
    const total = sum(hosts.map((host) => loads[host]!));
    if (uneven.length === 0)
      bound[measure] ||= leastArrivals(hosts, before[measure], ranges, total);
    // The chosen hosts get all that they can, and the rest is not for them to even.
    else if (measure !== "replicas" || !fleet.hasChosenHosts || fleet.hasLackedRoom)
      obstacles.push(unbalanced(fleet, measure, uneven, loads, shares));
  }

  /** Sets larger than any host's share stay put, and the shares are those of the rest. */
  function sharesOf(measure: Copied, amounts: Amounts): Float64Array {
    for (const huge: number[] = []; ; ) {
      const shares = replicas.shares(amounts);
      const holders = new Set(huge.flatMap((set) => replicas.hostsOf(set)));
      const { high } = amountRanges(shares, tolerances[measure]!);
      const most = Math.max(...hosts.map((host) => (holders.has(host) ? 0 : high[host]!)));
      const found = amounts.descending.filter(
        (set) => most > 0 && amounts.of[set]! > most && replicas.pin(set),
      );
      huge.push(...found);
      if (found.length > 0) continue;
      if (huge.length > 0)
        obstacles.push(
          oversized(
            fleet,
            huge.map((set) => specs[set]!),
            [...holders],
          ),
        );
      return shares;
    }
  }

  const counts = replicas.shares(ones);
  const parts = counts.map((share) => share / (replicas.hostOf.length || 1));
  const groups = new Spread(replicas, { groupOf, parts, isCeiling: true, amounts: sizes });
  // Mending knows nothing of groups, and the flow only chooses among the moves that it makes.
  if (replicas.isNew.includes(1)) search(replicas, [sparesLeaders, groups]);

  // Where the number of replicas matters, a move is a cost in itself.
  const overhead = sizes.mean * (tolerances.replicas === undefined ? 0.001 : 1) || 1;
  const prices = new Amounts(sizes.of.map((size) => size + overhead));
  const ranges = countRanges(counts, tolerances.replicas ?? 0);
  const count = new EvenLoad(replicas, ones, ranges, prices);
  if (tolerances.replicas !== undefined) {
    const even = (ranges: Ranges) =>
      evenReplicas(replicas, ones, ranges, groups, tolerances.leaders !== undefined);
    even(ranges);
    if (count.survey() === 0 && replicas.isExact && !fleet.hasLackedRoom)
      bound.replicas = sum(replicas.isNew);
    if (fleet.hasChosenHosts) fillChosen(replicas, ones, tolerances.replicas, even);
  }

  const kept = tolerances.replicas === undefined ? [] : [count];
  if (tolerances.bytes !== undefined) {
    const shares = sharesOf("bytes", sizes);
    const range = amountRanges(shares, tolerances.bytes);
    const bytes = new EvenLoad(replicas, sizes, range, prices, kept.length > 0);
    search(replicas, [bytes, sparesLeaders, groups], kept);
    // Even bytes may leave room where the flow found none.
    if (fleet.hasLackedRoom) search(replicas, kept, [bytes]);
    report("bytes", bytes, shares);
  } else if (sizes.total > 0) {
    // Where copies would overfill a host, the largest stay put and smaller ones go.
    const high = replicas.shares(sizes).map((share, host) => Math.max(share, before.bytes[host]!));
    const light = new EvenLoad(replicas, sizes, { low: high.map(() => 0), high });
    search(replicas, [light], [...kept, sparesLeaders, groups]);
  }
  if (kept.length > 0) report("replicas", count, counts);
  return { bound, obstacles };
}
