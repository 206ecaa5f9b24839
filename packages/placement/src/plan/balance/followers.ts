import { NONE } from "../model/cluster";
import { PairCounts } from "../model/pair-counts";
import type { Assignment } from "./assignment";
import { type Preferences, TIER } from "./preferences";

/** A host is crowded with a leader's sets above this multiple of an even spread. */
const CROWDED = 1.2;
/** Copies trade places only if neither is smaller than this part of the other. */
const ALIKE = 0.7;
const PASSES = 3;
/** The copies of one leader that may find no trade in a pass. */
const MOST_MISSES = 16;

/**
 * Lets copies of like size trade destinations, so that the followers of one leader are on many
 * hosts, which share its load when it fails. No count gets less even, and nothing more is copied.
 */
export function spreadFollowers(assignment: Assignment, preferences: Preferences): void {
  const { cluster, hostOf, setOf, groupOf, members, slotCount, replicas, bytes } = assignment;
  const { weight } = cluster;
  const { length } = weight;
  // Where the leader's replica has left, the set's first replica stands in for it.
  const leaderSlots = assignment.start.slice();
  for (let slot = 0; slot < slotCount; slot++)
    if (assignment.isLeader(slot)) leaderSlots[setOf[slot]!] = slot;
  const follows = (slot: number) =>
    leaderSlots[setOf[slot]!] !== slot && assignment.blockAt(slot).leader !== NONE;
  const leaderAt = (slot: number) => hostOf[leaderSlots[setOf[slot]!]!]!;
  const shared = new PairCounts(length, length, slotCount);
  const fair = new Float64Array(length);
  for (let slot = 0; slot < slotCount; slot++) {
    if (!follows(slot)) continue;
    const leader = leaderAt(slot);
    const outside = members.length - 1 - cluster.lastInRack[leader]! + cluster.firstInRack[leader]!;
    shared.add(leader, hostOf[slot]!, 1);
    fair[leader]! += 1 / (outside > 0 ? outside : members.length);
  }
  const copies = assignment.bySize().filter((slot) => assignment.isNew[slot] && follows(slot));
  const isFree = (slot: number, to: number, tier: number) =>
    assignment.costOf(slot, to) === 0 && preferences.suits(slot, to, tier);
  const gain = (slot: number, to: number) =>
    shared.get(leaderAt(slot), hostOf[slot]!) - shared.get(leaderAt(slot), to) - 1;

  function move(slot: number, to: number): void {
    shared.add(leaderAt(slot), hostOf[slot]!, -1);
    shared.add(leaderAt(slot), to, 1);
    preferences.move(slot, to);
  }

  /** Each of two or three copies, of as many leaders, goes where the next was going. */
  function rotate(...slots: number[]): boolean {
    const nextHost = (at: number) => hostOf[slots[(at + 1) % slots.length]!]!;
    let total = 0;
    let largest = 0;
    let isOneGroup = true;
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at]!;
      total += gain(slot, nextHost(at));
      largest = Math.max(largest, assignment.sizeAt(slot));
      isOneGroup &&= groupOf[setOf[slot]!] === groupOf[setOf[slots[0]!]!];
      if (leaderAt(slot) === leaderAt(slots[(at + 1) % slots.length]!)) return false;
    }
    const mayGo = (slot: number, at: number) =>
      assignment.sizeAt(slot) >= ALIKE * largest &&
      isFree(slot, nextHost(at), isOneGroup ? TIER.any : TIER.keepsGroup);
    if (total <= 0 || !slots.every(mayGo)) return false;
    const hosts = slots.map((_, at) => nextHost(at));
    for (let at = 0; at < slots.length; at++) move(slots[at]!, hosts[at]!);
    return true;
  }

  function relieve(at: number, firstStep: number, misses: Int32Array): void {
    const slot = copies[at]!;
    const from = hostOf[slot]!;
    if (misses[leaderAt(slot)] === MOST_MISSES) return;
    if (shared.get(leaderAt(slot), from) <= Math.max(1, CROWDED * fair[leaderAt(slot)]!)) return;
    for (
      let step = firstStep;
      step < copies.length && hostOf[slot] === from;
      step += 1 + (step >> 2)
    ) {
      const other = copies[(at + step) % copies.length]!;
      const to = hostOf[other]!;
      if (gain(slot, to) <= 0) continue;
      const isLighter =
        weight[to] === weight[from] &&
        replicas[to]! < replicas[from]! &&
        bytes[to]! + assignment.sizeAt(slot) <= bytes[from]!;
      if (isLighter && isFree(slot, to, TIER.keepsGroup)) move(slot, to);
      else if (!rotate(slot, other)) rotate(slot, other, copies[(at + 2 * step) % copies.length]!);
    }
    if (hostOf[slot] === from) misses[leaderAt(slot)]!++;
  }

  for (let pass = 1; pass <= PASSES; pass++) {
    const misses = new Int32Array(length);
    for (let at = 0; at < copies.length; at++) relieve(at, pass, misses);
  }
}
