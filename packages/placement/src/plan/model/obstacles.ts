import { byteSize, counted, groupBy, percent, someOf, sum } from "topo-internal";
import type { Fleet } from "./fleet";
import type { SetSpec } from "./set-spec";
import type { Measure, Obstacle, ObstacleCode } from "./types";

const SETS_NAMED = 20;

/** Leaders are always as even as reordering can make them. */
type Uneven = Exclude<Measure, "leaders">;
export type SetCode = Exclude<ObstacleCode, "unbalanced">;

const CAUSES: Readonly<Record<SetCode, string>> = {
  "too-few-hosts":
    "Too few hosts can take a replica under the policy. Add hosts, drain fewer, or lower the replication factor.",
  "no-room":
    "The hosts that the policy allows have too little free space. Add space or drain less.",
  "no-leader": "No other replica is in sync on a host that may lead.",
  policy:
    "No host in service would bring the replicas onto enough racks or other failure domains. Add a host in another one.",
  "stops-writes":
    "They are on too few racks, but a further one would put so many in one data centre that its failure would stop writes. Add a rack to the other.",
  "no-source": "No replica is live and in sync, so there is nothing to copy from. Bring one back.",
  lagging:
    "The replica to drop is out of sync, and the others alone are on too few racks. Wait until it is in sync.",
  "unknown-rack":
    "A host's rack is unknown, so the change might leave the replicas on fewer racks. Give it a rack.",
  fixed:
    "They are excluded from the plan, but have a replica on a host to drain, or are led by one to demote.",
};

const NO_FIT = "No way was found to fit the replicas into the free space. Add space or drain less.";

const NO_MOVE = "No further move was found that helps.";

const UNEVEN: Readonly<Record<Uneven, string>> = {
  replicas: "The policy, free space or replica sets that may not move are in the way.",
  bytes: NO_MOVE,
  traffic: NO_MOVE,
};

/** Sets that one cause stops: how many, the first few, and the hosts concerned. */
export interface Stopped {
  readonly code: SetCode;
  readonly count: number;
  readonly sets: readonly Pick<SetSpec, "id" | "group">[];
  readonly hosts: readonly number[];
}

export function stoppedSet(fleet: Fleet, code: SetCode, spec: SetSpec, now: readonly number[]) {
  const isConcerned = (host: number) => {
    if (code === "unknown-rack") return fleet.isUnknown(host);
    if (code === "no-leader") return fleet.demoted[host] === 1;
    if (code === "no-source" || code === "lagging") return spec.lagging.includes(host);
    return fleet.drained[host] === 1 || spec.evicted.includes(host);
  };
  return { code, count: 1, sets: [spec], hosts: now.filter(isConcerned) };
}

export function byCause(stopped: readonly Stopped[]): Stopped[] {
  return [...groupBy(stopped, ({ code }) => code)].map(([code, all]) => ({
    code,
    count: sum(all.map(({ count }) => count)),
    sets: all.flatMap(({ sets }) => sets).slice(0, SETS_NAMED),
    hosts: [...new Set(all.flatMap(({ hosts }) => hosts))].sort((a, b) => a - b),
  }));
}

function nameOf({ id, group }: Stopped["sets"][number]): string {
  return group === undefined || id.startsWith(`${group}-`) ? id : `${id} of ${group}`;
}

function naming(sets: Stopped["sets"]): Pick<Obstacle, "sets" | "groups"> {
  const groups = sets.map(({ group }) => group);
  return {
    sets: sets.map(({ id }) => id),
    ...(groups.some((group) => group !== undefined) && { groups }),
  };
}

/** `mayFit` says that a better packing might have found the room that was lacking. */
export function obstaclesOf(
  fleet: Fleet,
  stopped: readonly Stopped[],
  mayFit: boolean,
): Obstacle[] {
  return byCause(stopped).map(({ code, count, sets, hosts: numbers }) => {
    const hosts = numbers.map(fleet.nameOf);
    const unproven = code === "no-room" && mayFit;
    const where = hosts.length > 0 ? ` (on ${someOf(hosts)})` : "";
    const limited = (code === "policy" || code === "too-few-hosts") && fleet.hasChosenHosts;
    const cause =
      (unproven ? NO_FIT : CAUSES[code]) + (limited ? " Only the hosts in `to` count." : "");
    const message = `The plan falls short for ${counted(count, "replica set")}, such as ${nameOf(sets[0]!)}${where}. ${cause}`;
    return { code, message, count, ...naming(sets), hosts, ...(unproven && { unproven }) };
  });
}

export function unbalanced(
  fleet: Fleet,
  measure: Uneven,
  uneven: readonly number[],
  loads: Float64Array,
  shares: Float64Array,
): Obstacle {
  const offOf = (host: number) => loads[host]! / Math.max(1, shares[host]!) - 1;
  const furthestFirst = uneven.toSorted((a, b) => Math.abs(offOf(b)) - Math.abs(offOf(a)));
  const hosts = furthestFirst.map(fleet.nameOf);
  const off = offOf(furthestFirst[0]!);
  const furthest = `The furthest ends ${percent(Math.abs(off))} ${off > 0 ? "over" : "under"} its share.`;
  const message = `The ${measure} ${measure === "traffic" ? "stays" : "stay"} uneven on ${counted(hosts.length, "host")} (${someOf(hosts)}). ${furthest} ${UNEVEN[measure]} A higher \`tolerance\` accepts this.`;
  return { code: "unbalanced", message, count: 0, sets: [], hosts, unproven: true };
}

export function oversized(
  fleet: Fleet,
  measure: Uneven,
  specs: readonly SetSpec[],
  holders: number[],
): Obstacle {
  const hosts = holders.map(fleet.nameOf);
  const amountOf = ({ size, rate }: SetSpec) =>
    measure === "traffic" ? `${byteSize(rate)}/s` : byteSize(size);
  const named = someOf(specs.map((spec) => `${nameOf(spec)} (${amountOf(spec)})`));
  const message = `The ${measure} cannot be even, since one replica of ${named} is more than a host's share. The hosts that do not hold one are balanced among themselves.`;
  return {
    code: "unbalanced",
    message,
    count: specs.length,
    ...naming(specs.slice(0, SETS_NAMED)),
    hosts,
  };
}
