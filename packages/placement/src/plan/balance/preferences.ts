import { remembered, sum } from "topo-internal";
import { NONE } from "../fleet";
import type { Layout } from "./layout";

/** From the most welcome move to the least. Each tier allows all that the ones before it do. */
export const TIER = {
  /** Takes a replica from a host with more than its share of the group, rounded up. */
  relievesGroup: 0,
  /** Takes one from a host with more than its exact share. */
  evensGroup: 1,
  /** Does not take the receiving host beyond its share of the group, rounded up. */
  keepsGroup: 2,
  keepsLeader: 3,
  any: 4,
} as const;

/** Chooses among moves of equal cost: spreads each group over the hosts, and spares leaders. */
export class Preferences {
  readonly #layout: Layout;
  readonly #groupOf: Int32Array;
  readonly #sizes: number[] = [];
  /** Each host's part of the whole load. */
  readonly #parts: Float64Array;
  /** The replicas of a group on a host. */
  readonly #counts = new Map<number, number>();

  constructor(layout: Layout, groups: readonly (string | undefined)[], shares: Float64Array) {
    const numbers = new Map<string, number>();
    const total = sum(shares) || 1;
    this.#layout = layout;
    this.#parts = shares.map((share) => share / total);
    this.#groupOf = Int32Array.from(groups, (group) =>
      group === undefined ? NONE : remembered(numbers, group, () => this.#sizes.push(0) - 1),
    );
    for (let slot = 0; slot < layout.slotCount; slot++) {
      const group = this.#groupAt(slot);
      if (group !== NONE) this.#sizes[group]!++;
      this.#count(group, layout.hostOf[slot]!, 1);
    }
  }

  mayLeave(slot: number, tier: number): boolean {
    if (tier === TIER.any) return true;
    const from = this.#layout.hostOf[slot]!;
    if (this.#layout.jobAt(slot).was[0] === from) return false;
    if (tier >= TIER.keepsGroup) return true;
    const group = this.#groupAt(slot);
    return (
      group !== NONE && this.#surplus(group, from) > (tier === TIER.relievesGroup ? 1 - 1e-9 : 0)
    );
  }

  mayArrive(slot: number, to: number, tier: number): boolean {
    const group = this.#groupAt(slot);
    return tier > TIER.keepsGroup || group === NONE || this.#surplus(group, to) < -1e-9;
  }

  move(slot: number, to: number): void {
    const group = this.#groupAt(slot);
    this.#count(group, this.#layout.hostOf[slot]!, -1);
    this.#count(group, to, 1);
    this.#layout.move(slot, to);
  }

  #groupAt(slot: number): number {
    return this.#groupOf[this.#layout.setOf[slot]!]!;
  }

  #surplus(group: number, host: number): number {
    const count = this.#counts.get(group * this.#parts.length + host) ?? 0;
    return count - this.#sizes[group]! * this.#parts[host]!;
  }

  #count(group: number, host: number, step: number): void {
    if (group === NONE) return;
    const key = group * this.#parts.length + host;
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + step);
  }
}
