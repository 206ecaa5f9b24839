import { NOTHING } from "topo-internal";
import type { Fleet } from "../model/fleet";
import type { SetSpec } from "../model/set-spec";
import type { SetLimits } from "../model/tally";

/**
 * By level and domain, the most replicas that a move for balance may leave there, so that a set
 * which can be read and written without a domain stays so. One rack is as good as another, but
 * data centres are not. A level is empty where the policy sees to this.
 */
export function safeCaps(fleet: Fleet, spec: SetSpec, now: readonly number[]): SetLimits["safe"] {
  const { needs, rules } = spec;
  if (needs.length === 0) return NOTHING;
  const caps = fleet.levels.slice(0, rules.keptLevels).map(({ domainOf, domains }, level) => {
    const most = Math.min(rules.cap[level]!, rules.evenCap[level]!, now.length);
    if (needs.every((need) => most <= now.length - need)) return NOTHING;
    const fullest = fleet.fullest(now, level);
    const byDomain = Array.from({ length: domains }, (_, domain) => {
      const isRack = level === fleet.rackLevels - 1;
      const held = isRack ? fullest : now.filter((host) => domainOf[host] === domain).length;
      const spare = needs.map((need) => now.length - need).filter((spare) => spare >= (held || 1));
      return spare.length > 0 ? Math.min(...spare) : fullest;
    });
    return byDomain.every((cap) => cap >= most) ? NOTHING : byDomain;
  });
  return caps.every(({ length }) => length === 0) ? NOTHING : caps;
}

/** A set that starts above a cap may leave that state but not return to it, which no flow models. */
export function isMatroid(fleet: Fleet, { rules, was }: SetSpec): boolean {
  const isWithin = (cap: number, level: number) =>
    cap >= was.length || fleet.fullest(was, level) <= cap;
  return rules.isMatroid && rules.cap.every(isWithin);
}
