import { holds, mapFew, sortFew } from "topo-internal";
import { type Fleet, NONE } from "./model/fleet";
import { mayLead, type SetSpec, typeAt } from "./model/set-spec";
import type { Move, SetChange } from "./model/types";

/** A set's change as positions: what each old replica becomes, and then the further ones. */
export function lineUp(fleet: Fleet, spec: SetSpec, now: readonly number[]): readonly number[] {
  const { was } = spec;
  if (now === was) return was;
  const line = was.slice();
  for (let at = 0; at < was.length; at++) if (!holds(now, was[at]!)) line[at] = NONE;
  // Nearest first, so that as little as possible is said to cross racks.
  for (let level = fleet.rackLevels - 1; level >= -1 && holds(line, NONE); level--) {
    const domainOf = fleet.levels[level]?.domainOf;
    for (let position = 0; position < was.length; position++) {
      for (let at = 0; at < now.length && line[position] === NONE; at++) {
        const host = now[at]!;
        const isNear = domainOf?.[host] === domainOf?.[was[position]!];
        if (isNear && !holds(line, host) && fleet.types[host]! & typeAt(spec, position))
          line[position] = host;
      }
    }
  }
  for (let at = 0; at < now.length; at++) if (!holds(line, now[at]!)) line.push(now[at]!);
  return line;
}

/** The hosts of a line, with this leader first and demoted hosts last. */
export function orderOf(
  fleet: Fleet,
  spec: SetSpec,
  line: readonly number[],
  leader = leaderOf(fleet, spec, line),
): readonly number[] {
  if (line === spec.was && leader === (line[0] ?? NONE)) return line;
  const order = holds(line, NONE) ? line.filter((host) => host !== NONE) : line.slice();
  return sortFew(order, (host) => (host === leader ? -1 : fleet.demoted[host]!));
}

/** The old leader if it keeps its replica and is not demoted; otherwise the first that may lead. */
export function leaderOf(fleet: Fleet, spec: SetSpec, line: readonly number[]): number {
  const kept = line[0] === spec.was[0] ? (line[0] ?? NONE) : undefined;
  if (kept !== undefined && !fleet.demoted[kept]) return kept;
  const isInSync = (host: number) => host !== NONE && !spec.lagging.includes(host);
  const able = line.find((host) => host !== NONE && mayLead(fleet, spec, host));
  return able ?? kept ?? line.find(isInSync) ?? line.find((host) => host !== NONE)!;
}

export function describeChange(
  fleet: Fleet,
  spec: SetSpec,
  line: readonly number[],
  order = orderOf(fleet, spec, line),
): SetChange {
  const { id, group, was, size: bytes } = spec;
  const moves: Move[] = [];
  const dropped: string[] = [];
  for (let position = 0; position < line.length && line !== was; position++) {
    const host = line[position]!;
    if (host === was[position]) continue;
    const from = position < was.length ? fleet.nameOf(was[position]!) : undefined;
    if (host === NONE) dropped.push(from!);
    else {
      const to = fleet.nameOf(host);
      const move = from === undefined ? { set: id, to, bytes } : { set: id, from, to, bytes };
      if (group !== undefined) (move as { group?: string }).group = group;
      moves.push(move);
    }
  }
  // An array grown by `push` keeps spare capacity, which wastes memory over a million sets.
  return { id, hosts: mapFew(order, fleet.nameOf), moves: moves.slice(), dropped };
}
