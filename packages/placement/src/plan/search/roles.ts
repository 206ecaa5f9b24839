import type { Buckets } from "../../buckets";
import type { Fleet } from "../model/fleet";
import { Board } from "./board";

/** One place in the order of every set, such as the leader's. To move it is to reorder the set. */
export class Roles extends Board {
  /** A set is unchanged while its role is at `homeOf`. */
  constructor(
    fleet: Fleet,
    hostOf: Int32Array,
    choices: Buckets,
    private readonly homeOf: Int32Array,
    private readonly mayMove: (set: number) => boolean,
  ) {
    const hosts = [...fleet.hosts.keys()].filter((at) => fleet.stays(at) && !fleet.demoted[at]);
    const setOf = hostOf.map((_, set) => set);
    super(fleet, hosts, hostOf, setOf, choices, false);
  }

  movable(sets: readonly number[]): Int32Array {
    return new Int32Array(sets.filter(this.mayMove));
  }

  costOf(set: number, to: number): number {
    return Number(to !== this.homeOf[set]) - Number(this.isTouched(set));
  }

  isTouched(set: number): boolean {
    return this.hostOf[set] !== this.homeOf[set];
  }

  holds(set: number, host: number): boolean {
    return this.hostOf[set] === host;
  }

  fits(set: number, to: number): boolean {
    return this.isChoice(set, to);
  }
}
