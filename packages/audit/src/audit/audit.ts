import { isInDefaultRack, isRunning, type Member } from "../cluster/member";
import type { Listing } from "../listing/read";
import type { Chunks } from "../listing/unpack";
import type { AuditReport, Notice } from "../report";
import { domainReports, hostReport, inTreeOrder } from "./holdings";
import { gapsOf, scopeWarning, total, warningsOf } from "./notices";
import type { Shape } from "./shapes";
import { type AuditOptions, type Survey, survey } from "./survey";

/**
 * Audits the output of `hdfs fsck -files -blocks` or `kafka-topics --describe` in one pass. To try
 * another failure, call it again with `fail`; the loss of each single host and domain is in every report.
 */
export function auditListing(
  chunks: Chunks,
  { file, ...options }: AuditOptions & { readonly file?: string } = {},
): Promise<AuditReport> {
  return auditListings([{ chunks, file }], options);
}

/** Audits several listings of one cluster as a whole: its directories, or its name services. */
export async function auditListings(
  listings: readonly Listing[],
  options: AuditOptions = {},
): Promise<AuditReport> {
  return reportOn(await survey(listings, options));
}

function countBlocks({ tallies }: Survey, applies: (shape: Shape) => boolean): number {
  return tallies.shapes.tallies.reduce(
    (sum, { shape, blocks }) => sum + (applies(shape) ? blocks : 0),
    0,
  );
}

function leastToCopy({ tallies, rules }: Survey): AuditReport["toCopy"] {
  const least = { replicas: 0, bytes: 0 };
  for (const { shape, blocks, replicaBytes } of tallies.shapes.tallies) {
    least.replicas += rules.leastMoves(shape) * blocks;
    least.bytes += rules.leastMoves(shape) * replicaBytes;
  }
  return least;
}

function rerackingOf(found: Survey, members: readonly Member[]): Pick<AuditReport, "reracking"> {
  const moved = members.flatMap(({ name, ownLocation, location }) =>
    ownLocation === undefined || ownLocation === location
      ? []
      : { name, from: ownLocation, to: location },
  );
  const isNew = (shape: Shape) => found.rules.isMisReplicated(shape) && !shape.flagged;
  return moved.length > 0
    ? { reracking: { moved, newlyMisReplicated: countBlocks(found, isNew) } }
    : {};
}

function restartOf({ tallies }: Survey, members: readonly Member[], gaps: readonly Notice[]) {
  const running = members.filter(isRunning);
  // Where some listed hosts are dead and nothing says which, any other may hold a last replica.
  if (!gaps.some(({ code }) => code === "dead-hosts-listed")) return tallies.restart.plan(running);
  return { batches: [], blocked: running.map(({ name }) => name) };
}

export function reportOn(found: Survey): AuditReport {
  const { cluster, listings, tallies, rules } = found;
  const members = inTreeOrder(cluster.members);
  const domains = domainReports(cluster, members);
  const gaps = gapsOf(cluster, listings);
  const failure = tallies.failure?.report(members, gaps);
  const misReplicated = countBlocks(found, (shape) => rules.isMisReplicated(shape));
  const underReplicated = countBlocks(
    found,
    (shape) => !shape.missing && shape.copies < shape.target,
  );
  const missing = countBlocks(found, (shape) => shape.missing);
  const reracking = rerackingOf(found, members);
  const unmapped = members.filter(({ knownLocation }) => knownLocation === undefined);
  const inDefaultRack = members.filter((host) => host.knownLocation && isInDefaultRack(host));
  const unverified = countBlocks(found, (shape) => shape.unverified && !shape.missing);
  const excused = reracking.reracking
    ? 0
    : total(listings, "misReplicated") - misReplicated - missing;
  const racks = domains.filter(({ kind }) => kind === "rack");
  return {
    ok: misReplicated + underReplicated + missing === 0 && failure?.safe !== false,
    system: listings[0]!.system,
    blocks: total(listings, "blocks"),
    files: total(listings, "files"),
    bytes: tallies.bytes,
    misReplicated,
    underReplicated,
    missing,
    corrupt: tallies.corrupt,
    open: tallies.open,
    singleReplica: tallies.singleReplica,
    toCopy: leastToCopy(found),
    lostIfRackFails: Object.fromEntries(racks.map(({ path, loss }) => [path, loss.blocks])),
    ...(failure && { lost: failure.loss.blocks, failure }),
    ...reracking,
    restart: restartOf(found, members, gaps),
    unmappedHosts: unmapped.map(({ name }) => name),
    defaultRackHosts: inDefaultRack.map(({ name }) => name),
    warnings: [
      ...gaps,
      ...(failure ? scopeWarning(listings) : []),
      ...warningsOf(cluster, { unmapped, inDefaultRack, unverified, excused }),
    ],
    domains,
    hosts: members.map(hostReport),
    listings,
  };
}
