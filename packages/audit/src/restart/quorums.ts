import { counted, groupBy, someOf } from "topo-internal";
import { type Host, hasId, isRunning } from "../model/host";
import { problemsThatApply } from "../model/problem";
import type { RestartObstacle } from "../model/report";
import { Selection } from "../model/selection";
import { type Machine, PlacedQuorum, serversOf } from "../scan/quorums";
import type { Scheduler } from "./schedule";
import type { StopScan } from "./stops";
import type { Units } from "./units";

/** The cluster's own quorums, and those in the options. */
export function quorumsOf({ cluster, quorums, watcher }: StopScan): PlacedQuorum[] {
  const { quorums: given = [], eachServer = false } = watcher.options;
  // Only a server with an id of its own can be a member too.
  const own = eachServer && !cluster.hosts.some(hasId) ? [] : quorums;
  return [
    // The operator may name the members that a cluster can never tell.
    ...own
      .filter(({ unread, lasting }) => !(unread && lasting && given.length > 0))
      .map((quorum) => new PlacedQuorum(cluster, quorum, eachServer)),
    ...given.map((quorum) => new PlacedQuorum(cluster, quorum)),
  ];
}

/** The units that some quorum cannot spare, even one at a time. */
export function heldByQuorums(scan: StopScan, waiting: readonly Host[]): RestartObstacle[] {
  const { units } = scan.watcher;
  const servers = groupBy(scan.cluster.hosts, ({ id }) => units.unitOf[id]);
  return quorumsOf(scan).flatMap((quorum) => {
    const held = groupBy(units.of(waiting), (unit) => quorum.objection(new Set(servers.get(unit))));
    return [...held].flatMap(([code, some]) => {
      if (!code) return [];
      const subject = `${counted(some.length, scan.system.words.host)} cannot stop: ${someOf(some.map(units.labelOf))}.`;
      return { ...quorum.describe(code, subject, some.map(units.nameOf)), byHost: [] };
    });
  });
}

/** Has the scheduler keep enough members up, as it keeps enough replicas of a block. Gives the voters. */
function schedule(
  { members, needs, suspects, stated }: PlacedQuorum,
  units: Units,
  scheduler: Scheduler,
) {
  const limit = (some: readonly number[], spare: number) => {
    if (some.length > spare) scheduler.addBlock(Uint16Array.from([some.length, spare, ...some]));
  };
  const votesOf = ({ keepers, servers }: Machine) => {
    const kept = units.of(keepers);
    if (kept.length < 2) return kept.length > 0 ? kept : units.of(servers);
    // Its servers stop apart, so the machine stays on.
    limit(kept, kept.length - 1);
    return [];
  };
  const up = members.filter(({ isUp }) => isUp && stated.unsure === undefined);
  const spare = up.length - needs;
  // A machine with two members votes twice, as one with two replicas of a block does.
  const votes = (spare < 0 ? members : up)
    .flatMap(({ machines }) => machines)
    .concat(suspects)
    .flatMap(votesOf);
  const counts = groupBy(votes, (unit) => unit);
  const free = votes.filter((unit) => counts.get(unit)!.length <= spare);
  if (spare > 0) limit(free, spare);
  return votes;
}

/** Keeps every quorum up through the batches, and says which hosts vote and which go last. */
export function keepQuorums(scan: StopScan, scheduler: Scheduler) {
  const { cluster, system, watcher } = scan;
  const { units, options } = watcher;
  const quorums = quorumsOf(scan);
  const voters = new Set(quorums.flatMap((quorum) => schedule(quorum, units, scheduler)));
  const membersThat = (test: (stated: PlacedQuorum["stated"], name: string) => unknown) =>
    quorums.flatMap(({ members, stated }) => members.filter(({ name }) => test(stated, name)));
  const last = new Selection(cluster, options.last ?? [], { generous: true });
  const leaders = new Set(
    units.of([
      ...cluster.hosts.filter((host) => last.has(host)),
      ...membersThat(({ active }, name) => active?.includes(name)).flatMap(serversOf),
    ]),
  );
  // Only a cluster's own account of a quorum says who is down, and it has no typing mistakes.
  const strangers = membersThat(({ down }) => !down)
    .filter((member) => serversOf(member).every(({ state }) => state === "unlisted"))
    .map(({ name }) => name);
  const unplaced = quorums.flatMap(({ members }) => members.filter((one) => one.isUnplaced));
  const servers = groupBy(cluster.hosts.filter(isRunning), ({ id }) => units.unitOf[id]);
  return {
    hasVoters: voters.size > 0,
    warnings: problemsThatApply([
      [
        "unknown-voter",
        strangers.length > 0,
        `Named in \`quorum\`, but no ${system.words.host} of the cluster, so taken to stay up: ${someOf(strangers)}.`,
      ],
      [
        "unplaced-quorum",
        unplaced.length > 0,
        `The batches are small, because any machine may run ${someOf(unplaced.map(({ name }) => name))}. Give a table in \`inventory\` that has each by that name, in its machine's row.`,
      ],
    ]),
    isLast: (unit: number) => leaders.has(unit),
    rolesOf: (unit: number) => ({
      servers: servers.get(unit)!.map(({ name }) => name),
      ...(voters.has(unit) && { votes: true as const }),
      ...(leaders.has(unit) && { last: true as const }),
    }),
  };
}
