import { counted, groupBy, grouped, someOf, sum } from "topo-internal";
import { type Host, isRunning, someHosts } from "../../model/host";
import { largest, total } from "../../model/listing";
import { problemsThatApply } from "../../model/problem";
import type { Scope } from "../../model/report";
import type { Findings, SystemWording } from "../../model/system";
import { isSnapshotPath } from "./fsck/repeats";
import type { FsckSummary } from "./fsck/summary";
import type { HdfsInputs } from "./hosts";

const distinct = (values: readonly (string | undefined)[]) =>
  [...new Set(values)].filter((value) => value !== undefined).sort();

const SNAPSHOT_CAVEAT = "not counting snapshots, which fsck lists only with -includeSnapshots";

/** A live read lists the snapshots of its paths apart. */
function askedFor(listings: readonly FsckSummary[]): readonly FsckSummary[] {
  const asked = listings.filter(({ path, snapshots }) => !(snapshots && isSnapshotPath(path)));
  return asked[0] ? asked : listings;
}

export function hdfsScope(listings: readonly FsckSummary[]): Scope {
  const paths = distinct(askedFor(listings).map(({ path }) => path));
  const clusterIds = distinct(listings.map(({ blockPool }) => blockPool));
  // A Router passes over a name service with no active NameNode, and does not say so.
  const services = distinct(listings.map(({ nameService }) => nameService));
  const within =
    services.length > 0
      ? ` in ${counted(services.length, "name service")} (${someOf(services)})`
      : "";
  return {
    clusterIds,
    paths,
    description: `under ${someOf(paths)}${within}`,
    ...(listings.some(({ snapshots }) => !snapshots) && { caveat: SNAPSHOT_CAVEAT }),
  };
}

const doubts: SystemWording["doubts"] = {
  "unverified-replicas": () =>
    "may depend on a corrupt or decommissioned replica. fsck lists more replicas than it counts as live, and does not say which are bad. Run fsck again with -replicaDetails -maintenance. If your release lacks those, wait until the NameNode has replaced the bad ones.",
  "unknown-replication": () =>
    "may lack a replica or a rack. Hadoop 2 does not list a file's replication, and replicas that are not live hide it. Run fsck again when no host is decommissioning, in maintenance or newly dead, and the NameNode has replaced any corrupt replica.",
  "volatile-replicas": (hosts) =>
    `would be left only in memory (RAM_DISK), on ${hosts}. Wait until the replicas are on disk.`,
};

const stopObstacles: SystemWording["stopObstacles"] = {
  "unverified-replicas": [
    "holds a block whose other replicas may be corrupt or out of service",
    "Run fsck again with -replicaDetails -maintenance.",
  ],
};

export const HDFS_WORDING: SystemWording = { doubts, stopObstacles };

export function hdfsGaps(
  hosts: readonly Host[],
  listings: readonly FsckSummary[],
  { status }: HdfsInputs,
) {
  // Name services may have DataNodes of their own, but only a report can show that they do.
  const withBlocks = listings.filter(({ blocks }) => blocks > 0);
  const services = groupBy(withBlocks, ({ blockPool }) => status && blockPool).values();
  const liveHosts = sum([...services].map((runs) => largest(runs, "liveHosts"))) || Infinity;
  const holders = hosts.filter((host) => host.replicas > 0 && isRunning(host)).length;
  const message = `Replicas are listed on ${grouped(holders)} hosts, but fsck counts ${liveHosts} live. ${status ? "Some have just died: read the cluster again in a minute." : "To tell which are dead, give a dfsadmin report as `status`, or run fsck again in a minute."}`;
  const changed = hosts.filter(({ wasCountedOn, state }) => wasCountedOn && state !== "live");
  return problemsThatApply([
    ["dead-hosts-listed", holders > liveHosts, message],
    [
      "hosts-changed",
      changed.length > 0,
      `fsck lists ${someHosts(changed)} as live, and further on as stale or out of service. Run fsck again. If name services disagree, give the dfsadmin report of the one that has the worse state as \`status\`.`,
    ],
  ]);
}

export function hdfsScopeWarnings(listings: readonly FsckSummary[]) {
  // A run with no blocks does not show its name service.
  const known = askedFor(listings).filter(({ blockPool }) => blockPool);
  const services = [...groupBy(known, ({ blockPool }) => blockPool).values()];
  const isPartial = (runs: readonly FsckSummary[]) => runs.every(({ path = "/" }) => path !== "/");
  const message = `The answer holds only for the paths listed. For the whole cluster, run fsck on /${services[1] ? " of each name service" : ""}.`;
  return problemsThatApply([["partial-listing", [listings, ...services].some(isPartial), message]]);
}

export function hdfsWarnings({
  hosts,
  listings,
  withBadReplicas,
  objections,
  spreadEnough,
  waiting,
  faulty,
}: Findings<FsckSummary>) {
  const unreported = hosts.some(({ status }) => status)
    ? hosts.filter(({ status, state }) => !status && state !== "unlisted")
    : [];
  const resting = hosts.filter(({ state }) => state === "maintenance");
  const holding = resting.filter(({ replicas }) => replicas > 0);
  const excused = total(listings, "misReplicated") - objections;
  const wrongStorage = total(listings, "wrongStorage");
  return problemsThatApply([
    [
      "unreported-host",
      unreported.length > 0,
      `The report lacks ${counted(unreported.length, "host")}, which may therefore be dead: ${someHosts(unreported)}.`,
    ],
    [
      "unverified-replicas",
      withBadReplicas > 0,
      `fsck lists replicas that are not live for ${counted(withBadReplicas, "block")}, so losses may be larger than shown. Run fsck again with -replicaDetails -maintenance.`,
    ],
    [
      "fsck-disagrees",
      excused > 0,
      `fsck calls more blocks mis-replicated (${grouped(excused)} more): the NameNode has other racks or another policy than this audit was given.`,
    ],
    [
      "only-fsck-objects",
      spreadEnough !== undefined,
      `fsck wants more racks for ${spreadEnough}, but no one rack's failure would lose data. Such a group is shorter than one stripe, and nothing needs doing.`,
    ],
    [
      "in-maintenance",
      waiting !== undefined,
      `${waiting} must wait for the end of maintenance on ${someHosts(holding)}. The NameNode copies nothing for that, so there is nothing to repair.`,
    ],
    [
      "unlisted-maintenance",
      faulty !== undefined && resting.length > 0 && holding.length === 0,
      `${faulty} may only be waiting for the end of maintenance on ${someHosts(resting)}. fsck lists the replicas there only with -maintenance.`,
    ],
    [
      "wrong-storage",
      wrongStorage > 0,
      `fsck finds ${counted(wrongStorage, "block")} on other storage types than the storage policy asks for. To move them, run: hdfs mover`,
    ],
  ]);
}
