import { isRetiring, isSilent, type Member, namesOf } from "../cluster/member";
import type { AuditReport, Notice, Verdict } from "../report";
import { domainReports, hostReports } from "./holdings";
import { doubtNotice, total } from "./notices";
import type { ShapeDoubt } from "./rules";
import type { Shape } from "./shapes";
import type { Survey } from "./survey";
import { hardwareWarnings, scopeWarning, warningsOf, withoutRack } from "./warnings";

/** The hosts that each doubt about a block comes from. */
const HOSTS_BEHIND: Readonly<Record<ShapeDoubt, (host: Member) => boolean>> = {
  "unplaced-hosts": ({ rack, state }) => !rack && state !== "dead",
  "undependable-hosts": (host) => (isSilent(host) || isRetiring(host)) && host.replicas > 0,
  "unseen-racks": () => false,
  "unverified-replicas": () => false,
  "unknown-replication": () => false,
};

function doubtsAboutBlocks(
  { tallies, rules, system }: Survey,
  members: readonly Member[],
): Notice[] {
  return (Object.keys(HOSTS_BEHIND) as ShapeDoubt[]).flatMap((code) => {
    const doubted = tallies.count((shape) => rules.doubtAbout(shape) === code);
    if (doubted.blocks === 0) return [];
    return doubtNotice(system, code, { ...doubted, hosts: members.filter(HOSTS_BEHIND[code]) });
  });
}

function leastToCopy({ tallies, rules }: Survey): AuditReport["toCopy"] {
  const least = { replicas: 0, bytes: 0 };
  for (const { shape, blocks, replicaBytes } of tallies.shapes.tallies) {
    const moves = rules.leastMoves(shape);
    least.replicas += moves * blocks;
    least.bytes += moves * replicaBytes;
  }
  return least;
}

function rerackingOf(
  { rules, tallies }: Survey,
  members: readonly Member[],
): AuditReport["reracking"] {
  const moved = members.flatMap(({ name, ownLocation, knownLocation, location, rack }) =>
    rack && knownLocation === location && ownLocation !== undefined && ownLocation !== location
      ? { name, from: ownLocation, to: location }
      : [],
  );
  if (moved.length === 0) return undefined;
  const isNew = (shape: Shape) => rules.isMisReplicated(shape) && !shape.flagged;
  return { moved, newlyMisReplicated: tallies.count(isNew).blocks };
}

function verdictOn(missing: number, faulty: number, doubts: number): Verdict {
  if (missing > 0) return "data-missing";
  if (faulty > 0) return "at-risk";
  return doubts > 0 ? "unverified" : "healthy";
}

/** All of the report but the restart batches. */
export function reportOn(found: Survey): Omit<AuditReport, "restart"> {
  const { fleet, system, listings, tallies, rules, gaps, listedAt } = found;
  const members = fleet.inOrder;
  const domains = domainReports(found, members);
  const racks = domains.filter(({ kind }) => kind === "rack");
  const failure = tallies.failure?.report(gaps);
  const misReplicated = tallies.count((shape) => rules.isMisReplicated(shape));
  const underReplicated = tallies.count(
    ({ missing, copies, target }) => !missing && copies < target,
  );
  const missing = tallies.count((shape) => shape.missing);
  const unverified = tallies.count((shape) => rules.doubtAbout(shape) !== undefined);
  // Blocks that are being written are never judged, so only a failure depends on where they are.
  const hidden = gaps.filter(({ code }) => code !== "unlisted-open-blocks");
  const doubts = [...doubtsAboutBlocks(found, members), ...hidden];
  const verdict = verdictOn(
    missing.blocks,
    misReplicated.blocks + underReplicated.blocks,
    doubts.length,
  );
  const reracking = rerackingOf(found, members);
  const { unmapped, inDefaultRack } = withoutRack(fleet);
  const objections = reracking
    ? Infinity
    : misReplicated.blocks + missing.blocks + unverified.blocks;
  return {
    version: 1,
    ok: verdict === "healthy" && failure?.safe !== false,
    verdict,
    system: system.name,
    words: system.words,
    hasSizes: system.hasSizes,
    listedAt,
    scope: system.scope(listings),
    blocks: total(listings, "blocks"),
    files: total(listings, "files"),
    bytes: tallies.bytes,
    misReplicated: misReplicated.blocks,
    underReplicated: underReplicated.blocks,
    missing: missing.blocks,
    unverified: unverified.blocks,
    corrupt: tallies.corrupt,
    open: tallies.open,
    singleReplica: tallies.singleReplica,
    examples: {
      misReplicated: misReplicated.examples,
      underReplicated: underReplicated.examples,
      missing: missing.examples,
      unverified: unverified.examples,
    },
    doubts,
    toCopy: leastToCopy(found),
    lostIfRackFails: Object.fromEntries(racks.map(({ path, loss }) => [path, loss.blocks])),
    ...(failure && { lost: failure.loss.blocks, failure }),
    ...(reracking && { reracking }),
    unknownRackHosts: namesOf(members.filter(({ rack }) => !rack)),
    unmappedHosts: namesOf(unmapped),
    defaultRackHosts: namesOf(inDefaultRack),
    warnings: [
      ...gaps,
      ...(failure ? scopeWarning(found) : []),
      ...warningsOf(found, objections),
      ...hardwareWarnings(found),
    ],
    domains,
    hosts: hostReports(found, members),
    listings,
  };
}
