import type { Fleet } from "../model/fleet";
import { Board } from "./board";

/** One place in the order of every set, such as the leader's. To move it is to reorder the set. */
export class Roles extends Board {
  readonly setOf: Int32Array;
  readonly hosts: readonly number[];
  readonly isOpen = false;

  /** A set is unchanged while its role is at `homeOf`. With no `choices`, the role stays put. */
  constructor(
    readonly fleet: Fleet,
    readonly hostOf: Int32Array,
    private readonly homeOf: Int32Array,
    private readonly choices: readonly (readonly number[] | undefined)[],
  ) {
    super();
    this.setOf = hostOf.map((_, set) => set);
    this.hosts = [...fleet.hosts.keys()].filter((at) => fleet.stays(at) && !fleet.demoted[at]);
  }

  movable(sets: readonly number[]): Int32Array {
    return new Int32Array(sets.filter((set) => this.choices[set]));
  }

  choicesOf(set: number): readonly number[] {
    return this.choices[set]!;
  }

  costOf(set: number, to: number): number {
    return Number(to !== this.homeOf[set]) - Number(this.isTouched(set));
  }

  isTouched(set: number): boolean {
    return this.hostOf[set] !== this.homeOf[set];
  }

  fits(set: number, to: number): boolean {
    return to !== this.hostOf[set] && this.choices[set]!.includes(to);
  }
}
