import { groupBy, sum } from "topo-internal";
import type { Fleet } from "./fleet";
import { capOf, type SetLimits } from "./tally";

/** Sets that the same limits bind, with the load of one replica of each of them. */
type Kind = readonly [limits: SetLimits, mass: number];

/** The least and the most load that count as balanced, for each host. */
export interface Ranges {
  readonly low: Float64Array;
  readonly high: Float64Array;
}

/** A host, or a domain with its parts. */
type Node = number | { readonly domain: number; readonly parts: readonly Node[] };

const MOST_ROUNDS = 200;
const HALVINGS = 64;
const SETTLED = 1e-12;
/** Keeps the rounding error in a whole share from widening its range. */
export const ROUNDING = 1e-6;

/**
 * Each host's fair load: in proportion to its weight, as far as the rules allow. With three racks
 * and three replicas, say, each rack holds one copy of everything however many hosts it has.
 *
 * Each kind is poured like water onto the load that is already there, and stops rising in a domain
 * that is at its cap. The kinds are poured again in turn until the levels settle.
 */
export function fairShares(
  fleet: Fleet,
  hosts: readonly number[],
  unmovable: Float64Array,
  kinds: readonly Kind[],
  limitOf: (host: number) => number,
): Float64Array {
  const open = hosts.filter((host) => fleet.weight[host]! > 0);
  const shares = unmovable.slice();
  const layers = kinds.map(() => new Float64Array(shares.length));
  const total = sum(kinds.map(([{ rules }, mass]) => mass * rules.replication)) + sum(unmovable);
  const topLevel =
    total / open.reduce((least, host) => Math.min(least, fleet.weight[host]!), 1 / 0);
  const depth = fleet.levels.filter((level) => level.depth).length;
  const domainCounts = fleet.levels.map(
    ({ domainOf }) => new Set(open.map((h) => domainOf[h])).size,
  );
  const nodesOf = (members: readonly number[], level: number): readonly Node[] => {
    if (level === depth) return members;
    const domains = groupBy(members, (host) => fleet.levels[level]!.domainOf[host]!);
    return [...domains].map(([domain, inside]) => ({ domain, parts: nodesOf(inside, level + 1) }));
  };
  const root = nodesOf(open, 0);

  /** Gives the largest change to any host. */
  function pourKind([limits, mass]: Kind, layer: Float64Array): number {
    const { floors } = limits;
    const replicas = limits.rules.replication;
    function heldBy(node: Node, level: number, water: number): number {
      if (typeof node === "number") {
        const others = shares[node]! - layer[node]!;
        return clamp(Math.min(water * fleet.weight[node]!, limitOf(node)) - others, 0, mass);
      }
      const least = floors[level]! >= domainCounts[level]! ? mass : 0;
      const cap = capOf(limits, level, node.domain);
      const most = mass * Math.min(cap, replicas - Math.max(0, floors[level]! - 1));
      return clamp(heldByAll(node.parts, level + 1, water), least, most);
    }
    function heldByAll(nodes: readonly Node[], level: number, water: number): number {
      let held = 0;
      for (const node of nodes) held += heldBy(node, level, water);
      return held;
    }
    let largest = 0;
    function pour(nodes: readonly Node[], level: number, amount: number): void {
      let [below, water] = [0, topLevel];
      for (let halving = 0; halving < HALVINGS; halving++) {
        const middle = (below + water) / 2;
        if (heldByAll(nodes, level, middle) < amount) below = middle;
        else water = middle;
      }
      for (const node of nodes) {
        const held = heldBy(node, level, water);
        if (typeof node !== "number") pour(node.parts, level + 1, held);
        else {
          largest = Math.max(largest, Math.abs(held - layer[node]!));
          shares[node]! += held - layer[node]!;
          layer[node] = held;
        }
      }
    }
    pour(root, 0, mass * replicas);
    return largest;
  }

  for (let round = 0; round < MOST_ROUNDS && open.length > 0; round++) {
    const changes = kinds.map((kind, at) => pourKind(kind, layers[at]!));
    if (kinds.length === 1 || changes.every((change) => change <= total * SETTLED)) break;
  }
  return shares;
}

/** A total, shared among some hosts by their weights alone. */
export function partsOf(weight: Float64Array, hosts: readonly number[], total: number) {
  const whole = sum(hosts.map((host) => weight[host]!)) || 1;
  const parts = new Float64Array(weight.length);
  for (const host of hosts) parts[host] = (total * weight[host]!) / whole;
  return parts;
}

/** A count is balanced at the whole number on either side of its share, or within the tolerance. */
export function countRanges(shares: Float64Array, tolerance: number): Ranges {
  const down = (value: number) => Math.floor(value + ROUNDING);
  const up = (value: number) => Math.ceil(value - ROUNDING);
  return {
    low: shares.map((share) => Math.min(down(share), up(share * (1 - tolerance)))),
    high: shares.map((share) => Math.max(up(share), down(share * (1 + tolerance)))),
  };
}

export function amountRanges(shares: Float64Array, tolerance: number): Ranges {
  return {
    low: shares.map((share) => Math.min(Math.round(share), Math.ceil(share * (1 - tolerance)))),
    high: shares.map((share) => Math.max(Math.round(share), Math.floor(share * (1 + tolerance)))),
  };
}

/** How far a load is outside a host's range. */
export function distanceFrom({ low, high }: Ranges, host: number, load: number): number {
  return load < low[host]! ? low[host]! - load : load > high[host]! ? load - high[host]! : 0;
}

/** The least that must arrive to take the hosts from one load to their ranges, with this total. */
export function leastArrivals(
  hosts: readonly number[],
  before: Float64Array,
  { low, high }: Ranges,
  total: number,
): number {
  const lacking = sum(hosts.map((host) => Math.max(0, low[host]! - before[host]!)));
  const settled = sum(hosts.map((host) => clamp(before[host]!, low[host]!, high[host]!)));
  return lacking + Math.max(0, total - settled);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
