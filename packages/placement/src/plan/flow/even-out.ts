import type { Fleet } from "../model/fleet";
import type { Ranges } from "../model/shares";
import { BlockingFlow } from "./blocking-flow";
import { explore } from "./explore";
import { FlowState } from "./flow-state";
import type { Units } from "./units";

/**
 * Brings every host's count into its range at the least cost. If the rules prevent that, it comes
 * as close as it can, and gives the hosts that hold too many between them and can pass none on.
 *
 * This is a minimum-cost flow by the primal-dual method, on a graph of hosts whose edges are never
 * stored. Each host has a price, and every set always stands where its cost less the prices is
 * lowest. Units travel from hosts with too many to hosts with too few, by steps that cost exactly
 * the difference in price. When no such path is left, the hosts that were reached get cheaper by one.
 */
export function evenOut(
  fleet: Fleet,
  hosts: readonly number[],
  counts: Float64Array,
  ranges: Ranges,
  units: Units,
): number[] {
  const flow = new FlowState(fleet, hosts, counts, ranges, units);
  while (flow.totalExcess() > 0) {
    if (!explore(flow)) {
      if (flow.lowerPrices()) continue;
      return flow.reached();
    }
    const before = flow.totalExcess();
    for (let tier = 0; tier < units.tiers && flow.totalExcess() > 0; tier++) {
      new BlockingFlow(flow, tier).send();
    }
    if (flow.totalExcess() === before) return flow.reached();
    if (flow.totalExcess() > 0) flow.listUnits();
  }
  return [];
}
