import type { Leaders } from "./leaders";

/** Bytes led count as even within this part of a host's share, and a set below `SLIGHT` as nothing. */
const BYTE_TOLERANCE = 0.1;
const SLIGHT = 0.02;
/** The sets of a host that one search looks at, and the searches from it that may fail in a pass. */
const MOST_LOOKS = 400;
const MOST_MISSES = 10;
export const MOST_PASSES = 30;

/** By set, the hosts that may lead it; nothing for a set whose leader stays. */
type Choices = readonly (readonly number[] | undefined)[];

type Handover = readonly [set: number, to: number];

/**
 * Evens each group's leaders, and then the bytes led, with the totals kept: a host hands over one
 * set, and one or two other handovers give it one back.
 */
export function exchangeLeaders(leaders: Leaders, choices: Choices) {
  const { hostOf, counts, surplus, fairBytes, assignment } = leaders;
  const { cluster, groupOf } = assignment;
  const sizeOf = (set: number) => assignment.sizeAt(assignment.start[set]!);
  const ascending = assignment.setsBySize().filter((set) => choices[set]);
  const setsOf = cluster.hosts.map((): number[] => []);
  for (const set of ascending) for (const host of choices[set]!) setsOf[host]!.push(set);

  /** By sets below a size. No step leaves a group worse, and the first gains it what is owed. */
  function wayBack([first, start]: Handover, home: number, below: number, owed: number) {
    const isOpen = (set: number, to: number, least: number) =>
      set !== first && sizeOf(set) < below && leaders.groupGain(set, to) >= least;
    const canKeep = (host: number, count: number) =>
      cluster.weight[host] === cluster.weight[home] && count <= counts[home]! + 1;
    if (owed === 0 && canKeep(start, counts[start]!)) return [];
    const lastSteps = new Map<number, Handover>();
    for (let at = 0; at < MOST_LOOKS && at < setsOf[home]!.length; at++) {
      const set = setsOf[home]![at]!;
      const from = hostOf[set]!;
      if (from === start && isOpen(set, home, owed)) return [[set, home] as const];
      if (from !== home && !lastSteps.has(from) && isOpen(set, home, 0))
        lastSteps.set(from, [set, home]);
    }
    const sets = setsOf[start]!;
    for (let at = 0; at < sets.length && (owed > 0 || at < MOST_LOOKS); at++) {
      const set = sets[at]!;
      if ((owed > 0 && groupOf[set] !== groupOf[first]) || hostOf[set] !== start) continue;
      for (const to of choices[set]!) {
        if (to === start || !isOpen(set, to, owed)) continue;
        if (canKeep(to, counts[to]! + 1)) return [[set, to] as const];
        if (lastSteps.has(to)) return [[set, to] as const, lastSteps.get(to)!];
      }
    }
    return undefined;
  }

  function exchange(first: Handover, below: number, wanted: number): boolean {
    const undo: Handover[] = [];
    let [forGroups, forBytes] = [0, 0];
    const hand = ([set, to]: Handover) => {
      forGroups += leaders.groupGain(set, to);
      forBytes += sizeOf(set) * (surplus[hostOf[set]!]! - surplus[to]! - sizeOf(set));
      undo.unshift([set, hostOf[set]!]);
      leaders.move(set, to);
    };
    hand(first);
    const way = wayBack(first, undo[0]![1], below, Math.max(0, wanted - forGroups));
    way?.forEach(hand);
    if (way && (forGroups || forBytes) > 0) return true;
    for (const [set, host] of undo) leaders.move(set, host);
    return false;
  }

  const levels = (size: number, from: number, to: number) =>
    size > SLIGHT * fairBytes[from]! &&
    surplus[from]! - surplus[to]! > 1.5 * size &&
    Math.max(surplus[from]! / fairBytes[from]!, -surplus[to]! / fairBytes[to]!) > BYTE_TOLERANCE;
  const descending = ascending.reverse();
  for (let pass = 0, hasChanged = true; hasChanged && pass < MOST_PASSES; pass++) {
    // For bytes, for a group that is nearly even, and for one that is not.
    const misses = [0, 1, 2].map(() => new Int32Array(counts.length));
    hasChanged = false;
    for (const set of descending) {
      for (const to of choices[set]!) {
        const from = hostOf[set]!;
        if (to === from) continue;
        const gain = leaders.groupGain(set, to);
        const isFar = gain >= 0 && !leaders.isNearShare(set, to, 0);
        const aim = isFar ? 2 : Number(gain > 0);
        if (aim === 0 && !levels(sizeOf(set), from, to)) continue;
        const missed = misses[aim]!;
        if (missed[from] === MOST_MISSES) continue;
        if (exchange([set, to], aim > 0 ? Infinity : sizeOf(set) / 2, Math.sign(aim)))
          hasChanged = true;
        else missed[from]!++;
      }
    }
  }
}
