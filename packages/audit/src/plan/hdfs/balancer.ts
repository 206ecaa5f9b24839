import { quoteShell } from "@topo/inventory";
import { byteSize, groupBy, sum } from "topo-internal";
import { noticesThatApply, someHosts } from "../../audit/notices";
import type { Survey } from "../../audit/survey";
import { scopeWarning } from "../../audit/warnings";
import { inTreeOrder, isSilent, type Member, namesOf } from "../../cluster/member";
import { type Block, type BlockSink, COPY } from "../../listing/block";
import { loadChanges } from "../loads";
import type { Planner } from "../planner";
import { warningsFor } from "./deployment";
import type { HdfsOptions, HdfsPlan } from "./plan";
import { isSpaceKnown, loadWith } from "./space";

/** In percent. Hadoop's own default of 10 would leave new hosts empty in a cluster that is 10% full. */
const DEFAULT_THRESHOLD = 1;
/** The default of `dfs.balancer.getBlocks.min-block-size`. */
const SMALLEST_MOVED = 10 * 2 ** 20;

/** The balancer never lowers the number of racks that a block is on. That bounds what a rack can hold. */
class RackBounds implements BlockSink {
  replicas = 0;
  bytes = 0;
  smallBytes = 0;
  largest = 1;
  /** One replica of each block that is on every rack. */
  least = 0;
  /** Erasure-coded groups in which parts share a rack. */
  crowdedGroups = 0;
  /** The bytes of blocks, by the most replicas that one rack may have of each. */
  readonly #byMostInRack: number[] = [];
  readonly #rackOf: (number | undefined)[] = [];
  readonly #rackCount: number;

  constructor(racks: readonly (readonly Member[])[]) {
    for (const [rack, hosts] of racks.entries())
      for (const { id } of hosts) this.#rackOf[id] = rack;
    this.#rackCount = racks.length;
  }

  file(): void {}

  block(block: Block): void {
    const bytes = block.replicaBytes();
    const racks: number[] = [];
    let replicas = 0;
    for (let index = 0; index < block.count; index++) {
      const rack = this.#rackOf[block.hosts[index]!];
      if (rack === undefined || (block.states[index]! & COPY) === 0) continue;
      replicas++;
      if (!racks.includes(rack)) racks.push(rack);
    }
    if (replicas === 0) return;
    const most = replicas - racks.length + 1;
    this.#byMostInRack[most] = (this.#byMostInRack[most] ?? 0) + bytes;
    this.replicas += replicas;
    this.bytes += replicas * bytes;
    this.largest = Math.max(this.largest, bytes);
    if (block.bytes < SMALLEST_MOVED) this.smallBytes += replicas * bytes;
    if (racks.length === this.#rackCount) this.least += bytes;
    if (block.striped && most > 1 && racks.length > 1) this.crowdedGroups++;
  }

  most(hosts: number): number {
    return this.#byMostInRack.reduce(
      (total, bytes, most) => total + bytes * Math.min(most, hosts),
      0,
    );
  }
}

interface Share {
  readonly bytes: number;
  readonly capacity: number;
  readonly least: number;
  readonly most: number;
}

/** Raises or lowers every share by the same part of its capacity, within its bounds, to reach a total. */
function shiftedTo(total: number, shares: readonly Share[]): number[] {
  const at = (shift: number) =>
    shares.map(({ bytes, capacity, least, most }) =>
      Math.min(most, Math.max(least, bytes + shift * capacity)),
    );
  const reach =
    1 + total / shares.reduce((least, { capacity }) => Math.min(least, capacity), Infinity);
  let [low, high] = [-reach, reach];
  for (let round = 0; round < 80; round++) {
    const middle = (low + high) / 2;
    if (sum(at(middle)) < total) low = middle;
    else high = middle;
  }
  return at(high);
}

