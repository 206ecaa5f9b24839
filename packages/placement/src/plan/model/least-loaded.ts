import type { TypeSet } from "../../storage";
import { type Fleet, NONE } from "./fleet";

/** What a new replica needs of its host. */
export interface Needs {
  readonly bytes: number;
  readonly types: TypeSet;
  /** The least penalty of any host from `first` to `last`; exact when they are one host. */
  penalty(first: number, last: number): number;
}

/**
 * Finds the least loaded host among those with the lowest penalty. A tournament tree over the hosts
 * knows the lightest of each range, and the search skips the ranges that cannot win. A rack that
 * already holds a replica is one such range, so a choice takes logarithmic time.
 */
export class LeastLoaded {
  readonly #fleet: Fleet;
  readonly #loads: Float64Array;
  readonly #leaves: number;
  readonly #winner: Int32Array;
  readonly #mostRoom: Float64Array;
  readonly #types: Int32Array;
  #best = NONE;
  #bestPenalty = Infinity;

  /** A host is never chosen if its weight is 0, or its load at the start is `undefined`. */
  constructor(fleet: Fleet, loadOf: (host: number) => number | undefined) {
    const { length } = fleet.hosts;
    this.#fleet = fleet;
    this.#leaves = 2 ** Math.ceil(Math.log2(Math.max(1, length)));
    this.#loads = new Float64Array(length);
    this.#winner = new Int32Array(2 * this.#leaves).fill(NONE);
    this.#mostRoom = new Float64Array(2 * this.#leaves);
    this.#types = new Int32Array(2 * this.#leaves);
    for (let host = 0; host < length; host++) {
      const load = fleet.weight[host] ? loadOf(host) : undefined;
      if (load === undefined) continue;
      this.#winner[this.#leaves + host] = host;
      for (let node = this.#leaves + host; node > 0; node >>= 1) {
        this.#types[node]! |= fleet.types[host]!;
      }
      this.setLoad(host, load);
    }
  }

  /** Infinite for a host that is never chosen. */
  loadOf(host: number): number {
    return this.#winner[this.#leaves + host] === NONE ? Infinity : this.#loads[host]!;
  }

  /** Also takes note of the host's room. */
  setLoad(host: number, load: number): void {
    const winner = this.#winner;
    const mostRoom = this.#mostRoom;
    if (winner[this.#leaves + host] === NONE) return;
    this.#loads[host] = load;
    mostRoom[this.#leaves + host] = this.#fleet.room[host]!;
    for (let node = (this.#leaves + host) >> 1; node > 0; node >>= 1) {
      const left = winner[2 * node]!;
      const right = winner[2 * node + 1]!;
      winner[node] = this.#isLighter(right, left) ? right : left;
      mostRoom[node] = Math.max(mostRoom[2 * node]!, mostRoom[2 * node + 1]!);
    }
  }

  /** `NONE` when every host is forbidden. */
  pick(needs: Needs): number {
    this.#best = NONE;
    this.#bestPenalty = Infinity;
    this.#search(needs, 1, 0, this.#leaves);
    return this.#best;
  }

  #search(needs: Needs, node: number, first: number, width: number): void {
    const winner = this.#winner[node]!;
    if (winner === NONE || (this.#types[node]! & needs.types) === 0) return;
    if (this.#bestPenalty === 0 && !this.#isLighter(winner, this.#best)) return;
    const penalty = needs.penalty(first, Math.min(first + width, this.#loads.length) - 1);
    if (penalty === Infinity || penalty > this.#bestPenalty) return;
    if (penalty === this.#bestPenalty && !this.#isLighter(winner, this.#best)) return;
    if (this.#mostRoom[node]! < needs.bytes) {
      this.#fleet.hasLackedRoom = true;
    } else if (width === 1) {
      this.#best = winner;
      this.#bestPenalty = penalty;
    } else {
      const half = width >> 1;
      const side = winner < first + half ? 0 : 1;
      this.#search(needs, 2 * node + side, first + side * half, half);
      this.#search(needs, 2 * node + 1 - side, first + (1 - side) * half, half);
    }
  }

  #isLighter(a: number, b: number): boolean {
    if (a === NONE || b === NONE) return a !== NONE;
    return (this.#loads[a]! - this.#loads[b]! || a - b) < 0;
  }
}
