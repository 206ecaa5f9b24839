import { sum } from "topo-internal";
import { evenReplicas, fillChosen } from "./flow/even-replicas";
import { EvenLoad } from "./goals/even-load";
import { keepLeaders } from "./goals/followers";
import { partHotSets } from "./goals/hot-sets";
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

/** The measures that it takes copies to even. */
const COPIED = ["replicas", "bytes", "traffic"] as const;
type Copied = (typeof COPIED)[number];

/**
 * How much traffic counts against bytes, in each round of trading. At par, a host with a very hot set
 * gives up busy sets for its traffic and takes them back for its bytes. This sends it after idle ones.
 */
const TRAFFIC_WEIGHTS = [1, 4, 16];

/** Moves replicas until the hosts are even, and gives what any plan must move for that. */
export function balanceReplicas(
  replicas: Replicas,
  measures: Measures,
  before: Record<keyof HostLoad, Float64Array>,
) {
  const { fleet, hosts, specs } = replicas;
  const { tolerances, ones, sizes, rates, groupOf } = measures;
  const bound = { replicas: 0, bytes: 0 };
  const obstacles: Obstacle[] = [];
  const sparesLeaders = keepLeaders(specs);
  if (COPIED.every((measure) => tolerances[measure] === undefined)) return { bound, obstacles };

  /** The lower bound applies only to a plan that does reach the balance. */
  function report(measure: Copied, { loads, ranges }: EvenLoad, shares: Float64Array): void {
    const uneven = hosts.filter((host) => distanceFrom(ranges, host, loads[host]!) > 0);
    const total = sum(hosts.map((host) => loads[host]!));
    // The chosen hosts get all that they can, and the rest is not for them to even.
    const isExcused = measure === "replicas" && fleet.hasChosenHosts && !fleet.hasLackedRoom;
    if (uneven.length > 0 && !isExcused)
      obstacles.push(unbalanced(fleet, measure, uneven, loads, shares));
    if (uneven.length === 0 && measure !== "traffic")
      bound[measure] ||= leastArrivals(hosts, before[measure], ranges, total);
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
      const named = huge.map((set) => specs[set]!);
      if (huge.length > 0) obstacles.push(oversized(fleet, measure, named, [...holders]));
      return shares;
    }
  }

  const counts = replicas.shares(ones);
  const parts = counts.map((share) => share / (replicas.hostOf.length || 1));
  const groups = new Spread(replicas, { groupOf, parts, isCeiling: true, amounts: sizes });
  // Mending knows nothing of groups, and the flow only chooses among the moves that it makes.
  if (replicas.isNew.includes(1)) search(replicas, [groups], { kept: [sparesLeaders] });

  // Where the number of replicas matters, a move is a cost in itself.
  const overhead = sizes.mean * (tolerances.replicas === undefined ? 0.001 : 1) || 1;
  const prices = new Amounts(sizes.of.map((size) => size + overhead));
  const ranges = countRanges(counts, tolerances.replicas ?? 0);
  const even = (ranges: Ranges) =>
    evenReplicas(replicas, ones, ranges, groups, tolerances.leaders !== undefined);
  if (tolerances.replicas !== undefined) even(ranges);
  const count = new EvenLoad(replicas, ones, ranges, { prices });
  if (tolerances.replicas !== undefined) {
    if (count.survey() === 0 && replicas.isExact && !fleet.hasLackedRoom)
      bound.replicas = sum(replicas.isNew);
    if (fleet.hasChosenHosts) fillChosen(replicas, ones, tolerances.replicas, even);
  }

  const kept = tolerances.replicas === undefined ? [] : [count];
  const spared = [sparesLeaders, groups];
  const evens = tolerances.bytes !== undefined;
  // Even bytes settle how much is copied, so that only the number of moves is left to save.
  const paid = { prices, countsMoves: evens && kept.length > 0 };
  const asked = Object.entries({ bytes: sizes, traffic: rates }).flatMap(([name, amounts]) => {
    const measure = name as Copied;
    if (tolerances[measure] === undefined) return [];
    const shares = sharesOf(measure, amounts);
    const ranges = amountRanges(shares, tolerances[measure]);
    const goal = new EvenLoad(replicas, amounts, ranges, paid);
    return { measure, shares, goal };
  });
  if (!evens && kept.length > 0 && sizes.total > 0) {
    // Where copies would overfill a host, the largest stay put and smaller ones go.
    const high = replicas.shares(sizes).map((share, host) => Math.max(share, before.bytes[host]!));
    const light = new EvenLoad(replicas, sizes, { low: high.map(() => 0), high });
    search(replicas, [light], { kept: [...kept, ...spared] });
  }
  const goals = asked.map(({ goal }) => goal);
  if (tolerances.traffic !== undefined)
    search(replicas, [partHotSets(replicas, goals.at(-1)!)], { kept, spared });
  if (goals.length > 1 && sizes.total > 0 && rates.total > 0) {
    // Hosts end at the edges of their ranges, where one goal would bar most moves for the other.
    for (const weight of TRAFFIC_WEIGHTS) {
      goals.forEach(({ amounts, ranges }, at) => {
        const rival = { load: goals[1 - at]!, weight: at === 0 ? weight : 1 / weight };
        const traded = new EvenLoad(replicas, amounts, ranges, { ...paid, rival });
        search(replicas, [traded], { kept, spared });
      });
    }
  }
  search(replicas, goals, { kept, spared });
  // Even bytes may leave room where the flow found none.
  if (evens && fleet.hasLackedRoom) search(replicas, kept, { kept: goals });
  for (const { measure, goal, shares } of asked) report(measure, goal, shares);
  if (kept.length > 0) report("replicas", count, counts);
  return { bound, obstacles };
}
