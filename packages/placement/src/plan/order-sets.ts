import { sortFew } from "topo-internal";
import { leaderOf, orderOf } from "./change";
import { evenLeaders } from "./flow/even-leaders";
import { EvenLoad } from "./goals/even-load";
import type { Measures } from "./goals/measures";
import { evenPile, Spread } from "./goals/spread";
import { type Fleet, NONE } from "./model/fleet";
import { mayLead, type SetSpec } from "./model/set-spec";
import { amountRanges, partsOf } from "./model/shares";
import type { Amounts, Goal } from "./search/goal";
import { Roles } from "./search/roles";
import { search } from "./search/search";

/** The bytes that a host leads count as even within this part of its share. */
const BYTES_LED = 0.08;
/** A host that succeeds one leader this many times more often than is even has a pile. */
const PILE = 1.5;

/**
 * Each set's hosts in their final order: who leads, and who is second, since Kafka hands a stopped
 * leader's partition to the next replica listed. Unless leaders are balanced, only the sets that
 * change anyway are reordered.
 */
export function orderSets(
  fleet: Fleet,
  specs: readonly SetSpec[],
  lines: readonly (readonly number[])[],
  measures: Measures,
): (readonly number[])[] {
  const isBalanced = measures.tolerances.leaders !== undefined;
  const firsts = new Int32Array(specs.map((spec, set) => leaderOf(fleet, spec, lines[set]!)));
  const choices = specs.map((spec, set) => {
    const isChanged = lines[set] !== spec.was || firsts[set] !== spec.leader;
    if (!isBalanced && (!isChanged || spec.leader === NONE)) return undefined;
    const hosts = lines[set]!.filter((host) => host !== NONE && mayLead(fleet, spec, host));
    return hosts.length > 1 ? sortFew(hosts, (host) => host) : undefined;
  });
  const mayLeave = (set: number) =>
    (isBalanced || firsts[set] !== specs[set]!.leader) && choices[set]?.includes(firsts[set]!);
  const homes = new Int32Array(specs.map(({ was }) => was[0] ?? NONE));
  const leaders = new Roles(
    fleet,
    firsts,
    homes,
    choices.map((all, set) => (mayLeave(set) ? all : undefined)),
  );
  chooseLeaders(leaders, measures, isBalanced && specs.some(({ fixed }) => fixed));

  const orders = specs.map((spec, set) => orderOf(fleet, spec, lines[set]!, firsts[set]!));
  const seconds = new Int32Array(orders.map((order) => order[1] ?? NONE));
  const successors = new Roles(
    fleet,
    seconds,
    seconds.map((second, set) => (orders[set] === specs[set]!.was ? second : NONE)),
    choices.map((all, set) =>
      specs[set]!.leader === NONE ? undefined : all?.filter((host) => host !== firsts[set]),
    ),
  );
  chooseSuccessors(successors, leaders, measures);
  return orders.map((order, set) => {
    const at = order.indexOf(seconds[set]!);
    return at > 1 ? order.with(1, order[at]!).with(at, order[1]!) : order;
  });
}

/** Evens the totals, then each group, then the bytes led. */
function chooseLeaders(leaders: Roles, measures: Measures, hasFixed: boolean): void {
  const { tolerances, ones, sizes, groupOf } = measures;
  const shareOf = ({ total }: Amounts) => partsOf(leaders.fleet.weight, leaders.hosts, total);
  const spread = {
    groupOf,
    parts: partsOf(leaders.fleet.weight, leaders.hosts, 1),
    amounts: sizes,
    prices: ones,
  };
  const groups = new Spread(leaders, spread);
  // Making up for sets that may not change could otherwise put all of a group on one host.
  const roughly = hasFixed ? new Spread(leaders, { ...spread, slack: 0.5 }) : undefined;
  if (roughly) search(leaders, [roughly]);
  evenLeaders(leaders, ones, tolerances.leaders ?? 0, groups, roughly);
  const count = new Spread(leaders, { ...spread, groupOf: groupOf.map(() => 0) });
  const goals: Goal[] = [groups];
  if (sizes.total > 0)
    goals.push(new EvenLoad(leaders, sizes, amountRanges(shareOf(sizes), BYTES_LED), ones));
  search(leaders, goals, [count]);
}

/** Breaks up the piles, and evens the rest where that changes no further set. */
function chooseSuccessors(successors: Roles, leaders: Roles, { ones, tolerances }: Measures): void {
  const spread = { groupOf: leaders.hostOf, amounts: ones };
  const totals = leaders.loadsOf(ones).map((led, host) => PILE * evenPile(successors, host, led));
  const evenly = new Spread(successors, { ...spread, totals: totals.map(() => 0) });
  search(successors, [evenly]);
  if (tolerances.leaders === undefined) return;
  search(successors, [
    new Spread(successors, { ...spread, totals, slack: 1, isCeiling: true, prices: ones }),
  ]);
}
