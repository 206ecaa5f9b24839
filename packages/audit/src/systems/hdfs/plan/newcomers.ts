import type { Host } from "../../../model/host";
import { PlacedQuorum, serversOf } from "../../../scan/quorums";
import type { Scan } from "../../../scan/scan";
import type { HdfsOptions, HdfsPlan } from "./plan";
import { isSpaceKnown } from "./space";

/** What more hosts may cure. */
const SHORTAGES = [
  "no-room",
  "too-few-hosts",
  "policy",
  "storage-type",
  "fault-tolerance",
  "unlisted-data",
];

/**
 * The hosts that only the table lists, which may be DataNodes yet to come. Not the machines of
 * NameNodes and JournalNodes, which a table lists for their own sake.
 */
export function plannedHosts({ cluster, quorums }: Scan<unknown>): Host[] {
  const members = quorums.flatMap((quorum) => new PlacedQuorum(cluster, quorum).members);
  const taken = new Set(members.flatMap(serversOf));
  return cluster.inOrder.filter(
    (host) =>
      host.state === "unlisted" &&
      host.rack &&
      host.record?.inService !== false &&
      !taken.has(host),
  );
}

/** The median of what the DataNodes of its rack can hold, or else of all. */
export function sizeOfPeers({ rack }: Host, running: readonly Host[]): number | undefined {
  if (!isSpaceKnown(running)) return undefined;
  const near = running.filter((host) => host.rack === rack);
  const sizes = (near.length > 0 ? near : running).map(
    ({ status }) => status!.used! + status!.remaining!,
  );
  return sizes.sort((a, b) => a - b)[(sizes.length - 1) >> 1];
}

/** The scan as it would be once the planned hosts had joined, empty. */
function withNewcomers<Summary>(
  scan: Scan<Summary>,
  planned: ReadonlySet<Host>,
  capacity: number | undefined,
): Scan<Summary> {
  const { cluster } = scan;
  const running = scan.targets.filter(({ state }) => state === "live");
  const hosts = cluster.hosts.map((host): Host => {
    if (!planned.has(host)) return host;
    const size = capacity ?? sizeOfPeers(host, running);
    const space = { capacity: size, used: 0, remaining: size };
    return { ...host, state: "live", status: size ? { state: "unlisted", ...space } : undefined };
  });
  return {
    ...scan,
    targets: [...running, ...planned].map(({ id }) => hosts[id]!),
    cluster: {
      ...cluster,
      hosts,
      inOrder: cluster.inOrder.map(({ id }) => hosts[id]!),
      hasRacks: () => cluster.hasRacks(),
    },
  };
}

/** A plan for the hosts that are there. If they are too few, one that counts on the table's others. */
export async function planWithNewcomers<Summary>(
  scan: Scan<Summary>,
  options: HdfsOptions,
  planFor: (scan: Scan<Summary>, options: HdfsOptions) => Promise<HdfsPlan>,
): Promise<HdfsPlan> {
  const plan = await planFor(scan, options);
  const named = new Set([...plan.drained, ...(plan.maintenance?.hosts ?? [])]);
  const planned = plannedHosts(scan).filter(({ name }) => !named.has(name));
  const isShort = plan.obstacles.some(({ code }) => SHORTAGES.includes(code));
  if (!isShort || planned.length === 0) return plan;
  const grown = withNewcomers(scan, new Set(planned), options.capacity);
  const newcomers = planned.map(({ id, name }) => ({
    name,
    capacity: grown.cluster.hosts[id]!.status?.capacity,
  }));
  return { ...(await planFor(grown, options)), newcomers, listed: plan.listed };
}
