import { holds, NOTHING } from "topo-internal";
import type { Mended } from "../mend/mending";
import type { Fleet } from "../model/fleet";
import type { SetSpec } from "../model/set-spec";
import type { SetLimits } from "../model/tally";

/** Says what moves for balance must keep to, for each set once it is mended. */
export class Limits {
  /** Whether no plan under the same rules could have fewer moves than the flow finds. */
  isExact = true;
  /** Sets with equal limits share one object, so that their load is shared out together. */
  readonly #kinds: SetLimits[] = [];

  constructor(private readonly fleet: Fleet) {}

  /** Undefined for a set that may not be moved for balance. */
  of(spec: SetSpec, { now, floors, moves, lowerBound, obstacle }: Mended): SetLimits | undefined {
    const { fleet } = this;
    const { was, lagging, types, rules } = spec;
    let isMovable = !spec.fixed && !spec.home && !obstacle && types.every((at) => at === types[0]);
    // A set that is already at risk, or whose racks are in doubt, is not disturbed for balance.
    for (let at = 0; at < now.length; at++)
      isMovable &&=
        fleet.stays(now[at]!) && !fleet.isUnknown(now[at]!) && !holds(lagging, now[at]!);
    if (!isMovable) {
      this.isExact &&= now === was;
      return undefined;
    }
    const safe = safeCaps(fleet, spec, now);
    this.isExact &&= moves === lowerBound && safe === NOTHING && isMatroid(fleet, spec);
    const known = this.#kinds.find(
      (kind) =>
        kind.rules === rules &&
        floors.every((floor, level) => kind.floors[level] === floor) &&
        (kind.safe === safe || kind.safe.join("/") === safe.join("/")),
    );
    return known ?? this.#kinds[this.#kinds.push({ rules, floors, safe }) - 1];
  }
}

/**
 * By level and domain, the most replicas that a move for balance may leave there, so that a set
 * which can be read and written without a domain stays so. One rack is as good as another, but
 * data centres are not. A level is empty where the policy sees to this.
 */
function safeCaps(fleet: Fleet, spec: SetSpec, now: readonly number[]): SetLimits["safe"] {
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
function isMatroid(fleet: Fleet, { rules, was }: SetSpec): boolean {
  const isWithin = (cap: number, level: number) =>
    cap >= was.length || fleet.fullest(was, level) <= cap;
  return rules.isMatroid && rules.cap.every(isWithin);
}
