import { type Job, typeAt } from "./job";
import { mapped } from "./mapped";
import { NONE, type Site } from "./site";
import type { Move, SetChange } from "./types";

/** A set's change as positions: what each old replica becomes, and then the further ones. */
export function lineUp(site: Site, job: Job, now: readonly number[]): number[] {
  const { was } = job;
  const line = mapped(was, (host) => (now.includes(host) ? host : NONE));
  const arrivals = now.filter((host) => !was.includes(host));
  // Nearest first, so that as little as possible is said to cross racks.
  for (let level = site.rackLevels - 1; level >= -1 && arrivals.length > 0; level--) {
    const domainOf = site.levels[level]?.domainOf;
    for (let position = 0; position < was.length; position++) {
      if (line[position] !== NONE) continue;
      const found = arrivals.findIndex(
        (host) =>
          domainOf?.[host] === domainOf?.[was[position]!] &&
          site.types[host]! & typeAt(job, position),
      );
      if (found >= 0) line[position] = arrivals.splice(found, 1)[0]!;
    }
  }
  return arrivals.length === 0 ? line : line.concat(arrivals);
}

/** The old leader if it keeps its replica; otherwise the first that is in sync. */
export function leaderOf(site: Site, job: Job, line: readonly number[]): number {
  if (line[0] === job.was[0]) return line[0] ?? NONE;
  const hosts = line.filter((host) => host !== NONE);
  const inSync = hosts.filter((host) => !job.lagging.includes(host));
  return inSync.find((host) => site.stays(host)) ?? inSync[0] ?? hosts[0]!;
}

export function describeChange(
  site: Site,
  { id, was, size: bytes }: Job,
  line: readonly number[],
  leader: number,
): SetChange {
  const hosts = leader === NONE ? [] : [site.nameOf(leader)];
  const moves: Move[] = [];
  const dropped: string[] = [];
  for (let position = 0; position < line.length; position++) {
    const host = line[position]!;
    if (host !== NONE && host !== leader) hosts.push(site.nameOf(host));
    if (host === was[position]) continue;
    const from = position < was.length ? site.nameOf(was[position]!) : undefined;
    if (host === NONE) dropped.push(from!);
    else if (from === undefined) moves.push({ set: id, to: site.nameOf(host), bytes });
    else moves.push({ set: id, from, to: site.nameOf(host), bytes });
  }
  // An array grown by `push` keeps spare capacity, which wastes memory over a million sets.
  return { id, hosts: hosts.slice(), moves: moves.slice(), dropped };
}
