import { byteSize, counted, sum } from "topo-internal";
import { type Host, inTreeOrder, isRetiring, namesOf, someHosts } from "../../../model/host";
import { problemsThatApply } from "../../../model/problem";
import { Selection } from "../../../model/selection";
import { loadChanges } from "../../../plan/loads";
import type { Load } from "../../../plan/plan";
import type { Scan } from "../../../scan/scan";
import type { FsckSummary } from "../fsck/summary";
import { warningsFor } from "./deployment";
import { DRAIN_WARNINGS, describeDrainObstacle } from "./drain-obstacles";
import { DrainedBlocks } from "./drained-blocks";
import { blindSpots, isExcluded, listedCluster, machinesNeeded } from "./leaving";
import { onDisk } from "./name-node";
import type { HdfsOptions, HdfsPlan } from "./plan";
import { disksOn, sparePerDisk, USUAL_SPARE } from "./settings";
import { isSpaceKnown, loadWith } from "./space";
import { stagesOf } from "./stages";
import { storageShortage } from "./storage-types";

/** A host with less room than this share of its capacity is as good as full. */
const NEARLY_FULL = 0.05;
/**
 * A report and a listing are taken at slightly different times, so a smaller difference is ignored.
 */
const NOTABLE_BYTES = 2 ** 30;

const racksOf = (hosts: readonly Host[]) => new Set(hosts.flatMap(({ rack }) => rack ?? [])).size;

/** Snapshots and other name services have replicas that the report counts and the listing lacks. */
function unlistedOn({ state, status, bytes }: Host): number {
  if (state === "dead" || state === "decommissioned") return 0;
  return Math.max(0, (status?.used ?? 0) - onDisk(bytes));
}

/** Can the other hosts take what the drained ones hold? */
export async function planDecommission(
  scan: Scan<FsckSummary>,
  options: HdfsOptions,
): Promise<HdfsPlan> {
  const { cluster } = scan;
  const selection = new Selection(cluster, options.drain ?? []);
  const drained = inTreeOrder(selection.hosts());
  const others = cluster.inOrder.filter((host) => !selection.has(host));
  const targets = scan.targets.filter((host) => host.state === "live" && !selection.has(host));
  const blocks = new DrainedBlocks(scan, drained, targets, options);
  await scan.reread(blocks);

  const { nameNode, work, backlog } = blocks;
  const unlisted = sum(drained.map(unlistedOn));
  const rooms = new Map(targets.map((host) => [host, Math.max(0, nameNode.roomOn(host))]));
  const room = sum([...rooms.values()]);
  const spaceJudged = isSpaceKnown(targets);
  // What the listing lacks goes wherever room is left.
  const taken = spaceJudged && room > 0 ? unlisted / room : 0;
  const isGone = (host: Host) => selection.has(host) || isRetiring(host);
  const after = (host: Host): Load => {
    const { replicas, bytes } = nameNode.received[host.id]!;
    const extra = taken && taken * (rooms.get(host) ?? 0);
    return isGone(host)
      ? { replicas: 0, bytes: 0 }
      : loadWith(host, { replicas, bytes: bytes + extra });
  };
  const filling = (least: (host: Host) => number) =>
    targets.filter(
      (host) =>
        nameNode.received[host.id]!.bytes > 0 && rooms.get(host)! * (1 - taken) < least(host),
    );
  const filled = filling(({ status }) => NEARLY_FULL * (status?.capacity ?? 0));
  const unspared = filling((host) =>
    sparePerDisk(host, options) === undefined ? disksOn(host) * USUAL_SPARE : 0,
  );
  const byType = (options.nameNodes ?? [])
    .map((one) => storageShortage(one, drained, targets))
    .find(Boolean);

  const found = blocks.obstacles.list(describeDrainObstacle);
  const ofBlocks = found.filter(({ code }) => !DRAIN_WARNINGS.includes(code));
  const obstacles = [
    ...ofBlocks,
    ...(byType?.isSure ? [byType.problem] : []),
    ...blindSpots(scan, selection),
    ...problemsThatApply([
      [
        "unlisted-data",
        unlisted > room && ofBlocks.length === 0,
        `The report shows ${byteSize(unlisted)} more on these hosts than the listing does, and there would be room for only ${byteSize(room)} of it. Add hosts, or delete data.`,
      ],
    ]),
  ];

  const unseen = others.filter(({ state }) => state === "unlisted");
  const racks = racksOf(targets);
  const wideGroups = scan.tallies.count(({ striped, target }) => striped && target > racks).blocks;
  const needed = machinesNeeded(scan, selection);
  const warnings = [
    ...needed.warnings,
    ...warningsFor(scan, options, true),
    ...found,
    ...(byType ? [byType.problem] : []),
    ...problemsThatApply([
      [
        "uncounted-hosts",
        unseen.length > 0,
        `The table has ${counted(unseen.length, "host")} that no other input shows: ${someHosts(unseen)}. Such a host gets no replicas in this plan.`,
      ],
      [
        "unlisted-data",
        unlisted > NOTABLE_BYTES,
        `The report shows ${byteSize(unlisted)} more on these hosts than the listing does. That is copied too, and was checked only against the total free space. It may belong to snapshots, or to a name service whose listing was not given.`,
      ],
      [
        "backlog",
        backlog > 0,
        `The NameNode also has ${byteSize(backlog)} to copy for other under-replicated blocks. The racks' figures include that.`,
      ],
      [
        "fills-hosts",
        obstacles.length === 0 && filled.length > 0,
        `The NameNode picks targets at random, and would fill ${counted(filled.length, "host")} to over 95%: ${someHosts(filled)}. With so little to spare, the decommission may stall.`,
      ],
      [
        "spare-space",
        obstacles.length === 0 && filled.length === 0 && unspared.length > 0,
        `From Hadoop 3.4 on, a DataNode keeps 1 GiB of each disk spare, and ${someHosts(unspared)} would have less. The report does not tell the release, so plan from the live cluster to be sure.`,
      ],
      [
        "empties-rack",
        wideGroups > 0 && racks < racksOf([...targets, ...drained]),
        "This empties a rack. Older NameNodes go on counting it, and wait for ever to put a part of each erasure-coded group there. Hadoop 3.3.6 and 3.5.0 do not. Check that your release has the fix HDFS-16456.",
      ],
    ]),
  ].filter(({ code }) => !obstacles.some((obstacle) => obstacle.code === code));

  const stages = stagesOf(blocks, targets, options);
  const total = (field: "replicas" | "bytes" | "seconds") =>
    sum(stages.map((stage) => stage[field] ?? 0));
  return {
    system: "hdfs",
    feasible: obstacles.length === 0,
    replicas: total("replicas"),
    bytes: total("bytes"),
    lowerBound: sum([...work.values()].map(({ replicas }) => replicas)),
    seconds: options.throttle && total("seconds"),
    spaceJudged,
    obstacles,
    drained: namesOf(drained),
    decommissioned: namesOf(drained.filter(({ state }) => state === "decommissioned")),
    excluded: namesOf(cluster.inOrder.filter((host) => isExcluded(host) && !work.has(host))),
    keepOn: needed.keepOn,
    stages,
    ...loadChanges(scan, (host) => ({ before: loadWith(host), after: after(host) })),
    warnings,
    listed: listedCluster(scan, selection, options),
  };
}
