import { NOTHING } from "topo-internal";
import { type Shape, Shapes } from "../../audit/shapes";
import type { Fleet } from "../../cluster/fleet";
import { type Member, namesOf } from "../../cluster/member";
import {
  type Block,
  type BlockSink,
  type FileName,
  IN_SYNC,
  OBSERVER,
  READABLE,
} from "../../listing/block";
import { textIn } from "../../listing/bytes";

/** Why a partition stays as it is. `holds.ts` has the words for each. */
export type Hold =
  | "missing"
  | "constrained"
  | "reassigning"
  | "excluded"
  | "too-few-hosts"
  | "min-isr"
  | "min-isr-unknown"
  | "broker-down"
  | "lagging"
  | "unknown-rack"
  | "fewer-racks";

/** Brokers are named by their ids, as text. */
export interface Partition {
  /** Kafka's own name for it, such as `orders-3`. */
  readonly name: string;
  readonly topic: string;
  readonly partition: number;
  readonly replicas: readonly string[];
  readonly outOfSync: readonly string[];
  /** Those, and the replicas on brokers that are down, which may or may not still be in sync. */
  lagging: readonly string[];
  readonly leader: string | undefined;
  /** `min.insync.replicas`, if it is known. */
  readonly quorum: number | undefined;
  readonly shape: Shape;
  size: number;
  hold: Hold | undefined;
}

/** The broker list lacks it, or has it as fenced or as not answering. */
export const isDown = ({ state }: Member) => state === "stale";

/** Keeps every partition, since a balance depends on all of them. It passes over HDFS's blocks. */
export class Partitions implements BlockSink {
  readonly #fleet: Fleet;
  readonly #shapes: Shapes;
  readonly #partitions: Partition[] = [];
  #isKafka = false;
  #topic = "";

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
    this.#shapes = new Shapes(fleet);
  }

  begin(system: string): void {
    this.#isKafka = system === "kafka";
  }

  file({ view, start, end }: FileName): void {
    if (this.#isKafka) this.#topic = textIn(view, start, end);
  }

  block(block: Block): void {
    if (!this.#isKafka) return;
    const { members, system } = this.#fleet;
    const replicas = new Array<string>(block.count);
    let outOfSync: readonly string[] = NOTHING;
    let hasObservers = false;
    for (let index = 0; index < block.count; index++) {
      const { name } = members[block.hosts[index]!]!;
      const role = block.roles[index]!;
      replicas[index] = name;
      hasObservers ||= (role & OBSERVER) !== 0;
      if ((role & IN_SYNC) === 0) outOfSync = [...outOfSync, name];
    }
    this.#partitions.push({
      name: `${this.#topic}-${block.partition}`,
      topic: this.#topic,
      partition: block.partition,
      replicas,
      outOfSync,
      lagging: outOfSync,
      leader: members[block.leader]?.name,
      quorum: system.writeQuorum(block),
      shape: this.#shapes.tallyOf(block).shape,
      size: 0,
      hold: holdOn(block, hasObservers),
    });
  }

  /** Call it after the survey: only then is it known which brokers are down. */
  finish(): Partition[] {
    const down = new Set(namesOf(this.#fleet.members.filter(isDown)));
    if (down.size === 0) return this.#partitions;
    for (const partition of this.#partitions) {
      const { replicas, outOfSync } = partition;
      partition.lagging = replicas.filter((name) => down.has(name) || outOfSync.includes(name));
    }
    return this.#partitions;
  }
}

function holdOn(block: Block, hasObservers: boolean): Hold | undefined {
  if (block.countIn(READABLE) === 0) return "missing";
  if (block.constrained || hasObservers) return "constrained";
  return block.reassigning ? "reassigning" : undefined;
}
