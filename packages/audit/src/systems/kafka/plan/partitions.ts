import { NOTHING, partitionName, remembered } from "topo-internal";
import { textIn } from "../../../bytes/bytes";
import { type BlockSink, type FileName, READABLE } from "../../../model/block";
import type { ScannedCluster } from "../../../model/cluster";
import { type Host, namesOf } from "../../../model/host";
import { type Layout, Layouts } from "../../../scan/layouts";
import { IN_SYNC, OBSERVER, OFFLINE, type PartitionBlock } from "../topics/feed";
import { type BrokerLogs, survivorsOn } from "./log-dirs";
import { HARMS } from "./safe-move";

/** Brokers are named by their ids, as text. */
export interface Partition {
  /** Kafka's own name for it, such as `orders-3`. */
  readonly name: string;
  readonly topic: string;
  readonly topicId: string | undefined;
  readonly partition: number;
  readonly replicas: readonly string[];
  outOfSync: readonly string[];
  /** Those, and the replicas on brokers that are down, which may or may not still be in sync. */
  lagging: readonly string[];
  readonly leader: string | undefined;
  /** `min.insync.replicas`, if it is known. */
  readonly minIsr: number | undefined;
  readonly layout: Layout;
  /** The brokers that are up and have it on a disk that has failed. */
  lost: readonly string[];
  /** The brokers that it must leave, for the sake of a disk. */
  evicted: readonly string[];
  size: number;
  /** The bytes a second that are written to it. */
  rate: number;
  obstacle: PartitionObstacle | undefined;
}

/** The broker list lacks it, or has it as fenced or as not answering. */
export const isDown = ({ state }: Host) => state === "stale" || state === "dead";

/** Keeps every partition, since a balance depends on all of them. */
export class Partitions implements BlockSink {
  readonly #cluster: ScannedCluster;
  readonly #layouts: Layouts;
  readonly #partitions: Partition[] = [];
  #topic = "";

  constructor(cluster: ScannedCluster) {
    this.#cluster = cluster;
    this.#layouts = new Layouts(cluster);
  }

  file({ view, start, end }: FileName): void {
    this.#topic = textIn(view, start, end);
  }

  block(block: PartitionBlock): void {
    const { hosts } = this.#cluster;
    const replicas = new Array<string>(block.count);
    let outOfSync: readonly string[] = NOTHING;
    let lost: readonly string[] = NOTHING;
    let hasObservers = false;
    for (let index = 0; index < block.count; index++) {
      const { name } = hosts[block.hostIds[index]!]!;
      const role = block.roles[index]!;
      replicas[index] = name;
      hasObservers ||= (role & OBSERVER) !== 0;
      if ((role & (IN_SYNC | OFFLINE)) !== IN_SYNC) outOfSync = [...outOfSync, name];
      if (role & OFFLINE) lost = [...lost, name];
    }
    this.#partitions.push({
      name: partitionName(this.#topic, block.partition),
      topic: this.#topic,
      topicId: block.topicId,
      partition: block.partition,
      replicas,
      outOfSync,
      lagging: outOfSync,
      leader: hosts[block.leader]?.name,
      minIsr: block.writeQuorum,
      layout: this.#layouts.tallyOf(block).layout,
      lost,
      evicted: NOTHING,
      size: 0,
      rate: 0,
      obstacle: obstacleTo(block, hasObservers),
    });
  }

  /** Call it after the scan: only then is it known which brokers are down. */
  finish(): Partition[] {
    const down = new Set(namesOf(this.#cluster.hosts.filter(isDown)));
    for (const partition of this.#partitions.filter(({ lost }) => down.size + lost.length > 0)) {
      const { replicas, outOfSync, lost } = partition;
      partition.lagging = replicas.filter((name) => down.has(name) || outOfSync.includes(name));
      partition.lost = lost.filter((name) => !down.has(name));
    }
    return this.#partitions;
  }
}

/** From a name such as `orders-3` to its place in the listing. One map of all names is far slower. */
export function partitionFinder(partitions: readonly Partition[]) {
  const byTopic = new Map<string, number[]>();
  partitions.forEach(({ topic, partition }, index) => {
    remembered(byTopic, topic, () => [])[partition] = index;
  });
  return (name: string): number | undefined => {
    const dash = name.lastIndexOf("-");
    return byTopic.get(name.slice(0, dash))?.[Number(name.slice(dash + 1))];
  };
}

export function markLost(partitions: readonly Partition[], logDirs: readonly BrokerLogs[] = []) {
  for (const report of logDirs) {
    const [name, kept] = [`${report.broker}`, survivorsOn(report)];
    for (const partition of kept ? partitions : NOTHING) {
      if (!partition.replicas.includes(name) || kept!.has(partition.name)) continue;
      for (const list of ["lost", "outOfSync", "lagging"] as const)
        partition[list] = [...new Set([...partition[list], name])];
    }
  }
}

function obstacleTo(block: PartitionBlock, hasObservers: boolean): PartitionObstacle | undefined {
  if (block.countIn(READABLE) === 0) return "missing";
  if (block.pinned || hasObservers) return "constrained";
  if (block.reassigning) return "reassigning";
  if (block.writeQuorum !== block.minIsr) return "min-isr-capped";
  return block.unverified ? "stray-isr" : undefined;
}

/** Why a partition stays as it is. */
export const REASONS = {
  ...HARMS,
  constrained: () =>
    "Confluent's placement constraints decide where these replicas go. Move them with Confluent's own tools.",
  reassigning: () => "A reassignment is under way. Wait for it or cancel it, then plan again.",
  "stray-isr": () =>
    "The Isr names a broker that holds no replica. List the topics again; if it stays, ask the controller's log why.",
  "failed-disk": (lagging: string) =>
    `A replica is on a disk that has failed, and no other broker may take it. Replace the disk or take it out of log.dirs, and restart broker ${lagging}: it then copies what it lacks.`,
  "disk-full": () =>
    "Neither another disk of the broker nor another broker can take the replica on the disk to empty. Add space.",
  excluded: () => "The choice of `topics` and `except` leaves them out.",
  "too-few-hosts": () =>
    "The replication factor is higher than the number of brokers that can take replicas. Add brokers, or lower `replication`.",
};

export type PartitionObstacle = keyof typeof REASONS;
