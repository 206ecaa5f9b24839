import { TopoError } from "@topo/core";
import { SWITCH_TO_JSON } from "@topo/inventory";
import { counted } from "topo-internal";
import { inTreeOrder, namesOf, someHosts } from "../../../model/host";
import { problemsThatApply } from "../../../model/problem";
import { Selection } from "../../../model/selection";
import { loadChanges } from "../../../plan/loads";
import type { Scan } from "../../../scan/scan";
import type { FsckSummary } from "../fsck/summary";
import { warningsFor } from "./deployment";
import { describeMaintenanceObstacle } from "./drain-obstacles";
import { blindSpots, isExcluded, listedCluster, machinesNeeded } from "./leaving";
import { MaintainedBlocks } from "./maintained-blocks";
import type { FurtherFailure, HdfsOptions, HdfsPlan } from "./plan";
import { readsPlainHosts, settingsOf, trackedHosts } from "./settings";
import { isSpaceKnown, loadWith } from "./space";

function worstOf(exposed: ReadonlyMap<string, number>): FurtherFailure | undefined {
  const [worst] = [...exposed].sort(([, a], [, b]) => b - a);
  return worst && { name: worst[0], blocks: worst[1] };
}

/** What must be copied before some hosts stop for a while, and how exposed are the blocks meanwhile? */
export async function planMaintenance(
  scan: Scan<FsckSummary>,
  options: HdfsOptions,
): Promise<HdfsPlan> {
  const { cluster } = scan;
  const { maintain = [], maintenanceSeconds: seconds } = options;
  if (seconds === undefined) {
    const message = "`maintain` needs `maintenanceSeconds`: how long the hosts may stay down.";
    throw new TopoError("invalid-option", message);
  }
  const selection = new Selection(cluster, maintain);
  const named = inTreeOrder(selection.hosts());
  const maintained = named.filter(({ state }) => state !== "unlisted");
  const targets = scan.targets.filter((host) => host.state === "live" && !selection.has(host));
  const blocks = new MaintainedBlocks(scan, new Set(maintained), targets, options);
  await scan.reread(blocks);

  const excluded = maintained.filter(isExcluded);
  // A host keeps its place among those that the NameNode tracks until its maintenance ends.
  const tracked = cluster.hosts.filter(
    (host) => selection.has(host) || host.state === "maintenance",
  );
  // The NameNode copies what the listing lacks too, unless it is set to wait for no live replica.
  const unlisted = scan.unlistedOn(maintained);
  const obstacles = [
    ...blocks.obstacles.list(describeMaintenanceObstacle),
    ...blindSpots(scan, selection),
    ...(settingsOf(options, "leastLive").includes(0) ? unlisted : []),
    ...problemsThatApply([
      [
        "no-datanodes",
        maintained.length === 0,
        `Only the table lists ${someHosts(named)}. Name a DataNode of this cluster.`,
      ],
      [
        "excluded-hosts",
        excluded.length > 0,
        `Maintenance would undo the decommission of ${someHosts(excluded)}. Name only hosts that are in service.`,
      ],
      [
        "too-many-hosts",
        tracked.length > trackedHosts(options),
        `${counted(tracked.length, "host")} would be in maintenance, but the NameNode tracks ${trackedHosts(options)}, so the rest would never enter it. Name fewer, or raise dfs.namenode.decommission.max.concurrent.tracked.nodes and plan from the live cluster.`,
      ],
      [
        "plain-hosts-file",
        readsPlainHosts(options),
        `The NameNode reads plain lists of hosts. ${SWITCH_TO_JSON}`,
      ],
    ]),
  ];
  const needed = machinesNeeded(scan, selection);
  const { work, exposedTo, nameNode } = blocks;
  return {
    system: "hdfs",
    feasible: obstacles.length === 0,
    ...work,
    lowerBound: work.replicas,
    spaceJudged: work.replicas === 0 || isSpaceKnown(targets),
    obstacles,
    drained: [],
    excluded: namesOf(cluster.inOrder.filter(isExcluded)),
    keepOn: needed.keepOn,
    stages: [{ hosts: namesOf(maintained), ...work }],
    maintenance: {
      hosts: namesOf(maintained),
      seconds,
      leastLive: Math.max(...settingsOf(options, "leastLive")),
      worstHost: worstOf(exposedTo.host),
      worstRack: worstOf(exposedTo.rack),
    },
    ...loadChanges(scan, (host) => ({
      before: loadWith(host),
      after: loadWith(host, nameNode.received[host.id]),
    })),
    warnings: [...needed.warnings, ...unlisted, ...warningsFor(scan, options, true)].filter(
      ({ code }) => obstacles.every((obstacle) => obstacle.code !== code),
    ),
    listed: listedCluster(scan, selection, options),
  };
}
