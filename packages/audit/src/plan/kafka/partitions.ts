import { NOTHING } from "topo-internal";
import { Shapes } from "../../audit/shapes";
import type { Survey } from "../../audit/survey";
import type { Member } from "../../cluster/member";
import { type Block, type FileName, IN_SYNC, OBSERVER, READABLE } from "../../listing/block";
import { textIn } from "../../listing/bytes";
import type { Planner } from "../planner";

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
  readonly lagging: readonly string[];
  readonly leader: string | undefined;
  /** `min.insync.replicas`, if it is known. */
  readonly quorum: number | undefined;
  readonly isMisplaced: boolean;
  size: number;
  hold: Hold | undefined;
}

/** The broker list lacks it, or has it as fenced or as not answering. */
export const isDown = ({ state }: Member) => state === "stale";

/** Keeps every partition, since a balance depends on all of them, and plans once it has the last. */
export class Partitions<Result> implements Planner<Result> {
  readonly #survey: Survey;
  readonly #plan: (partitions: Partition[]) => Result;
  readonly #shapes: Shapes;
  readonly #partitions: Partition[] = [];
  #topic = "";

  constructor(survey: Survey, plan: (partitions: Partition[]) => Result) {
    this.#survey = survey;
    this.#plan = plan;
    this.#shapes = new Shapes(survey.fleet);
  }

  file({ view, start, end }: FileName): void {
    this.#topic = textIn(view, start, end);
  }

  block(block: Block): void {
    const { fleet, system, rules } = this.#survey;
    const replicas = new Array<string>(block.count);
    let outOfSync: readonly string[] = NOTHING;
    let lagging: readonly string[] = NOTHING;
    let hasObservers = false;
    for (let index = 0; index < block.count; index++) {
      const broker = fleet.members[block.hosts[index]!]!;
      const { name } = broker;
      const role = block.roles[index]!;
      replicas[index] = name;
      hasObservers ||= (role & OBSERVER) !== 0;
      if ((role & IN_SYNC) === 0) outOfSync = [...outOfSync, name];
      if ((role & IN_SYNC) === 0 || isDown(broker)) lagging = [...lagging, name];
    }
    this.#partitions.push({
      name: `${this.#topic}-${block.partition}`,
      topic: this.#topic,
      partition: block.partition,
      replicas,
      outOfSync,
      lagging,
      leader: fleet.members[block.leader]?.name,
      quorum: system.writeQuorum(block),
      isMisplaced: rules.isMisReplicated(this.#shapes.tallyOf(block).shape),
      size: 0,
      hold: holdOn(block, hasObservers),
    });
  }

  finish(): Result {
    return this.#plan(this.#partitions);
  }
}

function holdOn(block: Block, hasObservers: boolean): Hold | undefined {
  if (block.countIn(READABLE) === 0) return "missing";
  if (block.constrained || hasObservers) return "constrained";
  return block.reassigning ? "reassigning" : undefined;
}
