import { sum } from "topo-internal";
import { NO_HOST, type Workload } from "./workload";

/** Each host's replicas over its fair share by weight, so that 1 is even. */
export interface Balance {
  readonly fullest: number;
  readonly emptiest: number;
  /** The root mean square distance from 1. */
  readonly deviation: number;
}

export function measureBalance({ placements }: Workload, weights: readonly number[]): Balance {
  const counts = new Float64Array(weights.length);
  for (let at = 0; at < placements.length; at++) {
    if (placements[at] !== NO_HOST) counts[placements[at]!]!++;
  }
  const perWeight = sum(counts) / sum(weights);
  const loads = counts
    .map((count, index) => count / (perWeight * weights[index]!))
    .filter(Number.isFinite)
    .sort();
  return {
    fullest: loads.at(-1) ?? 0,
    emptiest: loads[0] ?? 0,
    deviation: Math.sqrt(sum(loads.map((load) => (load - 1) ** 2)) / Math.max(1, loads.length)),
  };
}
