import { type Buckets, indexes } from "../../buckets";
import type { Fleet } from "../model/fleet";
import { Board } from "./board";

/** One place in the order of every set, such as the leader's. To move it is to reorder the set. */
export class Roles extends Board {
  /** A set is unchanged while its role is at `homeOf`. `mayMove` is 1 where it may leave. */
  constructor(
    fleet: Fleet,
    hostOf: Int32Array,
    choices: Buckets,
    private readonly homeOf: Int32Array,
    private readonly mayMove: Uint8Array,
  ) {
    const hosts = [...fleet.hosts.keys()].filter((at) => fleet.stays(at) && !fleet.demoted[at]);
    super(fleet, hosts, hostOf, indexes(hostOf.length), choices, false);
  }

  movable(sets: Int32Array): Int32Array {
    return sets.filter((set) => this.mayMove[set]);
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
