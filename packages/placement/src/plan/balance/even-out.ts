import { groupBy, sum } from "topo-internal";
import { NONE, type Site } from "../site";
import { HostPool } from "./host-pool";
import { clamp, type Ranges } from "./shares";
import { type Offers, TokenLists, type Tokens } from "./tokens";

/**
 * Brings every host's count into its range at the least cost. If the rules prevent that, it comes
 * as close as it can, and gives the hosts that hold too many between them and can pass none on.
 *
 * This is a minimum-cost flow by the primal-dual method, on a graph of hosts whose edges are never
 * stored. Each host has a price, and every set always stands where its cost less the prices is
 * lowest. Tokens travel from hosts with too many to hosts with too few, by steps that cost exactly
 * the difference in price. When no such path is left, the hosts that were reached get cheaper by
 * one. An extra node, the hub, stands for the freedom that each host has within its range.
 */
export function evenOut(
  site: Site,
  hosts: readonly number[],
  counts: Float64Array,
  ranges: Ranges,
  tokens: Tokens,
): number[] {
  const hub = site.hosts.length;
  const nodes = [...hosts, hub];
  const price = new Int32Array(hub + 1);
  const steps = new Int32Array(hub + 1);
  const aim = counts.map((count, host) => clamp(count, ranges.low[host]!, ranges.high[host]!));
  const excess = new Float64Array(hub + 1);
  for (const host of hosts) excess[host] = counts[host]! - aim[host]!;
  excess[hub] = -sum(excess);
  const lists = new TokenLists(tokens, hub);
  const lastTier = tokens.tiers - 1;
  let isPriced = true;
  const canRise = (host: number) => aim[host]! < ranges.high[host]!;
  const canFall = (host: number) => aim[host]! > ranges.low[host]!;
  const reached = () => hosts.filter((host) => steps[host] !== NONE);
  const isLevelWithHub = (host: number) => price[host] === price[hub];

  function poolsByPrice(members: readonly number[]): Map<number, HostPool> {
    const groups = [...groupBy(members, (host) => price[host]!)];
    return new Map(groups.map(([at, group]) => [at, new HostPool(site, group)]));
  }

  /** Numbers the nodes by their steps from an excess, and says whether a shortage was reached. */
  function explore(): boolean {
    const queue = nodes.filter((node) => excess[node]! > 0);
    steps.fill(NONE);
    for (const node of queue) steps[node] = 0;
    const pools = poolsByPrice(hosts.filter((host) => steps[host] === NONE));
    const shortages = nodes.filter((node) => excess[node]! < 0).length;
    let found = 0;
    function visit(node: number, from: number): void {
      steps[node] = steps[from]! + 1;
      queue.push(node);
      if (excess[node]! < 0) found++;
      if (node !== hub) pools.get(price[node]!)!.delete(node);
    }
    for (const from of queue) {
      if (found === shortages) break;
      if (from === hub) {
        const next = hosts.filter((to) => steps[to] === NONE && canFall(to) && isLevelWithHub(to));
        for (const to of next) visit(to, hub);
        continue;
      }
      if (steps[hub] === NONE && canRise(from) && isLevelWithHub(from)) visit(hub, from);
      const offers = offersFrom(from, pools);
      const isOver = () => [-1, 0, 1].every((cost) => offers(cost) === undefined);
      let isDone = isOver();
      for (let at = lists.start[from]!; at < lists.start[from + 1]! && !isDone; ) {
        const to = tokens.findTarget(lists.tokens[at]!, offers, lastTier);
        if (to === NONE) at++;
        else {
          visit(to, from);
          isDone = isOver();
        }
      }
    }
    return found > 0;
  }

  function offersFrom(from: number, pools: Map<number, HostPool> | undefined): Offers {
    const byCost = [-1, 0, 1].map((cost) => pools?.get(isPriced ? price[from]! + cost : 0));
    return (cost) => (byCost[cost + 1]?.isEmpty ? undefined : byCost[cost + 1]);
  }

  /** Sends all it can along the explored steps, a token from each source in turn. */
  function send(tier: number): boolean {
    const layers = groupBy(hosts, (host) => steps[host]!);
    const pools = new Map([...layers].map(([layer, members]) => [layer, poolsByPrice(members)]));
    const poolOf = (host: number) => pools.get(steps[host]!)!.get(price[host]!)!;
    const offers = new Map(
      hosts.map((host) => [host, offersFrom(host, pools.get(steps[host]! + 1))]),
    );
    const cursor = lists.start.slice();
    const afterHub = layers.get(steps[hub]! + 1)?.filter(isLevelWithHub) ?? [];
    let isHubOpen = steps[hub] !== NONE;

    function absorb(node: number): boolean {
      if (excess[node]! >= 0) return passOn(node);
      excess[node]!++;
      return true;
    }
    function passThroughHub(): boolean {
      for (let to = afterHub.at(-1); to !== undefined; afterHub.pop(), to = afterHub.at(-1)) {
        if (!canFall(to) || !absorb(to)) continue;
        aim[to]!--;
        return true;
      }
      isHubOpen = false;
      return false;
    }
    function passOn(from: number): boolean {
      if (from === hub) return passThroughHub();
      const isBeforeHub = isHubOpen && steps[hub] === steps[from]! + 1 && isLevelWithHub(from);
      if (isBeforeHub && canRise(from) && absorb(hub)) {
        aim[from]!++;
        return true;
      }
      const onOffer = offers.get(from)!;
      if (!onOffer(-1) && !onOffer(0) && !onOffer(1)) return false;
      while (cursor[from]! < lists.start[from + 1]!) {
        const token = lists.tokens[cursor[from]!]!;
        const to = tokens.hostOf[token] === from ? tokens.findTarget(token, onOffer, tier) : NONE;
        if (to === NONE) {
          cursor[from]!++;
          continue;
        }
        // Moving first lets the later steps of the path see this one, should they share a set.
        tokens.move(token, to);
        if (absorb(to)) return true;
        tokens.move(token, from);
        poolOf(to).delete(to);
      }
      return false;
    }

    let hasSent = false;
    for (let sources = nodes.filter((node) => excess[node]! > 0); sources.length > 0; ) {
      sources = sources.filter((source) => {
        if (!passOn(source)) return false;
        hasSent = true;
        return --excess[source]! > 0;
      });
    }
    return hasSent;
  }

  /** No step costs more than 1, so beyond that difference a lower price opens none. */
  function canLowerPrices(): boolean {
    let dearestReached = -Infinity;
    let cheapestBeyond = Infinity;
    for (const node of nodes) {
      if (steps[node] === NONE) cheapestBeyond = Math.min(cheapestBeyond, price[node]!);
      else dearestReached = Math.max(dearestReached, price[node]!);
    }
    return isPriced && cheapestBeyond - dearestReached < 1;
  }

  while (nodes.some((node) => excess[node]! > 0)) {
    if (explore()) {
      const sent = Array.from({ length: tokens.tiers }, (_, tier) => send(tier));
      if (!sent.includes(true)) return reached();
      lists.refresh();
    } else if (canLowerPrices()) {
      for (const node of nodes) if (steps[node] !== NONE) price[node]!--;
    } else if (isPriced) {
      // Upgrade domains and lack of room can leave steps that no price opens. Take them at any cost.
      isPriced = false;
      price.fill(0);
    } else return reached();
  }
  return [];
}
