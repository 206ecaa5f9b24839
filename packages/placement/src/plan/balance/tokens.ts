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
    this.#shuffled = shuffle(movable);
    this.#hostOf = hostOf;
    this.start = new Int32Array(hostCount + 1);
    this.tokens = new Int32Array(movable.length);
    this.refresh();
  }

  refresh(): void {
    const { start, tokens } = this;
    countByHost(this.#shuffled, this.#hostOf, start.fill(0));
    for (let host = 1; host < start.length; host++) start[host]! += start[host - 1]!;
    fillBackwards(this.#shuffled, this.#hostOf, start, tokens);
  }
}

// Each long loop has a function to itself. V8 optimises a loop while it runs, and starts afresh
// when it comes to code after it that has not run yet.

function shuffle(tokens: Int32Array): Int32Array {
  const shuffled = new Int32Array(tokens.length);
  for (let at = 0; at < tokens.length; at++) {
    const other = (mix(at + 1) >>> 0) % (at + 1);
    shuffled[at] = shuffled[other]!;
    shuffled[other] = tokens[at]!;
  }
  return shuffled;
}

function countByHost(tokens: Int32Array, hostOf: Int32Array, counts: Int32Array): void {
  for (let at = 0; at < tokens.length; at++) counts[hostOf[tokens[at]!]!]!++;
}

/** Turns each host's end in `lists` into its start. */
function fillBackwards(
  tokens: Int32Array,
  hostOf: Int32Array,
  ends: Int32Array,
  lists: Int32Array,
) {
  for (let at = 0; at < tokens.length; at++) lists[--ends[hostOf[tokens[at]!]!]!] = tokens[at]!;
}
