import type { Site } from "../site";
import { explore } from "./explore";
import { Market } from "./market";
import type { Ranges } from "./shares";
import { Shipment } from "./shipment";
import type { Tokens } from "./tokens";

/**
 * Brings every host's count into its range at the least cost. If the rules prevent that, it comes
 * as close as it can, and gives the hosts that hold too many between them and can pass none on.
 *
 * This is a minimum-cost flow by the primal-dual method, on a graph of hosts whose edges are never
 * stored. Each host has a price, and every set always stands where its cost less the prices is
 * lowest. Tokens travel from hosts with too many to hosts with too few, by steps that cost exactly
 * the difference in price. When no such path is left, the hosts that were reached get cheaper by one.
 */
export function evenOut(
  site: Site,
  hosts: readonly number[],
  counts: Float64Array,
  ranges: Ranges,
  tokens: Tokens,
): number[] {
  const market = new Market(site, hosts, counts, ranges, tokens);
  while (market.totalExcess() > 0) {
    if (!explore(market)) {
      if (market.lowerPrices()) continue;
      return market.reached();
    }
    const before = market.totalExcess();
    for (let tier = 0; tier < tokens.tiers && market.totalExcess() > 0; tier++) {
      new Shipment(market, tier).send();
    }
    if (market.totalExcess() === before) return market.reached();
    if (market.totalExcess() > 0) market.lists.refresh();
  }
  return [];
}