/** What the balancer must move to fill new or empty hosts, and what the policy keeps it from moving. */
export function balancerRun(survey: Survey, options: HdfsOptions): Planner<HdfsPlan> {
  const { tolerance = DEFAULT_THRESHOLD, throttle } = options;
  const threshold = Math.max(1, tolerance);
  const spaceJudged = survey.targets.length > 0 && isSpaceKnown(survey.targets);
  const hosts = inTreeOrder(survey.targets).filter(({ status }) => status?.capacity !== 0);
  const racks = groupBy(hosts, ({ rack, location }) => rack?.path ?? location);
  const bounds = new RackBounds([...racks.values()]);
  const usedOn = (host: Member) => (spaceJudged ? host.status!.used! : host.bytes);
  const used = sum(hosts.map(usedOn));
  // With no report, the hosts are taken to be alike.
  const capacityOf = (host: Member) =>
    spaceJudged ? host.status!.capacity! : used / hosts.length || 1;
  const fullness = used / sum(hosts.map(capacityOf));

  function finish(): HdfsPlan {
    const shareOf = (host: Member, bytes: number, margin: number) => {
      const capacity = capacityOf(host);
      const least = Math.max(0, fullness - margin) * capacity;
      return { bytes, capacity, least, most: (fullness + margin) * capacity };
    };
    const even = shiftedTo(
      used,
      hosts.map((host) => shareOf(host, usedOn(host), threshold / 100)),
    );
    const wanted = new Map(hosts.map((host, at) => [host, even[at]!]));
    // Nothing is known of the data that the listing does not show, so it is taken to be free to move.
    const unlisted = Math.max(0, used - bounds.bytes);
    const rackShares = [...racks.values()].map((inRack) => {
      const now = sum(inRack.map(usedOn));
      return {
        now,
        bytes: sum(inRack.map((host) => wanted.get(host)!)),
        capacity: sum(inRack.map(capacityOf)),
        least: Math.min(now, bounds.least),
        most: Math.max(now, bounds.most(inRack.length) + unlisted),
      };
    });
    const allowed = shiftedTo(used, rackShares);
    const gains = new Map<Member, number>();
    const arrivals = [...racks].map(([rack, inRack], at) => {
      const { now, bytes, least, most } = rackShares[at]!;
      const after = shiftedTo(
        allowed[at]!,
        inRack.map((host) => shareOf(host, wanted.get(host)!, Infinity)),
      );
      for (const [index, host] of inRack.entries())
        gains.set(host, Math.round(after[index]! - usedOn(host)));
      const heldBack = Math.round(bytes - Math.min(most, Math.max(least, bytes)));
      return { rack, bytes: Math.round(allowed[at]! - now) + 0, heldBack };
    });
    const bytes = sum([...gains.values()].filter((gain) => gain > 0));
    const meanSize = bounds.bytes / bounds.replicas || 1;
    const busiest = [...gains.values()].reduce((most, gain) => Math.max(most, Math.abs(gain)), 0);
    // The NameNode would let the balancer move replicas to these.
    const avoided = survey.fleet.members.filter(
      (host) => isSilent(host) || (host.state === "live" && !gains.has(host)),
    );
    const command = [
      ...(throttle ? [`hdfs dfsadmin -setBalancerBandwidth ${Math.ceil(throttle)} &&`] : []),
      `hdfs balancer -threshold ${threshold}`,
      ...(avoided.length > 0 ? [`-exclude ${quoteShell(namesOf(avoided).join(","))}`] : []),
    ].join(" ");
    const obstacles = arrivals
      .filter(({ heldBack }) => heldBack !== 0)
      .map(({ rack, heldBack }) => ({
        code: "held-by-policy",
        message:
          heldBack > 0
            ? `${rack} would stay ${byteSize(heldBack)} short of its share, because the balancer never puts a block on fewer racks. Spread the hosts more evenly over the racks.`
            : `${rack} would keep ${byteSize(-heldBack)} more than its share, because the balancer never puts a block on fewer racks. Add hosts to this rack.`,
        hosts: namesOf(racks.get(rack)!),
      }));
    return {
      system: "hdfs",
      feasible: obstacles.length === 0,
      replicas: Math.ceil(bytes / meanSize),
      bytes,
      lowerBound: Math.ceil(bytes / bounds.largest),
      seconds: throttle && Math.ceil(busiest / throttle),
      spaceJudged,
      obstacles,
      drained: [],
      excluded: [],
      stages: [],
      balancer: { command, threshold, arrivals },
      ...loadChanges(survey, (host) => {
        const gain = gains.get(host) ?? 0;
        return {
          before: loadWith(host),
          after: loadWith(host, { replicas: gain / meanSize, bytes: gain }),
        };
      }),
      warnings: [
        ...warningsFor(survey, options, bytes > 0),
        ...scopeWarning(survey),
        ...noticesThatApply([
          [
            "hosts-left-out",
            avoided.length > 0,
            `The command leaves out hosts that are not answering, are out of service or have no known rack: ${someHosts(avoided)}.`,
          ],
          [
            "small-blocks",
            bytes > bounds.bytes - bounds.smallBytes && bounds.smallBytes > 0,
            "By default the balancer passes over blocks under 10 MiB, and the larger ones are too few. Lower dfs.balancer.getBlocks.min-block-size.",
          ],
          [
            "crowds-parts",
            bytes > 0 && bounds.crowdedGroups > 0,
            "The balancer keeps each erasure-coded group on as many racks, but may gather more of its parts in one of them. Run topo audit afterwards, and check what the loss of each rack would cost.",
          ],
        ]),
      ],
    };
  }

  return { file() {}, block: (block) => bounds.block(block), finish };
}
