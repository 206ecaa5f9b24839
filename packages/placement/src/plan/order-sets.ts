import { leaderOf, orderOf } from "./change";
import { evenLeaders } from "./flow/even-leaders";
import { EvenLoad } from "./goals/even-load";
import { partHotSets } from "./goals/hot-sets";
import type { Measures } from "./goals/measures";
import { evenPile, Spread } from "./goals/spread";
import { type Fleet, NONE } from "./model/fleet";
import { mayLead, type SetSpec } from "./model/set-spec";
import { amountRanges, partsOf } from "./model/shares";
import { packed } from "./search/board";
import type { Amounts } from "./search/goal";
import { Roles } from "./search/roles";
import { search } from "./search/search";

/** The bytes that a host leads count as even within this part of its share. */
const BYTES_LED = 0.08;
/** Nobody asked for them, so a change of leader must gain this part of a mean set's bytes. */
const WORTH_A_LEADER = 1 / 4;
/** A host that succeeds one leader this many times more often than is even has a pile. */
const PILE = 1.5;

/**
 * Each set's hosts in their final order: who leads, and who is second, since Kafka hands a stopped
 * leader's partition to the next replica listed. Unless leaders or traffic are balanced, only the sets that
 * change anyway are reordered.
 */
export function orderSets(
  fleet: Fleet,
  specs: readonly SetSpec[],
  lines: readonly (readonly number[])[],
  measures: Measures,
): (readonly number[])[] {
  const isBalanced = (measures.tolerances.leaders ?? measures.tolerances.traffic) !== undefined;
  const choices = packed(lines);
  const { items, starts } = choices;
  const places = () => new Int32Array(specs.length);
  const [firsts, homes, mayLeave] = [places(), places(), new Uint8Array(specs.length)];
  specs.forEach((spec, set) => {
    for (let at = starts[set]!; at < starts[set + 1]!; at++)
      if (!mayLead(fleet, spec, items[at]!)) items[at] = NONE;
    const first = leaderOf(fleet, spec, lines[set]!);
    const isReplaced = spec.leader !== NONE && spec.leader !== first;
    firsts[set] = first;
    homes[set] = spec.was[0] ?? NONE;
    mayLeave[set] = Number((isBalanced || isReplaced) && mayLead(fleet, spec, first));
  });
  const leaders = new Roles(fleet, firsts, choices, homes, mayLeave);
  chooseLeaders(leaders, measures, isBalanced && specs.some(({ fixed }) => fixed));

  const [seconds, unchanged, hasThird] = [places(), places(), new Uint8Array(specs.length)];
  const orders = specs.map((spec, set) => {
    const order = orderOf(fleet, spec, lines[set]!, firsts[set]!);
    seconds[set] = order[1] ?? NONE;
    unchanged[set] = order === spec.was ? seconds[set]! : NONE;
    hasThird[set] = Number(order.length > 2 && spec.leader !== NONE);
    // The leader is no choice for second place.
    for (let at = starts[set]!; at < starts[set + 1]!; at++)
      if (items[at] === firsts[set]) items[at] = NONE;
    return order;
  });
  const successors = new Roles(fleet, seconds, choices, unchanged, hasThird);
  chooseSuccessors(successors, leaders, measures);
  return orders.map((order, set) => {
    const second = seconds[set]!;
    if (!hasThird[set] || order[1] === second) return order;
    const swapped = order.slice();
    swapped[order.indexOf(second)] = order[1]!;
    swapped[1] = second;
    return swapped;
  });
}

/** Evens the totals, then the traffic led, then each group, and without rates the bytes led. */
function chooseLeaders(leaders: Roles, measures: Measures, hasFixed: boolean): void {
  const { tolerances, ones, sizes, rates, groupOf } = measures;
  const evenLed = (amounts: Amounts, tolerance: number, lowestBar?: number) =>
    new EvenLoad(leaders, amounts, amountRanges(ledShares(leaders, amounts), tolerance), {
      prices: ones,
      lowestBar,
    });
  const traffic = tolerances.traffic === undefined ? [] : [evenLed(rates, tolerances.traffic)];
  if (traffic[0]) traffic.unshift(partHotSets(leaders, traffic[0]));
  if (traffic.length > 0 && tolerances.leaders === undefined) {
    search(leaders, traffic);
    return;
  }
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
  const count = new Spread(leaders, { ...spread, groupOf: new Int32Array(groupOf.length) });
  const bytes =
    sizes.total > 0 && traffic.length === 0 ? [evenLed(sizes, BYTES_LED, WORTH_A_LEADER)] : [];
  search(leaders, [...traffic, groups, ...bytes], { kept: [count] });
}

/** A set that is more than a share takes up a host, and the shares are those of the rest. */
function ledShares({ fleet, hosts }: Roles, { of, total, descending }: Amounts): Float64Array {
  let [rest, others] = [total, hosts.length];
  for (let at = 0; others > 1 && of[descending[at]!]! > rest / others; at++, others--)
    rest -= of[descending[at]!]!;
  return partsOf(fleet.weight, hosts, (rest * hosts.length) / others);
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
