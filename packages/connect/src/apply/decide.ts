// Each poll does the one thing that is due: cancel, watch, begin a stage, or read the result back.
import type { Problem } from "@topo/audit";
import { groupBy } from "topo-internal";
import type { Assignment } from "../kafka/cluster";
import type { Decision, Timing } from "../loop/index";
import * as checks from "./checks";
import { type CopyProgress, copiesOf, diskProblems, type Meter, measure, stalled } from "./copying";
import { type Furthest, isEmpty, locate, type Position, stageOf, type Work } from "./position";
import { problem, problemOf } from "./problems";
import type { Route, Step } from "./route";
import type { Setting } from "./throttle-record";
import {
  fitting,
  ownerOf,
  reconcile,
  type ThrottleMemory,
  throttlesFor,
  usage,
  type Write,
} from "./throttles";
import type { Seen, View } from "./view";

export interface Request {
  readonly route: Route;
  /** Bytes a second, or `Infinity`. */
  readonly rate: number;
  readonly allowNewTopics: boolean;
}

export interface Memory {
  readonly furthest: Furthest;
  readonly throttles: ThrottleMemory;
  /** The last one that was announced. */
  readonly stage?: number;
  readonly meter?: Meter;
}

export type Action =
  | { readonly kind: "reassign" | "cancel" | "electLeaders"; readonly parts: readonly Assignment[] }
  | {
      readonly kind: "throttle";
      readonly writes: readonly Write[];
      readonly settings: readonly Setting[];
    }
  | { readonly kind: "stage"; readonly stage: number }
  | { readonly kind: "progress"; readonly progress: CopyProgress }
  | { readonly kind: "warn"; readonly warning: Problem };

type Next = Decision<Memory, Action>;

/** Kafka meters a throttle over 11 seconds, and may copy nothing for that long. */
const STALL = 15_000;

export function decide(request: Request, seen: Seen, last: Memory, timing: Timing): Next {
  const { route, allowNewTopics } = request;
  const { view } = seen;
  if (view.doubts.length > 0) return { memory: last, problems: view.doubts };
  const position = locate(route, seen, last.furthest);
  const { running, reversed, next, strayed, furthest, hasAdvanced } = position;
  const memory = { ...last, furthest };
  if (reversed.length === 0 && isEmpty(running) && isEmpty(next))
    return { ...readBack(route, seen, memory, position), hasAdvanced };
  // A rollback is often wanted because the cluster is unwell, so it heeds only its own steps.
  const upsets = route.rollback
    ? []
    : [
        ...checks.changed(strayed),
        ...checks.departures(route, view),
        ...(allowNewTopics ? [] : checks.newPartitions(route, view)),
      ];
  let due: Next;
  if (reversed.length > 0) due = cancel(view, memory, reversed);
  else if (isEmpty(running)) due = begin(request, seen, memory, position, upsets.length > 0);
  else due = watch(request, seen, memory, running, timing);
  return {
    ...due,
    problems: [...upsets, ...(due.problems ?? [])],
    hasAdvanced: hasAdvanced || due.hasAdvanced,
    isBusy: !isEmpty(running),
  };
}

function cancel(view: View, memory: Memory, steps: readonly Step[]): Next {
  const bySafety = groupBy(steps, (step) => checks.isSafeToCancel(step, view));
  const safe = bySafety.get(true);
  return {
    memory,
    actions: safe && [{ kind: "cancel", parts: safe }],
    problems: problemOf(
      "cannot-cancel",
      bySafety.get(false)?.map(({ name }) => `${name} needs its new replicas`) ?? [],
      "Cancelling would leave too few in sync. Start the brokers that held it, or let the move end.",
    ),
  };
}

function watch(
  { route, rate }: Request,
  seen: Seen,
  memory: Memory,
  work: Work,
  timing: Timing,
): Next {
  const { view } = seen;
  const stage = stageOf(work);
  const copies = copiesOf(work, seen);
  const reading = measure(memory.meter, copies, timing.now);
  // Only `--throttle none` lifts anything during a stage, and then only for the stage's own copies.
  const own = new Set([...work.steps, ...work.diskMoves].map(({ name }) => name));
  const isInUse = usage(seen, own);
  const mayLift = (setting: Setting) => rate === Infinity && !isInUse(setting);
  const throttles = reconcile(seen, memory.throttles, throttlesFor(work, rate), mayLift);
  const warnings = [
    ...problemOf(
      "throttle-removed",
      throttles.removed.map((owner) => `${owner} lost its throttle`),
      "It is being set again. To copy at full speed, run this with --throttle none.",
    ),
    ...problemOf(
      "throttle-changed",
      throttles.changed.map((owner) => `${owner} was given another rate`),
      "The copies go on at that rate.",
    ),
  ];
  const progress = reading && { ...reading.progress, stage };
  return {
    memory: {
      ...memory,
      stage,
      meter: reading?.meter ?? memory.meter,
      throttles: throttles.memory,
    },
    actions: [
      ...announcing(stage, memory),
      ...(progress ? [{ kind: "progress", progress } as const] : []),
      ...warnings.map((warning) => ({ kind: "warn", warning }) as const),
      ...writing(throttles),
    ],
    problems: [
      ...checks.brokersDown(
        work.steps.flatMap(({ replicas }) => replicas),
        view,
      ),
      ...diskProblems(copies, seen, route.rollback),
      ...stalled(
        copies.filter(({ to }) => timing.idle > STALL || !view.brokers.has(to)),
        route.rollback,
      ),
    ],
    hasAdvanced: reading?.hasAdvanced,
  };
}

