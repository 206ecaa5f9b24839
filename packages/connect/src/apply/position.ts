// How far a plan has come is found from the cluster alone, so that a run may be killed at any time.

import type { LivePartition } from "../kafka/state";
import { type DiskMove, type Route, replicaName, type Step } from "./route";
import { logFinder, type Seen, type View, without } from "./view";

export interface Work {
  readonly steps: readonly Step[];
  readonly diskMoves: readonly DiskMove[];
}

export interface Position {
  /** What Kafka is carrying out. */
  readonly running: Work;
  /** Steps that Kafka is carrying out the other way, for an earlier run. */
  readonly reversed: readonly Step[];
  /** Of the first stage that has some, what has yet to begin. */
  readonly next: Work;
  /** The steps of every stage that are not over. */
  readonly left: readonly Step[];
  /** The last step of each partition that has made one, and is at rest. */
  readonly made: readonly Step[];
  /** How partitions of the plan differ from anything that the plan would leave. */
  readonly strayed: readonly string[];
  /** The furthest that each partition, and each replica that changes disks, has come in this run. */
  readonly furthest: Furthest;
  readonly hasAdvanced: boolean;
}

export type Furthest = ReadonlyMap<string, number>;

export const isEmpty = ({ steps, diskMoves }: Work) => steps.length + diskMoves.length === 0;
export const stageOf = ({ steps, diskMoves }: Work) => (steps[0] ?? diskMoves[0])!.stage;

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

/** Without `dirs`, it tells of the moves between brokers alone. */
export function locate(
  route: Route,
  { view, dirs }: { view: View; dirs?: Seen["dirs"] },
  before: Furthest = new Map(),
): Position {
  const steps = { running: [] as Step[], reversed: [] as Step[], made: [] as Step[] };
  const waiting = { steps: [] as Step[], diskMoves: [] as DiskMove[] };
  const moving: DiskMove[] = [];
  const left: Step[][] = [];
  const strayed = new Map<string, string>();
  const furthest = new Map(before);
  let hasAdvanced = false;
  /** Whoever cancelled a move had a reason, so it is not begun again in the same run. */
  function holdsGround(name: string, what: string, rank: number): boolean {
    const best = before.get(what) ?? -Infinity;
    if (rank < best) strayed.set(name, `${what} was cancelled or moved back by someone else`);
    else furthest.set(what, rank);
    hasAdvanced ||= rank > best;
    return rank >= best;
  }

  for (const [name, path] of route.paths) {
    const live = view.partitions.get(name);
    const place = live && !isNamesake(route, live) && placeOf(path, live);
    if (!place) {
      strayed.set(name, differenceIn(route, name, live));
      continue;
    }
    const [index, phase] = place;
    // A reversed step may end before it is cancelled, so it counts as not begun.
    if (!holdsGround(name, name, 3 * index + PHASES.indexOf(phase))) continue;
    if (phase !== "misordered" && index >= 0) steps[phase].push(path[index]!);
    const rest = path.slice(phase === "made" ? index + 1 : index);
    left.push(rest);
    if (rest[0] && (phase === "made" || phase === "misordered")) waiting.steps.push(rest[0]);
  }

  const logOf = dirs && logFinder({ dirs });
  for (const [replica, move] of logOf ? route.diskMoves : []) {
    const { name, broker, dir } = move;
    if (strayed.has(name) || !view.partitions.get(name)!.replicas.includes(broker)) continue;
    // The disk that a rollback names for a copy is no reason to wait for a replica that is not found.
    const isCopy = ({ stage, from }: Step) => stage === move.stage && !from.includes(broker);
    if (route.rollback && !logOf!(broker, name) && route.paths.get(name)!.some(isCopy)) continue;
    const future = logOf!(broker, name, true);
    const isMade = !future && logOf!(broker, name)?.dir === dir;
    const isMoving = future?.dir === dir;
    if (dirs!.has(broker) && !holdsGround(name, replica, isMade ? 2 : Number(isMoving))) continue;
    if (!isMade) (isMoving ? moving : waiting.diskMoves).push(move);
  }

  const turnOf = ({ stage }: Step | DiskMove) => (route.rollback ? -stage : stage);
  const turns = [...waiting.steps, ...waiting.diskMoves].map(turnOf);
  const turn = turns.reduce((least, each) => Math.min(least, each), Infinity);
  const next = waiting.steps.filter((step) => turnOf(step) === turn);
  // A new replica is made in its directory, and needs no move.
  const arriving = next.flatMap(({ name, from, replicas }) =>
    without(replicas, from).flatMap((id) => route.diskMoves.get(replicaName(name, id)) ?? []),
  );
  const due = waiting.diskMoves.filter((move) => turnOf(move) === turn);
  return {
    running: { steps: steps.running, diskMoves: moving },
    reversed: steps.reversed,
    next: { steps: next, diskMoves: [...due, ...arriving] },
    left: left.flat(),
    made: steps.made,
    strayed: [...strayed.values()],
    furthest,
    hasAdvanced,
  };
}

/** A topic that was deleted and created again has the old name, and a new id. */
export function isNamesake({ topicIds }: Route, { topic, topicId }: LivePartition): boolean {
  const planned = topicIds.get(topic);
  return planned !== undefined && topicId !== undefined && planned !== topicId;
}

export function differenceIn(route: Route, name: string, live: LivePartition | undefined): string {
  if (!live) return `${name} is gone`;
  if (isNamesake(route, live)) return `${live.topic} was deleted and created again`;
  return live.adding.length + live.removing.length > 0
    ? `${name} is being reassigned by someone else`
    : `${name} is now on brokers ${live.replicas}`;
}
