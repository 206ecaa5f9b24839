import { NOTHING, partitionName } from "topo-internal";
import { textIn } from "../../../bytes/bytes";
import { type BlockSink, type FileName, READABLE } from "../../../model/block";
import type { ScannedCluster } from "../../../model/cluster";
import { type Host, namesOf } from "../../../model/host";
import { type Layout, Layouts } from "../../../scan/layouts";
import { IN_SYNC, OBSERVER, type PartitionBlock } from "../topics/feed";
import type { PartitionObstacle } from "./reasons";

/** Brokers are named by their ids, as text. */
export interface Partition {
  /** Kafka's own name for it, such as `orders-3`. */
  readonly name: string;
  readonly topic: string;
  readonly topicId: string | undefined;
  readonly partition: number;
  readonly replicas: readonly string[];
  readonly outOfSync: readonly string[];
  /** Those, and the replicas on brokers that are down, which may or may not still be in sync. */
  lagging: readonly string[];
  readonly leader: string | undefined;
  /** `min.insync.replicas`, if it is known. */
  readonly minIsr: number | undefined;
  readonly layout: Layout;
  size: number;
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
    let hasObservers = false;
    for (let index = 0; index < block.count; index++) {
      const { name } = hosts[block.hostIds[index]!]!;
      const role = block.roles[index]!;
      replicas[index] = name;
      hasObservers ||= (role & OBSERVER) !== 0;
      if ((role & IN_SYNC) === 0) outOfSync = [...outOfSync, name];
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
      size: 0,
      obstacle: obstacleTo(block, hasObservers),
    });
  }

  /** Call it after the scan: only then is it known which brokers are down. */
  finish(): Partition[] {
    const down = new Set(namesOf(this.#cluster.hosts.filter(isDown)));
    if (down.size === 0) return this.#partitions;
    for (const partition of this.#partitions) {
      const { replicas, outOfSync } = partition;
      partition.lagging = replicas.filter((name) => down.has(name) || outOfSync.includes(name));
    }
    return this.#partitions;
  }
}

function obstacleTo(block: PartitionBlock, hasObservers: boolean): PartitionObstacle | undefined {
  if (block.countIn(READABLE) === 0) return "missing";
  if (block.pinned || hasObservers) return "constrained";
  if (block.reassigning) return "reassigning";
  if (block.writeQuorum !== block.minIsr) return "min-isr-capped";
  return block.unverified ? "stray-isr" : undefined;
}
