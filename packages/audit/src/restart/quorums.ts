import { counted, groupBy, someOf } from "topo-internal";
import { type Host, isRunning, isSilent } from "../model/host";
import { problemsThatApply } from "../model/problem";
import type { RestartObstacle } from "../model/report";
import { Selection } from "../model/selection";
import type { StopScan } from "./obstacles";
import type { Quorum } from "./plan";
import type { Scheduler } from "./schedule";

/** Makes the scheduler keep a majority of each quorum up, as it keeps enough replicas of a block. */
export function keepQuorums(
  { cluster, system, watcher }: Pick<StopScan, "cluster" | "system" | "watcher">,
  scheduler: Scheduler,
  waiting: readonly Host[],
  { quorums = [], last = [] }: { quorums?: readonly Quorum[]; last?: readonly string[] },
) {
  watcher.learnHosts();
  const { units } = watcher;
  const hostsNamed = (wanted: readonly string[]) => {
    const selection = new Selection(cluster, wanted, { generous: true });
    return cluster.hosts.filter((host) => host.state !== "unlisted" && selection.has(host));
  };
  const isGone = (host: Host) => !isRunning(host) || isSilent(host);
  const voters = new Set<number>();
  const strangers: string[] = [];
  const obstacles: RestartObstacle[] = [];

  for (const { name, hosts, down, needs } of quorums) {
    const members = hosts.map((text) => ({ text, found: hostsNamed([text]) }));
    const up = members.filter(({ text, found }) => !down?.includes(text) && !found.some(isGone));
    const spare = up.length - (needs ?? Math.floor(hosts.length / 2) + 1);
    // A machine with two members is named twice, as one with two replicas of a block is.
    // With no majority now, those that are catching up are needed too.
    const votes = (spare < 0 ? members : up).flatMap(({ found }) => units.of(found));
    for (const unit of votes) voters.add(unit);
    // Only a cluster's own account of a quorum says who is down, and it has no typing mistakes.
    if (!down) strangers.push(...members.filter(({ found }) => !found[0]).map(({ text }) => text));
    const isNeeded = (unit: number) =>
      votes.filter((vote) => vote === unit).length > Math.max(0, spare);
    const free = votes.filter((unit) => !isNeeded(unit));
    if (free.length > Math.max(0, spare))
      scheduler.addBlock(Uint16Array.of(free.length, spare, ...free));
    const held = units.of(waiting).filter(isNeeded);
    if (held.length === 0) continue;
    const remedy =
      up.length < hosts.length
        ? "Bring the other members back first."
        : "Add members on other hosts, or restart by hand and accept the outage.";
    const harm = needs ? `too few of ${name} would be left` : `${name} would lose the majority`;
    const message = `${counted(held.length, system.words.host)} cannot stop: ${someOf(held.map(units.labelOf))}. With ${up.length} of ${hosts.length} up, ${harm}. ${remedy}`;
    const code = up.length < hosts.length ? "quorum-degraded" : "quorum-too-small";
    obstacles.push({ code, message, hosts: held.map(units.nameOf), byHost: [] });
  }

  const leaders = new Set(units.of(hostsNamed(last)));
  const servers = groupBy(cluster.hosts.filter(isRunning), ({ id }) => units.unitOf[id]);
  const stranger = `Named in \`quorum\`, but no ${system.words.host} of the cluster, so taken to stay up: ${someOf(strangers)}.`;
  return {
    obstacles,
    blocked: obstacles.flatMap(({ hosts }) => hosts),
    warnings: problemsThatApply([["unknown-voter", strangers.length > 0, stranger]]),
    isLast: (unit: number) => leaders.has(unit),
    rolesOf: (unit: number) => ({
      servers: servers.get(unit)!.map(({ name }) => name),
      ...(voters.has(unit) && { votes: true as const }),
      ...(leaders.has(unit) && { last: true as const }),
    }),
  };
}
