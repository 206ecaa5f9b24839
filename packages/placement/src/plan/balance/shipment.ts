import { groupBy } from "topo-internal";
import { NONE } from "../site";
import type { HostPool } from "./host-pool";
import type { Market } from "./market";
import { isAnyOpen, type Offers } from "./tokens";

/**
 * A tier that is only a preference is given up after this many tries for each token that is to be
 * sent.
 */
const PATIENCE = 50;

/** Moves as many tokens as it can along the paths that `explore` found, using one tier's moves. */
export class Shipment {
  readonly #pools: Map<number, Map<number, HostPool>>;
  readonly #offers: Offers[] = [];
  readonly #cursor: Int32Array;
  readonly #afterHub: number[];
  #isHubOpen = true;
  #tries: number;

  constructor(
    private readonly market: Market,
    private readonly tier: number,
  ) {
    const { hosts, steps, hub, tokens } = market;
    const layers = groupBy(hosts, (host) => steps[host]!);
    this.#pools = new Map([...layers].map(([step, layer]) => [step, market.poolsByPrice(layer)]));
    for (const host of hosts) {
      this.#offers[host] = market.offersTo(host, this.#pools.get(steps[host]! + 1));
    }
    this.#cursor = market.lists.start.slice();
    this.#afterHub = layers.get(steps[hub]! + 1) ?? [];
    this.#tries = tier < tokens.wishes ? PATIENCE * market.totalExcess() : Infinity;
  }

  /** Each source sends one token in turn, so that they share the preferred targets. */
  send(): void {
    const { excess } = this.market;
    for (let sources = this.market.sources(); sources.length > 0; ) {
      sources = sources.filter((source) => this.#passOn(source) && --excess[source]! > 0);
    }
  }

  #absorb(node: number): boolean {
    const { excess } = this.market;
    if (excess[node]! >= 0) return this.#passOn(node);
    excess[node]!++;
    return true;
  }

  #passOn(from: number): boolean {
    const { market } = this;
    const { hub, steps, lists, tokens } = market;
    if (from === hub) return this.#passThroughHub();
    const isBeforeHub = this.#isHubOpen && steps[hub] === steps[from]! + 1;
    if (isBeforeHub && market.leadsToHub(from) && this.#absorb(hub)) {
      market.aim[from]!++;
      return true;
    }
    const offers = this.#offers[from]!;
    const cursor = this.#cursor;
    while (cursor[from]! < lists.start[from + 1]! && isAnyOpen(offers) && this.#tries-- > 0) {
      const token = lists.tokens[cursor[from]!]!;
      const to = tokens.hostOf[token] === from ? tokens.findTarget(token, offers, this.tier) : NONE;
      if (to === NONE) {
        cursor[from]!++;
        continue;
      }
      // Moving first lets the later steps of the path see this one, should they share a set.
      tokens.move(token, to);
      if (this.#absorb(to)) return true;
      tokens.move(token, from);
      this.#pools.get(steps[to]!)!.get(market.price[to]!)!.delete(to);
    }
    return false;
  }

  #passThroughHub(): boolean {
    const waiting = this.#afterHub;
    for (; waiting.length > 0; waiting.pop()) {
      const to = waiting.at(-1)!;
      if (!this.market.followsHub(to) || !this.#absorb(to)) continue;
      this.market.aim[to]!--;
      return true;
    }
    this.#isHubOpen = false;
    return false;
  }
}
