// Two risks that a count of a set's known racks does not show: hosts whose rack is unknown, and so
// many replicas in one domain that the set could not be read or written without it.
import type { TypeSet } from "../../storage";
import { type Fleet, NONE } from "../model/fleet";
import type { SetSpec } from "../model/set-spec";

export interface Replica {
  readonly host: number;
  readonly isLive: boolean;
  readonly types: TypeSet;
}

/**
 * Whether the set spans fewer domains than before in the worst case for the hosts of unknown rack.
 */
export function restsOnUnknownRack(
  fleet: Fleet,
  { rules }: SetSpec,
  before: readonly Replica[],
  after: readonly Replica[],
): boolean {
  const isUnknown = ({ host }: Replica) => fleet.isUnknown(host);
  if (!before.some(isUnknown) && !after.some(isUnknown)) return false;
  const unknown = before.filter(isUnknown);
  const staying = unknown.filter((replica) => after.includes(replica)).length;
  const lost = unknown.filter((replica) => replica.isLive && !after.includes(replica)).length;
  if (lost === 0 && !after.some(isUnknown)) return false;
  return fleet.levels.slice(0, rules.keptLevels).some(({ domainOf }) => {
    const knownDomains = (replicas: readonly Replica[]) =>
      new Set(replicas.map(({ host }) => domainOf[host]!).filter((domain) => domain !== NONE));
    const [had, has] = [knownDomains(before), knownDomains(after)];
    const entered = [...has].filter((domain) => !had.has(domain)).length;
    // At worst, each unknown that left had a domain to itself, and each that stays is in a new one.
    return has.size < rules.replication && has.size - Math.min(staying, entered) < had.size + lost;
  });
}

/**
 * The domains, as ranges of hosts, that the set could do without before, but not with `now` and
 * `later` further replicas elsewhere. Reads count at every level, and with `writes` those count
 * above the racks, where the policy does not see to them.
 */
export function fatalDomains(
  fleet: Fleet,
  { needed, needs, rules }: SetSpec,
  before: readonly Replica[],
  now: readonly Replica[],
  { later = 0, writes = true },
): (readonly [first: number, last: number])[] {
  // A set that one replica can serve is covered by the rule that it keeps its live domains.
  return needs.flatMap((need) => {
    const depth = need === needed ? rules.keptLevels : writes ? rules.keptLevels - 1 : 0;
    return fleet.levels.slice(0, Math.max(0, depth)).flatMap(({ domainOf }) => {
      const outside = (replicas: readonly Replica[], domain: number) =>
        replicas.filter(({ host, isLive }) => isLive && domainOf[host] !== domain).length;
      return [...new Set(now.map(({ host }) => domainOf[host]!))]
        .filter((domain) => outside(now, domain) + later < need && outside(before, domain) >= need)
        .map((domain) => [domainOf.indexOf(domain), domainOf.lastIndexOf(domain)] as const);
    });
  });
}
