import type { HostState } from "../model/host";
import type { AuditReport, DomainReport } from "../model/report";

/** What the failure of a rack or other failure domain would cost. */
export type Risk = "none" | "down" | "unknown" | "writes" | "low" | "medium" | "high";

/** Colours that get darker with the cost, so that they can be told apart when printed in grey. */
export const RISKS: Readonly<Record<Risk, { fill: string; ink: string; label: string }>> = {
  none: { fill: "#e3f5eb", ink: "#14532d", label: "loses nothing" },
  down: { fill: "#aab3c5", ink: "#182133", label: "down already" },
  unknown: { fill: "#d5dbe6", ink: "#182133", label: "loss not known" },
  writes: { fill: "#fdf0b8", ink: "#3d2600", label: "stops writes" },
  low: { fill: "#fbd27a", ink: "#3d2600", label: "loses under 0.1%" },
  medium: { fill: "#f08a4b", ink: "#2e1200", label: "loses under 1%" },
  high: { fill: "#b3202f", ink: "#ffffff", label: "loses 1% or more" },
};

const statesByPath = new WeakMap<AuditReport, Map<string, Set<HostState>>>();

function statesIn(path: string, report: AuditReport): ReadonlySet<HostState> {
  if (!statesByPath.has(report)) {
    const states = new Map<string, Set<HostState>>();
    for (const { state, location } of report.hosts) {
      for (let at = location; at !== ""; at = at.slice(0, at.lastIndexOf("/"))) {
        states.set(at, (states.get(at) ?? new Set()).add(state));
      }
    }
    statesByPath.set(report, states);
  }
  return statesByPath.get(report)!.get(path)!;
}

/**
 * Grades a domain by the share of all blocks that its failure would take. One that is down already
 * has nothing left to lose, but must not look healthy.
 */
export function riskOf(domain: DomainReport, report: AuditReport): Risk {
  const { loss, mayAlsoLose } = domain;
  if (loss.blocks === 0) {
    if (domain.unwritable) return "writes";
    const states = statesIn(domain.path, report);
    if (states.has("dead") && states.size === 1) return "down";
    const isSure = mayAlsoLose === 0 && report.doubts.length === 0 && states.has("live");
    return isSure ? "none" : "unknown";
  }
  const share = loss.blocks / report.blocks;
  if (share >= 0.01) return "high";
  return share >= 0.001 ? "medium" : "low";
}
