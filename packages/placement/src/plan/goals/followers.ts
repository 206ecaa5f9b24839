import { sum } from "topo-internal";
import type { SetSpec } from "../model/set-spec";
import { partsOf } from "../model/shares";
import type { Goal } from "../search/goal";
import type { Replicas } from "../search/replicas";
import { search } from "../search/search";
import { EvenLoad } from "./even-load";
import type { Measures } from "./measures";
import { evenPile, Spread } from "./spread";

/** The preferred leader keeps its replica. */
export function keepLeaders(specs: readonly SetSpec[]): Goal {
  const leaders = new Int32Array(specs.map(({ leader }) => leader));
  const change: Goal["change"] = (set, from, to) =>
    Number(leaders[set] === from) - Number(leaders[set] === to);
  return {
    change,
    swapChange: (set, other, from, to) => change(set, from, to) + change(other, to, from),
    move() {},
  };
}

/**
 * A leader's followers share its load when it fails. Dealing out a further replica of every set,
 * each to the least loaded host, would give one leader the same followers again and again.
 */
export function spreadFollowers(replicas: Replicas, { ones, sizes }: Measures): void {
  const { fleet, hosts, specs } = replicas;
  const groupOf = new Int32Array(specs.map(({ leader }) => leader));
  const followers = new Float64Array(fleet.hosts.length);
  for (const { leader, rules } of specs) followers[leader]! += rules.replication - 1;
  const totals = followers.map((count, leader) => evenPile(replicas, leader, count));
  const piles = new Spread(replicas, { groupOf, totals, isCeiling: true, amounts: sizes });
  const noLessEven = [ones, sizes].map((amounts) => {
    const shares = partsOf(fleet.weight, hosts, sum(replicas.loadsOf(amounts)));
    return new EvenLoad(replicas, amounts, { low: shares, high: shares });
  });
  search(replicas, [piles], { kept: [keepLeaders(specs), ...noLessEven] });
}
