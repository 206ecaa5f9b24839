import { NONE } from "../site";
import type { Market } from "./market";
import { isAnyOpen } from "./tokens";

/** The tokens of one host that are tried before the next host has its turn. */
const TURN = 16;

/**
 * Breadth-first search from the nodes with too many tokens. Returns whether it reached one with too
 * few.
 */
export function explore(market: Market): boolean {
  const { hub, hosts, steps, excess, lists, tokens } = market;
  let next = market.sources();
  steps.fill(NONE);
  for (const node of next) steps[node] = 0;
  const pools = market.poolsByPrice(hosts.filter((host) => steps[host] === NONE));
  const shortages = market.nodes.filter((node) => excess[node]! < 0).length;
  const cursor = lists.start.slice();
  let found = 0;

  function visit(node: number, from: number): void {
    steps[node] = steps[from]! + 1;
    next.push(node);
    if (excess[node]! < 0) found++;
    if (node !== hub) pools.get(market.price[node]!)!.delete(node);
  }

  /** False when the host has nothing more to reach. */
  function takeTurn(from: number): boolean {
    const offers = market.offersTo(from, pools);
    const end = lists.start[from + 1]!;
    const last = Math.min(end, cursor[from]! + TURN);
    while (cursor[from]! < last && isAnyOpen(offers)) {
      const to = tokens.findTarget(lists.tokens[cursor[from]!]!, offers, tokens.tiers - 1);
      if (to === NONE) cursor[from]!++;
      else visit(to, from);
    }
    return cursor[from]! < end && isAnyOpen(offers);
  }

  while (next.length > 0 && found < shortages) {
    const layer = next;
    next = [];
    for (const from of layer) {
      if (from === hub) {
        for (const to of hosts) if (steps[to] === NONE && market.followsHub(to)) visit(to, hub);
      } else if (steps[hub] === NONE && market.leadsToHub(from)) visit(hub, from);
    }
    // In turns, since a few tokens of every host reach more than all the tokens of one.
    let busy = layer.filter((node) => node !== hub);
    while (busy.length > 0 && found < shortages) busy = busy.filter(takeTurn);
  }
  return found > 0;
}
