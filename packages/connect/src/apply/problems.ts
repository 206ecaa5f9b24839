import { type CodeOf, type Problem, problemCodes } from "@topo/audit";
import { someOf } from "topo-internal";

export const problem = problemCodes({
  changed: "lasting",
  "new-topics": "lasting",
  "min-isr": "lasting",
  "not-drained": "lasting",
  "not-feasible": "lasting",
  "broker-down": "passing",
  lagging: "passing",
  missing: "passing",
  disk: "passing",
  stalled: "passing",
  "cannot-cancel": "passing",
  throttle: "passing",
  leaders: "passing",
  "not-empty": "passing",
  // Warnings
  "unchecked-space": "passing",
  "throttle-removed": "passing",
  "throttle-changed": "passing",
  "throttles-left": "passing",
  "throttles-kept": "passing",
  copying: "passing",
  controller: "passing",
});

export type Code = CodeOf<typeof problem>;

/** One problem for all the cases of a kind, or none. */
export function problemOf(code: Code, cases: readonly string[], advice: string): Problem[] {
  if (cases.length === 0) return [];
  return [problem(code, `${someOf([...new Set(cases)]).replace(/^broker/, "Broker")}. ${advice}`)];
}
