import { mix } from "../../hash";
import type { HostPool } from "./host-pool";

/** The hosts on offer for a step that changes the cost of the plan by -1, 0 or 1. */
export type Offers = readonly [saving: HostPool, free: HostPool, costing: HostPool];

export function isAnyOpen(offers: Offers): boolean {
  return !(offers[0].isEmpty && offers[1].isEmpty && offers[2].isEmpty);
}

/** Things that are counted on hosts and can be moved between them: replicas, or leaderships. */
export interface Tokens {
  /** The tokens that may move. */
  readonly movable: Int32Array;
  readonly hostOf: Int32Array;
  /** Moves of equal cost are tried in tiers, the most preferred first. The last tier allows any. */
  readonly tiers: number;
  /** How many of the first tiers are only preferences, and so not worth a long search. */
  readonly wishes: number;
  /** A host on offer that the token may go to, or `NONE`. */
  findTarget(token: number, offers: Offers, tier: number): number;
  move(token: number, to: number): void;
}

/** The movable tokens of each host, in a fixed shuffle, so that those moved are a fair sample. */
export class TokenLists {
  readonly start: Int32Array;
  readonly tokens: Int32Array;
  readonly #shuffled: Int32Array;
  readonly #hostOf: Int32Array;

  constructor({ movable, hostOf }: Tokens, hostCount: number) {
    const shuffled = new Int32Array(movable.length);
    for (let at = 0; at < movable.length; at++) {
      const other = (mix(at + 1) >>> 0) % (at + 1);
      shuffled[at] = shuffled[other]!;
      shuffled[other] = movable[at]!;
    }
    this.#shuffled = shuffled;
    this.#hostOf = hostOf;
    this.start = new Int32Array(hostCount + 1);
    this.tokens = new Int32Array(movable.length);
    this.refresh();
  }

  refresh(): void {
    const { start, tokens } = this;
    start.fill(0);
    const shuffled = this.#shuffled;
    const hostOf = this.#hostOf;
    for (let at = 0; at < shuffled.length; at++) start[hostOf[shuffled[at]!]!]!++;
    for (let host = 1; host < start.length; host++) start[host]! += start[host - 1]!;
    for (let at = 0; at < shuffled.length; at++) {
      tokens[--start[hostOf[shuffled[at]!]!]!] = shuffled[at]!;
    }
  }
}
