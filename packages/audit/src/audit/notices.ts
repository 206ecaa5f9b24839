import type { Cluster } from "../cluster/cluster";
import { largest } from "../cluster/complete";
import { isRunning, type Member } from "../cluster/member";
import type { ListingSummary } from "../listing/block";
import type { Notice } from "../report";

export function total(
  listings: readonly ListingSummary[],
  count: "files" | "blocks" | "misReplicated" | "unlistedFiles",
): number {
  return listings.reduce((sum, listing) => sum + (listing[count] ?? 0), 0);
}

function someOf(hosts: readonly Member[]): string {
  const names = hosts.slice(0, 3).map(({ name }) => name);
  return names.join(", ") + (hosts.length > 3 ? ` and ${hosts.length - 3} more` : "");
}

export function noticesThatApply(
  entries: readonly [code: string, applies: boolean, message: string][],
): Notice[] {
  return entries.filter(([, applies]) => applies).map(([code, , message]) => ({ code, message }));
}

/** What the listing is known not to show. With any of these, no failure is called safe. */
export function gapsOf({ members }: Cluster, listings: readonly ListingSummary[]): Notice[] {
  const unlistedFiles = total(listings, "unlistedFiles");
  const liveHosts = largest(listings, "liveHosts") || Infinity;
  const holders = members.filter((host) => host.replicas > 0 && isRunning(host)).length;
  return noticesThatApply([
    [
      "unlisted-open-files",
      unlistedFiles > 0,
      `fsck left out the files that are being written (${unlistedFiles}). List again with -openforwrite.`,
    ],
    [
      "dead-hosts-listed",
      holders > liveHosts,
      `Replicas are listed on ${holders} hosts, but fsck counts ${liveHosts} live. Add --report to tell which are dead, or list again in a minute.`,
    ],
  ]);
}

export function scopeWarning(listings: readonly ListingSummary[]): Notice[] {
  const isPartial = listings.every(({ path = "/" }) => path !== "/");
  const message =
    "The answer holds only for the paths listed. For the whole cluster, run fsck on /.";
  return noticesThatApply([["partial-listing", isPartial, message]]);
}

export interface Observations {
  readonly unmapped: readonly Member[];
  readonly inDefaultRack: readonly Member[];
  /** Blocks with a listed replica that is not live, where the listing does not say which. */
  readonly unverified: number;
  /** Blocks that fsck calls mis-replicated and the audit does not. */
  readonly excused: number;
}

export function warningsOf(cluster: Cluster, seen: Observations): Notice[] {
  const { unmapped, inDefaultRack, unverified, excused } = seen;
  const unreported = cluster.members.filter(({ status, state }) => !status && state !== "unlisted");
  const source = cluster.brokers.size > 0 ? "broker list or the table" : "table";
  return noticesThatApply([
    [
      "unmapped-host",
      unmapped.length > 0,
      `Absent from the ${source}, and so judged as if in ${unmapped[0]?.location}: ${someOf(unmapped)}.`,
    ],
    ["default-rack", inDefaultRack.length > 0, `In the default rack: ${someOf(inDefaultRack)}.`],
    [
      "unreported-host",
      cluster.statuses.size > 0 && unreported.length > 0,
      `Absent from the report, and so not relied on: ${someOf(unreported)}.`,
    ],
    [
      "unverified-replicas",
      unverified > 0,
      `Some blocks (${unverified}) list replicas that are not live, so losses may be larger than shown. List again with -replicaDetails -maintenance.`,
    ],
    [
      "fsck-disagrees",
      excused > 0,
      `fsck calls more blocks mis-replicated (${excused} more): the NameNode has other racks or another policy than this audit was given.`,
    ],
  ]);
}
