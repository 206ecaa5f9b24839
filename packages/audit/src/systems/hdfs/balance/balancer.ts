import type { StorageType } from "@topo/core";
import { quoteShell } from "@topo/inventory";
import { byteSize, counted, groupBy, sum } from "topo-internal";
import { type Host, isSilent, namesOf, someHosts, storageTypesOf } from "../../../model/host";
import { type Problem, problemsThatApply } from "../../../model/problem";
import { loadChanges } from "../../../plan/loads";
import type { Scan } from "../../../scan/scan";
import type { FsckSummary } from "../fsck/summary";
import { isOutlasted } from "../plan/data-centres";
import { warningsFor } from "../plan/deployment";
import { plannedHosts } from "../plan/newcomers";
import type { Arrival, HdfsOptions, HdfsPlan } from "../plan/plan";
import { isSpaceKnown, loadWith } from "../plan/space";
import { disksOf, forecast, otherUseOf, rackOf } from "./forecast";
import { RackBounds } from "./rack-bounds";

/**
 * In percent, and the least that the balancer takes. Its own default of 10 would leave new hosts
 * empty in a cluster that is 10% full.
 */
const LEAST_THRESHOLD = 1;
/** Two forecasts that differ by less than this share of the bytes are the same to an operator. */
const NOTABLE_SHARE = 0.1;

/** DISK is Hadoop's default, but an empty host may be like the others. Replicas in memory never move. */
function storageOf(host: Host): StorageType[] {
  const types = storageTypesOf(host);
  return types.length === 0 && host.replicas > 0
    ? ["DISK"]
    : types.filter((type) => type !== "RAM_DISK");
}

const centreOf = ({ rack }: Host) => rack?.parent;

/** The balancer knows only racks, so it could gather in one data centre a block that now needs none. */
function mustStayInCentres(hosts: readonly Host[]): boolean {
  const centres = new Set(hosts.map(centreOf));
  return (
    centres.size > 1 &&
    centres.size < new Set(hosts.map(rackOf)).size &&
    hosts.some(({ replicas }) => replicas > 0) &&
    [...centres].every((centre) => centre && isOutlasted(centre))
  );
}

