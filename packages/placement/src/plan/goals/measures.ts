import { remembered } from "topo-internal";
import { NONE } from "../model/fleet";
import type { SetSpec } from "../model/set-spec";
import type { Measure, PlanRequest } from "../model/types";
import { Amounts } from "../search/goal";

/** In percent. Counts are exact by default, and amounts cannot be. */
const TOLERANCES = { replicas: 0, leaders: 0, bytes: 1, traffic: 2 };

/** The amounts of the sets, and the tolerance of each measure that is to be balanced. */
export interface Measures {
  readonly tolerances: Partial<Record<Measure, number>>;
  readonly ones: Amounts;
  readonly sizes: Amounts;
  readonly rates: Amounts;
  /** The number of each set's group, or `NONE`. */
  readonly groupOf: Int32Array;
}

export function measuresOf(specs: readonly SetSpec[], request: PlanRequest): Measures {
  const { balance = [], tolerance } = request;
  const hasAmounts = balance.some((measure) => TOLERANCES[measure] > 0);
  const toleranceOf = (measure: Measure) =>
    hasAmounts && TOLERANCES[measure] === 0 ? 0 : (tolerance ?? TOLERANCES[measure]) / 100;
  const numbers = new Map<string, number>();
  const numberOf = ({ group }: SetSpec) =>
    group === undefined ? NONE : remembered(numbers, group, () => numbers.size);
  return {
    tolerances: Object.fromEntries(balance.map((measure) => [measure, toleranceOf(measure)])),
    ones: new Amounts(new Float64Array(specs.length).fill(1)),
    sizes: new Amounts(new Float64Array(specs.map(({ size }) => size))),
    // Whole numbers add up exactly, so a load does not drift as the search tries moves.
    rates: new Amounts(new Float64Array(specs.map(({ rate }) => Math.ceil(rate)))),
    groupOf: new Int32Array(specs.map(numberOf)),
  };
}
