import { isUnknownRack } from "@topo/core";
import { counted, grouped } from "topo-internal";
import type { Fleet } from "../cluster/fleet";
import type { Member } from "../cluster/member";
import type { Notice } from "../report";
import { noticesThatApply, someBlocks, someHosts, total } from "./notices";
import type { Survey } from "./survey";

/** Hosts that no input lists, and those that an input puts at a placeholder. */
export function withoutRack({ outline, inOrder }: Fleet) {
  // A host that is allowed to join but never has is reported as dead, with no rack.
  const members = inOrder.filter(({ state, replicas }) => state !== "dead" || replicas > 0);
  const nodeGroups = outline.hasNodeGroups;
  return {
    unmapped: members.filter(({ knownLocation }) => knownLocation === undefined),
    inDefaultRack: members.filter(
      ({ knownLocation, location, rack }) =>
        knownLocation !== undefined &&
        (!rack || (knownLocation !== location && isUnknownRack(knownLocation, { nodeGroups }))),
    ),
  };
}

function consequence({ system }: Fleet, [host]: readonly Member[], hasRacks: boolean): string {
  if (host?.rack) return `They are assumed to be in ${host.location}.`;
  const oneRack = " If the cluster really is one rack, say so by setting `default` to /rack1.";
  return `They may be in any rack. ${system.advice.racks}${hasRacks ? "" : oneRack}`;
}

/** `misplacedOrMissing` is the audit's count of blocks that fsck would call mis-replicated. */
export function warningsOf(found: Survey, misplacedOrMissing: number): Notice[] {
  const { fleet, system, listings, tallies } = found;
  const members = fleet.inOrder;
  const { unmapped, inDefaultRack } = withoutRack(fleet);
  const hasRacks = fleet.hasRacks();
  const hosts = (some: readonly Member[]) => counted(some.length, system.words.host);
  const unreported = members.some(({ status }) => status)
    ? members.filter(({ status, state }) => !status && state !== "unlisted")
    : [];
  const unverified = tallies.count((shape) => shape.unverified > 0 && !shape.missing).blocks;
  const excused = total(listings, "misReplicated") - misplacedOrMissing;
  const unused = system.ignores.filter((option) => fleet.options[option] !== undefined);
  return noticesThatApply([
    [
      "unused-option",
      unused.length > 0,
      `Not used, since it does not apply to this kind of cluster: ${unused.map((option) => `\`${option}\``).join(", ")}.`,
    ],
    [
      "unmapped-host",
      unmapped.length > 0,
      `Nothing gives the rack of ${hosts(unmapped)}: ${someHosts(unmapped)}. ${consequence(fleet, unmapped, hasRacks)}`,
    ],
    [
      "default-rack",
      inDefaultRack.length > 0,
      `${inDefaultRack[0]?.knownLocation} is a placeholder, not a rack, for ${hosts(inDefaultRack)}: ${someHosts(inDefaultRack)}. ${consequence(fleet, inDefaultRack, hasRacks)}`,
    ],
    [
      "unreported-host",
      unreported.length > 0,
      `The report lacks ${hosts(unreported)}, which may therefore be dead: ${someHosts(unreported)}.`,
    ],
    [
      "unverified-replicas",
      unverified > 0,
      `fsck lists replicas that are not live for ${counted(unverified, "block")}, so losses may be larger than shown. Run fsck again with -replicaDetails -maintenance.`,
    ],
    [
      "fsck-disagrees",
      excused > 0,
      `fsck calls more blocks mis-replicated (${grouped(excused)} more): the NameNode has other racks or another policy than this audit was given.`,
    ],
  ]);
}

/** Erasure coding, upgrade domains and storage types, where the inputs show them. */
export function hardwareWarnings({ fleet, system, listings, tallies, rules }: Survey): Notice[] {
  const sharing = tallies.count((shape) => rules.lacksUpgradeDomains(shape));
  const crowded = tallies.count(
    (shape) => shape.isCrowded && !shape.missing && !rules.isMisReplicated(shape),
  );
  const wrongStorage = total(listings, "wrongStorage");
  const mislabelled = fleet.inOrder.filter(({ record, listedStorage }) =>
    listedStorage.some((type) => record?.storageTypes?.includes(type) === false),
  );
  return noticesThatApply([
    [
      "crowded-parts",
      crowded.blocks > 0,
      `${someBlocks(system, crowded)} would be lost with a single rack, which holds too many erasure-coded parts, although Hadoop's policy accepts the placement. If the other racks have enough hosts, writing the file again spreads its parts evenly.`,
    ],
    [
      "shared-upgrade-domain",
      sharing.blocks > 0,
      `Mis-replicated for being in too few upgrade domains: ${someBlocks(system, sharing)}.`,
    ],
    [
      "wrong-storage",
      wrongStorage > 0,
      `fsck finds ${counted(wrongStorage, "block")} on other storage types than the storage policy asks for. To move them, run: hdfs mover`,
    ],
    [
      "unlisted-storage",
      mislabelled.length > 0,
      `The listing shows replicas on storage types that the table does not give these hosts: ${someHosts(mislabelled)}. Bring the table up to date.`,
    ],
  ]);
}

export function scopeWarning({ listings }: Survey): Notice[] {
  const isPartial = listings.every(({ path = "/" }) => path !== "/");
  const message =
    "The answer holds only for the paths listed. For the whole cluster, run fsck on /.";
  return noticesThatApply([["partial-listing", isPartial, message]]);
}