/** What the balancer must move to fill new or empty hosts, and what the policy keeps it from moving. */
export async function planBalance(
  scan: Scan<FsckSummary>,
  options: HdfsOptions,
): Promise<HdfsPlan> {
  const { tolerance = 0, throttle, capacity } = options;
  const threshold = Math.max(LEAST_THRESHOLD, tolerance);
  const { inOrder } = scan.cluster;
  const planned = plannedHosts(scan);
  const running = scan.targets.filter(
    ({ state, status }) => state !== "unlisted" && status?.capacity !== 0,
  );
  const targets = new Set(scan.targets);
  const balanced = new Set([...running, ...planned]);
  const hosts = inOrder.filter((host) => balanced.has(host));
  // Running hosts that should get no replica, although the NameNode would allow it.
  const avoided = inOrder.filter(
    (host) => isSilent(host) || (host.state === "live" && !targets.has(host)),
  );
  const types = new Set(hosts.flatMap(storageOf));
  // A report gives one size for a host, so one with several types goes with those that have DISK.
  const usual = types.has("DISK") ? "DISK" : [...types][0];
  const poolOf = (own: readonly string[]) => (own.includes(usual!) ? usual : (own[0] ?? usual));
  const byDataCentre = options.spreadDepth === undefined && mustStayInCentres(hosts);
  const pools = [...groupBy(hosts, (host) => byDataCentre && centreOf(host)).values()]
    .flatMap((hosts) => [...groupBy(hosts, (host) => poolOf(storageOf(host))).values()])
    .map((hosts) => new RackBounds([...groupBy(hosts, rackOf).values()]));
  await scan.reread({
    file() {},
    block(block) {
      for (const pool of pools) pool.add(block);
    },
  });

  const total = (field: "replicas" | "bytes" | "smallBytes" | "tightGroups") =>
    sum(pools.map((pool) => pool[field]));
  // The balancer counts a group's racks, but not its parts in each, so it must not move between racks.
  // What the listing lacks may be such a group.
  const unseen = [...scan.hidingGaps, ...scan.scopeWarnings];
  const rules = { margin: threshold / 100, staysInRacks: total("tightGroups") + unseen.length > 0 };
  const spaceJudged = isSpaceKnown(running);
  const shared = spaceJudged ? running.filter((host) => otherUseOf(host) > 0) : [];
  // A listing tells Hadoop 3.3 from earlier releases, but not from later ones.
  const countsOtherUse =
    shared.length > 0 && scan.listings.every(({ canReplicate }) => canReplicate);
  const older = forecast(pools, disksOf(running, false, capacity), rules);
  const outcome = countsOtherUse ? forecast(pools, disksOf(running, true, capacity), rules) : older;
  const { gains, bytes, arrivals, isStuck } = outcome;
  const difference =
    sum(hosts.map((host) => Math.abs(gains.get(host)! - older.gains.get(host)!))) / 2;

  const run = (flag: string, hosts: readonly Host[]) =>
    `hdfs balancer -threshold ${threshold}${hosts.length > 0 ? ` ${flag} ${quoteShell(namesOf(hosts).join(","))}` : ""}`;
  const runOf = (host: Host) => (rules.staysInRacks ? rackOf(host) : centreOf(host));
  const uneven = [...groupBy(hosts, runOf).values()].filter((hosts) =>
    hosts.some((host) => gains.get(host)),
  );
  const command = [
    ...(throttle ? [`hdfs dfsadmin -setBalancerBandwidth ${Math.ceil(throttle)}`] : []),
    ...(rules.staysInRacks || byDataCentre
      ? uneven.map((hosts) => run("-include", hosts))
      : [run("-exclude", avoided)]),
  ].join(" && ");

  const busiest = [...gains.values()].reduce((most, gain) => Math.max(most, Math.abs(gain)), 0);
  const meanSize = total("bytes") / total("replicas") || 1;
  const held = arrivals.filter(({ heldBack }) => heldBack !== 0);
  const hindrances = [
    ...(isStuck ? [heldByOtherUse(shared)] : []),
    ...(rules.staysInRacks && held.length > 0
      ? [heldByParts(held, total("tightGroups"))]
      : held.map(heldByPolicy)),
  ];
  const obstacles = unseen.length > 0 ? unseen : hindrances;
  const warnings = [
    ...warningsFor(scan, options, bytes > 0).filter((warning) => !unseen.includes(warning)),
    ...scan.unlistedOn(running),
    ...problemsThatApply([
      [
        "planned-hosts",
        planned.length > 0,
        `The table has ${counted(planned.length, "host")} that no other input shows: ${someHosts(planned)}. The plan treats such a host as a new DataNode of ${capacity ? byteSize(capacity) : "its peers' size"}. Start it before the balancer, or take it out of the table if it is not a DataNode.`,
      ],
      [
        "hosts-left-out",
        avoided.length > 0,
        `The command leaves out hosts that are not answering, are out of service or have no known rack: ${someHosts(avoided)}.`,
      ],
      [
        "small-blocks",
        total("smallBytes") > 0 && bytes > total("bytes") - total("smallBytes"),
        "By default the balancer skips blocks under 10 MiB, and the larger ones are too few. Lower dfs.balancer.getBlocks.min-block-size.",
      ],
      [
        "storage-types",
        types.size > 1,
        `The balancer evens out each storage type (${[...types].join(", ")}) apart, and moves nothing between them. The report gives one size for a host, so the figures are rough for hosts that have several.`,
      ],
      [
        "older-balancer",
        difference > NOTABLE_SHARE * bytes || isStuck !== older.isStuck,
        `This is the forecast for Hadoop 3.4 and later, whose balancer counts non-DFS use. That of 3.3 does not: it would move ${byteSize(older.bytes)}${older.isStuck ? ", and run out of room" : ""}.`,
      ],
    ]),
  ];
  return {
    system: "hdfs",
    feasible: obstacles.length === 0,
    replicas: Math.ceil(bytes / meanSize),
    bytes,
    lowerBound: Math.ceil(bytes / Math.max(1, ...pools.map(({ largest }) => largest))),
    seconds: throttle && Math.ceil(busiest / throttle),
    spaceJudged,
    obstacles,
    drained: [],
    excluded: [],
    stages: [],
    balancer: {
      command,
      threshold,
      countsOtherUse,
      byDataCentre,
      arrivals,
      isUnsure: unseen.length > 0 || undefined,
    },
    ...loadChanges(scan, (host) => {
      const bytes = gains.get(host) ?? 0;
      return {
        before: loadWith(host),
        after: loadWith(host, { replicas: bytes / meanSize, bytes }),
      };
    }),
    warnings,
  };
}

function heldByOtherUse(hosts: readonly Host[]): Problem {
  const shareOf = (host: Host) => otherUseOf(host) / host.status!.capacity!;
  const most = hosts.toSorted((a, b) => shareOf(b) - shareOf(a));
  const message = `Files that are not HDFS's take too much of some disks, most of all on ${someHosts(most)}. Delete them, or raise \`tolerance\`.`;
  return { code: "non-dfs-use", message };
}

function heldByParts(held: readonly Arrival[], blocks: number): Problem {
  const bytes = sum(held.map(({ heldBack }) => Math.max(0, heldBack)));
  const message = `${byteSize(bytes)} would have to move between racks. The balancer could then put so many parts of an erasure-coded group in one rack that the rack's failure loses the group (${counted(blocks, "group")} at risk). This plan therefore balances only within each rack. Add hosts to every rack alike, or rewrite the files so that they use the new racks.`;
  return { code: "crowds-parts", message, blocks };
}

function heldByPolicy({ rack, heldBack }: Arrival): Problem {
  const cause = "because the balancer never puts a block on fewer racks";
  const message =
    heldBack > 0
      ? `${rack} would stay ${byteSize(heldBack)} short of its share, ${cause}. Spread the hosts more evenly over the racks.`
      : `${rack} would keep ${byteSize(-heldBack)} more than its share, ${cause}. Add hosts to this rack.`;
  return { code: "held-by-policy", message };
}
