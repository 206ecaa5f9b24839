import { isUnknownRack } from "@topo/core";
import { counted } from "topo-internal";
import type { ScannedCluster } from "../model/cluster";
import { type Host, isGone, someHosts } from "../model/host";
import { type Problem, problemsThatApply, QUORUM } from "../model/problem";
import type { Reracking } from "../model/report";
import type { Findings } from "../model/system";
import { rackAdvice, someBlocks } from "./doubts";
import type { Layout } from "./layouts";
import type { Scan } from "./scan";

/** Hosts that no input lists, and those that an input puts at a placeholder. */
export function withoutRack({ outline, inOrder }: ScannedCluster) {
  // A host that is allowed to join but never has is reported as dead, with no rack.
  const hosts = inOrder.filter((host) => !isGone(host));
  const nodeGroups = outline.hasNodeGroups;
  return {
    unmapped: hosts.filter(({ knownLocation }) => knownLocation === undefined),
    inDefaultRack: hosts.filter(
      ({ knownLocation, location, rack }) =>
        knownLocation !== undefined &&
        (!rack || (knownLocation !== location && isUnknownRack(knownLocation, { nodeGroups }))),
    ),
  };
}

function consequence(cluster: ScannedCluster, hosts: readonly Host[]): string {
  if (hosts[0]?.rack) return `They are assumed to be in ${hosts[0].location}.`;
  const oneRack = " If the cluster really is one rack, say so by setting `default` to /rack1.";
  return `They may be in any rack. ${rackAdvice(cluster, hosts)}${cluster.hasRacks() ? "" : oneRack}`;
}

/** The hosts that the table puts elsewhere than the cluster itself does. */
export function movedHosts({ inOrder }: ScannedCluster): Reracking["moved"] {
  return inOrder.flatMap(({ name, ownLocation, knownLocation, location, rack }) =>
    rack && knownLocation === location && ownLocation !== undefined && ownLocation !== location
      ? { name, from: ownLocation, to: location }
      : [],
  );
}

function rackWarnings({ cluster, system }: Scan): Problem[] {
  const { unmapped, inDefaultRack } = withoutRack(cluster);
  const hosts = (some: readonly Host[]) => counted(some.length, system.words.host);
  return problemsThatApply([
    [
      "unmapped-host",
      unmapped.length > 0,
      `Nothing gives the rack of ${hosts(unmapped)}: ${someHosts(unmapped)}. ${consequence(cluster, unmapped)}`,
    ],
    [
      "default-rack",
      inDefaultRack.length > 0,
      `${inDefaultRack[0]?.knownLocation} is a placeholder, not a rack, for ${hosts(inDefaultRack)}: ${someHosts(inDefaultRack)}. ${consequence(cluster, inDefaultRack)}`,
    ],
  ]);
}

function findingsOf({ cluster, system, listings, tallies, rules }: Scan): Findings {
  const isSuspect = (layout: Layout) =>
    layout.missing ||
    rules.isMisReplicated(layout) ||
    rules.isSpreadEnough(layout) ||
    rules.doubtAbout(layout) !== undefined;
  const some = (applies: (layout: Layout) => boolean) => {
    const found = tallies.count(applies);
    return found.blocks > 0 ? someBlocks(system, found) : undefined;
  };
  return {
    spreadEnough: some((layout) => rules.isSpreadEnough(layout) && !rules.isMisReplicated(layout)),
    waiting: some((layout) => rules.waitsForMaintenance(layout)),
    faulty: some((layout) => layout.missing || rules.leastMoves(layout) > 0),
    hosts: cluster.inOrder,
    listings,
    withBadReplicas: tallies.count((layout) => layout.unverified > 0 && !layout.missing).blocks,
    objections:
      movedHosts(cluster).length + tallies.except.blocks > 0
        ? Infinity
        : tallies.count(isSuspect).blocks,
  };
}

