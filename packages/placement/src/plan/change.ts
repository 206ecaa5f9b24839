import { sortFew } from "topo-internal";
import { type Block, mayLead, typeAt } from "./model/block";
import { type Cluster, NONE } from "./model/cluster";
import type { Move, SetChange } from "./model/types";

/** A set's change as positions: what each old replica becomes, and then the further ones. */
export function lineUp(cluster: Cluster, block: Block, now: readonly number[]): readonly number[] {
  const { was } = block;
  if (now.length === was.length && now.every((host) => was.includes(host))) return was;
  const line = was.map((host) => (now.includes(host) ? host : NONE));
  const arrivals = now.filter((host) => !was.includes(host));
  // Nearest first, so that as little as possible is said to cross racks.
  for (let level = cluster.rackLevels - 1; level >= -1 && arrivals.length > 0; level--) {
    const domainOf = cluster.levels[level]?.domainOf;
    for (let position = 0; position < was.length; position++) {
      if (line[position] !== NONE) continue;
      const found = arrivals.findIndex(
        (host) =>
          domainOf?.[host] === domainOf?.[was[position]!] &&
          cluster.types[host]! & typeAt(block, position),
      );
      if (found >= 0) line[position] = arrivals.splice(found, 1)[0]!;
    }
  }
  return line.concat(arrivals);
}

/** The hosts of a line, with this leader first and demoted hosts last. */
export function orderOf(
  cluster: Cluster,
  block: Block,
  line: readonly number[],
  leader = leaderOf(cluster, block, line),
): readonly number[] {
  if (line === block.was && leader === (line[0] ?? NONE)) return line;
  const followers = line.filter((host) => host !== NONE && host !== leader);
  return [leader, ...sortFew(followers, (host) => cluster.demoted[host]!)];
}

/** The old leader if it keeps its replica and is not demoted; otherwise the first that may lead. */
export function leaderOf(cluster: Cluster, block: Block, line: readonly number[]): number {
  const kept = line[0] === block.was[0] ? (line[0] ?? NONE) : undefined;
  if (kept !== undefined && !cluster.demoted[kept]) return kept;
  const hosts = line.filter((host) => host !== NONE);
  const inSync = hosts.find((host) => !block.lagging.includes(host));
  return hosts.find((host) => mayLead(cluster, block, host)) ?? kept ?? inSync ?? hosts[0]!;
}

export function describeChange(
  cluster: Cluster,
  block: Block,
  line: readonly number[],
  order = orderOf(cluster, block, line),
): SetChange {
  const { id, group, was, size: bytes } = block;
  const hosts = order.map((host) => cluster.nameOf(host));
  const moves: Move[] = [];
  const dropped: string[] = [];
  for (let position = 0; position < line.length; position++) {
    const host = line[position]!;
    if (host === was[position]) continue;
    const from = position < was.length ? cluster.nameOf(was[position]!) : undefined;
    if (host === NONE) dropped.push(from!);
    else {
      const to = cluster.nameOf(host);
      const move = from === undefined ? { set: id, to, bytes } : { set: id, from, to, bytes };
      moves.push(group === undefined ? move : Object.assign(move, { group }));
    }
  }
  // An array grown by `push` keeps spare capacity, which wastes memory over a million sets.
  return { id, hosts, moves: moves.slice(), dropped };
}
