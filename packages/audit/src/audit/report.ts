import { FLAG, NAMES, type OptionKinds } from "topo-internal";
import { hasId, isRunning, namesOf } from "../model/host";
import { total } from "../model/listing";
import type { LayoutDoubt, Problem } from "../model/problem";
import type { AuditReport, Verdict } from "../model/report";
import type { Source } from "../model/system";
import { blockedAmong } from "../restart/obstacles";
import { Stops } from "../restart/stops";
import { doubtProblem, HOSTS_BEHIND } from "../scan/doubts";
import type { Layout } from "../scan/layouts";
import type { ScanOptions } from "../scan/options";
import { requireRacks, type Scan, scanCluster } from "../scan/scan";
import type { Question } from "../scan/tallies";
import {
  movedHosts,
  unusedExceptions,
  warningsOf,
  withoutRack,
  writeWarnings,
} from "../scan/warnings";
import { disksOf, domainReports, hostReports } from "./holdings";

function doubtsAboutBlocks({ tallies, rules, cluster }: Scan): Problem[] {
  return (Object.keys(HOSTS_BEHIND) as LayoutDoubt[]).flatMap((code) => {
    const doubted = tallies.count((layout) => rules.doubtAbout(layout) === code);
    if (doubted.blocks === 0) return [];
    return doubtProblem(cluster, code, {
      ...doubted,
      hosts: cluster.inOrder.filter(HOSTS_BEHIND[code]),
    });
  });
}

function leastToCopy({ tallies, rules }: Scan): AuditReport["toCopy"] {
  const least = { replicas: 0, bytes: 0 };
  for (const { layout, blocks, replicaBytes } of tallies.layouts.tallies) {
    const moves = rules.leastMoves(layout);
    least.replicas += moves * blocks;
    least.bytes += moves * replicaBytes;
  }
  return least;
}

function rerackingOf({ cluster, rules, tallies }: Scan): AuditReport["reracking"] {
  const moved = movedHosts(cluster);
  if (moved.length === 0) return undefined;
  const isNew = (layout: Layout) => rules.isMisReplicated(layout) && !layout.flagged;
  return { moved, newlyMisReplicated: tallies.count(isNew).blocks };
}

function verdictOn(missing: number, faulty: number, doubts: number): Verdict {
  if (missing > 0) return "data-missing";
  if (faulty > 0) return "at-risk";
  return doubts > 0 ? "unverified" : "healthy";
}

export const AUDIT_OPTIONS: OptionKinds<Question> = {
  fail: NAMES,
  except: NAMES,
  listLost: FLAG,
  ignoreSingleReplica: FLAG,
};

export async function audit(source: Source, options: ScanOptions & Question): Promise<AuditReport> {
  const scan = await scanCluster(
    source,
    options,
    (cluster, at) => new Stops(cluster, at, options),
    options,
  );
  if (!options.fail?.length) requireRacks(scan);
  const { cluster, system, listings, tallies, rules, gaps, listedAt } = scan;
  const { belowQuorum, except } = tallies;
  const hosts = cluster.inOrder;
  const domains = domainReports(scan, hosts);
  const racks = domains.filter(({ kind }) => kind === "rack");
  const count = (applies: (layout: Layout) => boolean) => ({
    ...tallies.count(applies),
    byDirectory: tallies.countByDirectory(applies),
  });
  const misReplicated = count((layout) => rules.isMisReplicated(layout));
  const underReplicated = count(({ missing, copies, target }) => !missing && copies < target);
  const missing = count((layout) => layout.missing);
  const unverified = count((layout) => rules.doubtAbout(layout) !== undefined);
  const failure = tallies.failure?.report(scan, missing);
  const doubts = [...doubtsAboutBlocks(scan), ...scan.hidingGaps];
  const disks = hosts.flatMap(disksOf);
  const fullDisks = disks.filter(({ tooFull }) => tooFull).length;
  const verdict = verdictOn(
    missing.blocks,
    misReplicated.blocks + underReplicated.blocks + belowQuorum.blocks + fullDisks,
    doubts.length,
  );
  const reracking = rerackingOf(scan);
  const { unmapped, inDefaultRack } = withoutRack(cluster);
  return {
    version: 1,
    ok: verdict === "healthy" && failure?.safe !== false,
    verdict,
    system: system.name,
    words: system.words,
    hasSizes: system.hasSizes,
    hasHostIds: hosts.some(hasId),
    listedAt,
    scope: system.scope(listings),
    rules: {
      policy: rules.policyFor(false).name,
      spreadDepth: options.spreadDepth,
      except: except.patterns,
      ignoreSingleReplica: options.ignoreSingleReplica === true,
    },
    leftOut: { blocks: except.blocks, files: except.files },
    blocks: total(listings, "blocks") - except.blocks,
    files: total(listings, "files") - except.files,
    bytes: tallies.bytes,
    misReplicated: misReplicated.blocks,
    underReplicated: underReplicated.blocks,
    missing: missing.blocks,
    unverified: unverified.blocks,
    ...(disks.length > 0 && { fullDisks }),
    corrupt: tallies.corrupt,
    open: tallies.open,
    singleReplica: tallies.singleReplica,
    examples: {
      misReplicated: misReplicated.examples,
      underReplicated: underReplicated.examples,
      missing: missing.examples,
      unverified: unverified.examples,
      belowMinIsr: belowQuorum.examples,
    },
    byDirectory: {
      misReplicated: misReplicated.byDirectory,
      underReplicated: underReplicated.byDirectory,
      missing: missing.byDirectory,
      unverified: unverified.byDirectory,
      belowMinIsr: tallies.directories.of([belowQuorum]),
    },
    doubts,
    toCopy: leastToCopy(scan),
    lostIfRackFails: Object.fromEntries(racks.map(({ path, loss }) => [path, loss.blocks])),
    ...(system.words.quorum && {
      unknownMinimum: tallies.unknownQuorum,
      belowMinIsr: tallies.unlessGuessed(belowQuorum.blocks),
      unwritableIfRackFails: Object.fromEntries(
        racks.flatMap(({ path, unwritable }) =>
          unwritable === undefined ? [] : [[path, unwritable]],
        ),
      ),
    }),
    ...(failure && { lost: failure.loss.blocks, failure }),
    ...(reracking && { reracking }),
    unknownRackHosts: namesOf(hosts.filter(({ rack }) => !rack)),
    unmappedHosts: namesOf(unmapped),
    defaultRackHosts: namesOf(inDefaultRack),
    warnings: [
      ...gaps,
      ...(failure ? scan.scopeWarnings : []),
      ...unusedExceptions(scan),
      ...warningsOf(scan),
      ...writeWarnings(scan),
    ],
    domains,
    hosts: hostReports(scan, hosts),
    listings,
    restart: blockedAmong(scan, hosts.filter(isRunning)),
  };
}
