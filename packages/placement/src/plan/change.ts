import { sortFew } from "topo-internal";
import { type Fleet, NONE } from "./model/fleet";
import { mayLead, type SetSpec, typeAt } from "./model/set-spec";
import type { Move, SetChange } from "./model/types";

/** A set's change as positions: what each old replica becomes, and then the further ones. */
export function lineUp(fleet: Fleet, spec: SetSpec, now: readonly number[]): readonly number[] {
  const { was } = spec;
  if (now === was) return was;
  const line = was.map((host) => (now.includes(host) ? host : NONE));
  const arrivals = now.filter((host) => !was.includes(host));
  // Nearest first, so that as little as possible is said to cross racks.
  for (let level = fleet.rackLevels - 1; level >= -1 && arrivals.length > 0; level--) {
    const domainOf = fleet.levels[level]?.domainOf;
    for (let position = 0; position < was.length; position++) {
      if (line[position] !== NONE) continue;
      const found = arrivals.findIndex(
        (host) =>
          domainOf?.[host] === domainOf?.[was[position]!] &&
          fleet.types[host]! & typeAt(spec, position),
      );
      if (found >= 0) line[position] = arrivals.splice(found, 1)[0]!;
    }
  }
  return line.concat(arrivals);
}

/** The hosts of a line, with this leader first and demoted hosts last. */
export function orderOf(
  fleet: Fleet,
  spec: SetSpec,
  line: readonly number[],
  leader = leaderOf(fleet, spec, line),
): readonly number[] {
  if (line === spec.was && leader === (line[0] ?? NONE)) return line;
  const followers = line.filter((host) => host !== NONE && host !== leader);
  return [leader, ...sortFew(followers, (host) => fleet.demoted[host]!)];
}

/** The old leader if it keeps its replica and is not demoted; otherwise the first that may lead. */
export function leaderOf(fleet: Fleet, spec: SetSpec, line: readonly number[]): number {
  const kept = line[0] === spec.was[0] ? (line[0] ?? NONE) : undefined;
  if (kept !== undefined && !fleet.demoted[kept]) return kept;
  const hosts = line.filter((host) => host !== NONE);
  const inSync = hosts.find((host) => !spec.lagging.includes(host));
  return hosts.find((host) => mayLead(fleet, spec, host)) ?? kept ?? inSync ?? hosts[0]!;
}

export function describeChange(
  fleet: Fleet,
  spec: SetSpec,
  line: readonly number[],
  order = orderOf(fleet, spec, line),
): SetChange {
  const { id, group, was, size: bytes } = spec;
  const hosts = order.map((host) => fleet.nameOf(host));
  const moves: Move[] = [];
  const dropped: string[] = [];
  for (let position = 0; position < line.length; position++) {
    const host = line[position]!;
    if (host === was[position]) continue;
    const from = position < was.length ? fleet.nameOf(was[position]!) : undefined;
    if (host === NONE) dropped.push(from!);
    else {
      const to = fleet.nameOf(host);
      const move = from === undefined ? { set: id, to, bytes } : { set: id, from, to, bytes };
      moves.push(group === undefined ? move : Object.assign(move, { group }));
    }
  }
  // An array grown by `push` keeps spare capacity, which wastes memory over a million sets.
  return { id, hosts, moves: moves.slice(), dropped };
}