/** Erasure coding, upgrade domains and storage types, where the inputs show them. */
function hardwareWarnings({ cluster, system, tallies, rules }: Scan): Problem[] {
  const sharing = tallies.count((layout) => rules.lacksUpgradeDomains(layout));
  const crowded = tallies.count((layout) => layout.striped && rules.isBeyondRepair(layout));
  const mislabelled = cluster.inOrder.filter(({ record, listedStorage }) =>
    listedStorage.some((type) => record?.storageTypes?.includes(type) === false),
  );
  return problemsThatApply([
    [
      "crowded-parts",
      crowded.blocks > 0,
      `${someBlocks(system, crowded)} would be lost with one rack, and no move can help: the racks in service are too few or too small for the erasure coding. Add racks or hosts and run topo repair, or write the files again with a narrower coding.`,
    ],
    [
      "shared-upgrade-domain",
      sharing.blocks > 0,
      `Mis-replicated for being in too few upgrade domains: ${someBlocks(system, sharing)}.`,
    ],
    [
      "unlisted-storage",
      mislabelled.length > 0,
      `The listing shows replicas on storage types that the table does not give these hosts: ${someHosts(mislabelled)}. Bring the table up to date.`,
    ],
  ]);
}

/** What no move would mend about writes and leaders, each with its cure. */
export function writeWarnings({ cluster, system, tallies, rules }: Scan): Problem[] {
  const { quorum, host, block } = system.words;
  const { unknownQuorum, offPreferred } = tallies;
  const isTooHigh = ({ striped, missing, crowding, target }: Layout) =>
    !striped && !missing && (crowding?.needed ?? 0) >= target;
  const tooHigh = tallies.count(isTooHigh);
  const cramped = tallies.count(
    (layout) => !layout.striped && rules.isBeyondRepair(layout) && !isTooHigh(layout),
  );
  const lagging = tallies.count(({ missing, copies, target }) => missing || copies < target);
  const down = cluster.inOrder.filter((one) => one.state === "dead" && !isGone(one));
  const start = down[0]
    ? `Start the ${host}s that are down (${someHosts(down)}), or drain them with topo plan. `
    : "";
  return problemsThatApply([
    [
      QUORUM.tooHigh,
      tooHigh.blocks > 0,
      `No move can help ${someBlocks(system, tooHigh)} whose ${quorum} leaves no replica to spare. Raise the replication factor with topo plan, or lower ${quorum}.`,
    ],
    [
      "too-few-racks",
      cramped.blocks > 0,
      `No move can help ${someBlocks(system, cramped)}: the racks in service are too few or too small to keep ${quorum}. Add ${host}s in another rack and run topo repair, raise the replication factor, or lower ${quorum}.`,
    ],
    [
      QUORUM.unknown,
      unknownQuorum > 0,
      `${quorum} is not known for ${counted(unknownQuorum, block)}. ${cluster.advice.quorum}`,
    ],
    [
      "out-of-sync",
      system.lagsCatchUp && lagging.blocks > 0,
      `Replicas are out of sync in ${someBlocks(system, lagging)}. ${start}A running ${host} catches up by itself; if it does not, its log has the cause.`,
    ],
    [
      "off-preferred-leader",
      offPreferred > 0,
      `The preferred replica is in sync but does not lead in ${counted(offPreferred, block)}. ${cluster.advice.election}`,
    ],
  ]);
}

function spreadWarnings({ system, tallies, rules }: Scan): Problem[] {
  const { quorum } = system.words;
  const wide = tallies.count(
    (layout) => rules.lacksWideDomains(layout) && !rules.isBeyondRepair(layout),
  );
  return problemsThatApply([
    [
      "too-few-data-centres",
      wide.blocks > 0,
      `No move can make ${someBlocks(system, wide)} outlast a data centre: those in service are too few, or have too few racks, ${quorum ? `to keep ${quorum}. Add one, raise the replication factor, or lower ${quorum}` : "for the erasure coding. Add one, or write the files again with more parity"}.`,
    ],
  ]);
}

/** What an audit and a plan both warn of. */
export function warningsOf(scan: Scan): Problem[] {
  const own = scan.system.checks?.warnings(findingsOf(scan)) ?? [];
  return [...rackWarnings(scan), ...own, ...hardwareWarnings(scan), ...spreadWarnings(scan)];
}

/** A pattern may name a scratch directory that comes and goes, so this is no error. */
export function unusedExceptions({ tallies, system }: Scan): Problem[] {
  const { unmatched } = tallies.except;
  const message = `Named in \`except\`, but no ${system.words.file} matches: ${[...unmatched].join(", ")}.`;
  return problemsThatApply([["unused-exception", unmatched.size > 0, message]]);
}
