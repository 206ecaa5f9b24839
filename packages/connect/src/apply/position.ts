import type { StoredPlan } from "@topo/audit";
import { partitionName, remembered } from "topo-internal";
import type { Assignment } from "../kafka/cluster";
import { type LivePartition, type View, without } from "./view";

/** One partition's part of a stage, in the direction of the run. `replicas` is where it goes. */
export interface Step extends Assignment {
  readonly name: string;
  /** As the plan numbers it, from 1. */
  readonly stage: number;
  readonly from: readonly number[];
}

export interface Position {
  /** Steps that Kafka is carrying out. */
  readonly running: Step[];
  /** Steps that Kafka is carrying out the other way, for an earlier run. */
  readonly reversed: Step[];
  /** The steps of the first stage that has some yet to begin. */
  readonly next: Step[];
  /** The last step of each partition that has made one, and is at rest. */
  readonly made: Step[];
  /** How partitions of the plan differ from anything that the plan would leave. */
  readonly strayed: string[];
  /** Whether any partition has come further than at any earlier poll. */
  readonly hasAdvanced: boolean;
}

/** The phases of a step, in order. A cancelled step leaves the old brokers in another order. */
const PHASES = ["reversed", "misordered", "running", "made"] as const;
type Place = readonly [index: number, phase: (typeof PHASES)[number]];

const isSameList = (a: readonly number[], b: readonly number[]) =>
  a.length === b.length && a.every((id, at) => id === b[at]);
const isSameSet = (a: readonly number[], b: readonly number[]) =>
  a.length === b.length && a.every((id) => b.includes(id));

/** Kafka cancels a move by dropping the new brokers from its list, which the kept ones head. */
function isCancelled(replicas: readonly number[], from: readonly number[], to: readonly number[]) {
  const kept = to.filter((id) => from.includes(id));
  return (
    isSameSet(replicas, from) && !isSameSet(from, to) && kept.every((id, at) => id === replicas[at])
  );
}

function placeOf(path: readonly Step[], live: LivePartition): Place | undefined {
  const { replicas, adding, removing } = live;
  const find = (phase: Place[1], fits: (step: Step) => boolean): Place | undefined => {
    const index = path.findLastIndex(fits);
    return index < 0 ? undefined : [index, phase];
  };
  if (adding.length + removing.length > 0) {
    const [origin, target] = [without(replicas, adding), without(replicas, removing)];
    return (
      find(
        "running",
        (step) => isSameSet(origin, step.from) && isSameList(target, step.replicas),
      ) ??
      find("reversed", (step) => isSameSet(origin, step.replicas) && isSameList(target, step.from))
    );
  }
  const first = path[0]!;
  return (
    find("made", (step) => isSameList(replicas, step.replicas)) ??
    find("misordered", (step) => isCancelled(replicas, step.replicas, step.from)) ??
    (isSameList(replicas, first.from) ? [-1, "made"] : undefined) ??
    find("misordered", (step) => isCancelled(replicas, step.from, step.replicas))
  );
}

/** Finds how far a plan has come from the cluster alone, so that a run may be killed at any time. */
export class Route {
  /** Each partition's steps, in the order of the run. */
  readonly paths = new Map<string, Step[]>();
  readonly #furthest = new Map<string, number>();
  readonly #direction: number;

  constructor({ partitions, stages }: StoredPlan, rollback: boolean) {
    this.#direction = rollback ? -1 : 1;
    const held = new Map(partitions.map(({ name, replicas }) => [name, replicas]));
    for (const [at, stage] of stages.entries()) {
      for (const { topic, partition, replicas } of stage) {
        const name = partitionName(topic, partition);
        const step = { name, topic, partition, stage: at + 1, from: held.get(name)!, replicas };
        held.set(name, replicas);
        const path = remembered(this.paths, name, () => []);
        if (rollback) path.unshift({ ...step, from: replicas, replicas: step.from });
        else path.push(step);
      }
    }
  }

  locate({ partitions }: View): Position {
    const steps = { running: [] as Step[], reversed: [] as Step[], made: [] as Step[] };
    const waiting: Step[] = [];
    const strayed: string[] = [];
    let hasAdvanced = false;
    for (const [name, path] of this.paths) {
      const live = partitions.get(name);
      const place = live && placeOf(path, live);
      if (!place) {
        strayed.push(differenceIn(name, live));
        continue;
      }
      const [index, phase] = place;
      // A reversed step may end before it is cancelled, so it counts as not begun.
      const rank = phase === "reversed" ? 3 * index : 3 * index + PHASES.indexOf(phase);
      const furthest = this.#furthest.get(name) ?? -Infinity;
      // Whoever cancelled a move had a reason, so it is not begun again in the same run.
      if (rank < furthest) {
        strayed.push(`${name} was cancelled or moved back by someone else`);
        continue;
      }
      hasAdvanced ||= rank > furthest;
      this.#furthest.set(name, rank);
      if (phase === "misordered") waiting.push(path[index]!);
      else if (index >= 0) steps[phase].push(path[index]!);
      if (phase === "made" && index + 1 < path.length) waiting.push(path[index + 1]!);
    }
    const turnOf = ({ stage }: Step) => stage * this.#direction;
    const first = waiting.reduce((least, step) => Math.min(least, turnOf(step)), Infinity);
    const next = waiting.filter((step) => turnOf(step) === first);
    return { ...steps, next, strayed, hasAdvanced };
  }
}

export function differenceIn(name: string, live: LivePartition | undefined): string {
  if (!live) return `${name} is gone`;
  return live.adding.length + live.removing.length > 0
    ? `${name} is being reassigned by someone else`
    : `${name} is now on brokers ${live.replicas}`;
}