function begin(
  { route, rate }: Request,
  seen: Seen,
  memory: Memory,
  { next, made }: Position,
  isUpset: boolean,
): Next {
  const { view } = seen;
  const steps = rate === Infinity ? next.steps : fitting(next.steps, seen, memory.throttles);
  const begun = new Set(steps);
  const later = new Set(next.steps.flatMap((step) => (begun.has(step) ? [] : step.name)));
  const work = { steps, diskMoves: next.diskMoves.filter(({ name }) => !later.has(name)) };
  const problems = [
    ...checks.dangers(steps, view),
    ...checks.brokersDown(
      work.diskMoves.map(({ broker }) => broker),
      view,
    ),
    ...diskProblems(copiesOf(work, seen), seen, route.rollback),
  ];
  // While it waits, a broker that comes back must not catch up under the last stage's throttle.
  const mustWait = isUpset || problems.length > 0;
  const throttles = settle(seen, memory, mustWait ? [] : throttlesFor(work, rate));
  if (mustWait) return { ...throttles, problems };
  const stage = stageOf(work);
  // The last check insists on the leaders, so one try is enough here.
  const opening = stage === memory.stage ? [] : electing(misled(made, view));
  // Setting throttles can take minutes, so a stage begins only on a poll that had none to set.
  const isThrottled = throttles.actions.length === 0;
  const start: Action = { kind: "reassign", parts: assignmentsOf(work, view) };
  return {
    memory: { ...throttles.memory, stage, meter: undefined },
    actions: [
      ...announcing(stage, memory),
      ...opening,
      ...(isThrottled ? [start] : throttles.actions),
    ],
    problems: throttles.problems,
  };
}

/** What keeps the change from holding, when no step is left to make. */
function readBack(route: Route, seen: Seen, memory: Memory, { made, strayed }: Position): Next {
  const { feasible } = route.plan;
  if (strayed.length > 0) return { memory, problems: checks.changed(strayed) };
  const throttles = settle(seen, memory, []);
  const unelected = misled(made, seen.view);
  const problems = [
    ...throttles.problems,
    ...problemOf(
      "leaders",
      unelected.map(({ name, replicas }) => `${name} is not led by broker ${replicas[0]}`),
      "Kafka has not held the election.",
    ),
  ];
  if (!route.rollback) {
    const part =
      "Every stage is done, but the plan makes only part of the change. See summary.txt.";
    if (!feasible && problems.length === 0) problems.push(problem("not-feasible", part));
    problems.push(...checks.shortfalls(made, route, seen.view));
    problems.push(...checks.leftovers(route, seen), ...checks.leftoversOnDisks(route, seen));
  }
  const actions = [...throttles.actions, ...electing(unelected)];
  return { memory: throttles.memory, actions, problems, isDone: true };
}

/** Between stages: the wanted throttles, and no other of topo's that no copy is using. */
function settle(seen: Seen, memory: Memory, wanted: readonly Write[]) {
  const isInUse = usage(seen);
  const throttles = reconcile(seen, memory.throttles, wanted, (setting) => !isInUse(setting));
  return {
    memory: { ...memory, throttles: throttles.memory },
    actions: writing(throttles),
    problems: problemOf(
      "throttle",
      throttles.writes.map((write) => `${ownerOf(write)} does not show its new throttle`),
      "Kafka has not taken the change, or something else undoes it.",
    ),
  };
}

export function writing({ writes, memory }: ReturnType<typeof reconcile>): Action[] {
  return writes.length > 0 ? [{ kind: "throttle", writes, settings: memory.settings }] : [];
}

const announcing = (stage: number, memory: Memory): Action[] =>
  stage === memory.stage ? [] : [{ kind: "stage", stage }];

const electing = (parts: readonly Step[]): Action[] =>
  parts.length > 0 ? [{ kind: "electLeaders", parts }] : [];

/** Those whose preferred leader could lead, and does not. */
const misled = (steps: readonly Step[], { partitions, brokers }: View) =>
  steps.filter(({ name, replicas: [preferred] }) => {
    const { leader, isr } = partitions.get(name)!;
    return leader !== preferred && isr.includes(preferred!) && brokers.has(preferred!);
  });

function assignmentsOf({ steps, diskMoves }: Work, { partitions }: View): Assignment[] {
  const targets = new Map(steps.map(({ name, replicas }) => [name, replicas]));
  const moves = groupBy(diskMoves, ({ name }) => name);
  return [...new Set([...targets.keys(), ...moves.keys()])].map((name) => {
    const { topic, partition, replicas: held } = partitions.get(name)!;
    const replicas = targets.get(name) ?? held;
    const own = moves.get(name);
    const logDirs =
      own && replicas.map((id) => own.find(({ broker }) => broker === id)?.dir ?? "any");
    return { topic, partition, replicas, logDirs };
  });
}
