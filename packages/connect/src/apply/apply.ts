import type { Problem, StoredPlan } from "@topo/audit";
import { someOf } from "topo-internal";
import type { KafkaCluster } from "../kafka/cluster";
import { type Clock, problemFrom, runExecutor } from "../loop/index";
import { shortfalls } from "./checks";
import type { CopyProgress } from "./copying";
import { type Action, decide, type Memory, writing } from "./decide";
import { type Choices, prepare } from "./preview";
import { type Code, problem } from "./problems";
import type { Session } from "./session";
import { stoppable } from "./stoppable";
import type { Setting, ThrottleRecord } from "./throttle-record";
import {
  foreignThrottles,
  idOf,
  isReachable,
  outstanding,
  ownerOf,
  reconcile,
  type ThrottleMemory,
  usage,
} from "./throttles";
import type { Seen } from "./view";

export interface ApplyOptions extends Choices {
  /** The most milliseconds to go on with no headway. Default two minutes. */
  readonly wait?: number;
  /** Must keep the record through a crash. It is called before the cluster is first changed. */
  readonly save: (record: ThrottleRecord) => Promise<void>;
  readonly onStage?: (stage: number, partitions: number) => void;
  readonly onProgress?: (progress: CopyProgress) => void;
  /** Told once of each problem that lasts a few seconds. */
  readonly onProblem?: (problem: Problem) => void;
  readonly signal?: AbortSignal;
  readonly clock?: Clock;
}

export interface ApplyResult {
  /** True only if the cluster was read back, and the whole change holds. */
  readonly done: boolean;
  /** The drained brokers that hold nothing, and whose machines nothing else needs. */
  readonly mayStop: readonly number[];
  /** The drained log directories that hold nothing. */
  readonly mayPull: readonly { readonly broker: number; readonly path: string }[];
  /** Why it is not done. */
  readonly obstacles: readonly Problem[];
  readonly warnings: readonly Problem[];
}

const DEFAULT_WAIT = 120_000;
const TIDY_WAIT = 5000;

/** Carries out a plan, or undoes it, from wherever the cluster stands. */
export async function applyPlan(
  cluster: KafkaCluster,
  plan: StoredPlan,
  options: ApplyOptions,
): Promise<ApplyResult> {
  const { record, onStage, onProgress, onProblem, signal, clock, wait = DEFAULT_WAIT } = options;
  const { request, session } = await prepare(cluster, plan, options);
  const { route } = request;
  const first = record?.settings ?? [];
  const told = new Set<string>();
  let hasSaved = false;
  async function save(settings: readonly Setting[]): Promise<void> {
    await options.save({ version: 1, clusterId: session.clusterId, settings: [...settings] });
    hasSaved = true;
  }

  async function act(action: Action): Promise<unknown> {
    switch (action.kind) {
      case "stage":
        return onStage?.(action.stage, plan.stages[action.stage - 1]!.length);
      case "progress":
        return onProgress?.(action.progress);
      case "warn":
        if (!told.has(action.warning.code)) onProblem?.(action.warning);
        return told.add(action.warning.code);
      case "throttle":
        await save(action.settings);
        return session.write(action.writes);
      default:
        if (!hasSaved) await save(first);
        return cluster[action.kind](action.parts);
    }
  }

  const { done, obstacles, memory, seen } = await runExecutor<Seen, Memory, Action>(
    {
      look: (memory) => session.look(request, memory),
      decide: (seen, memory, timing) => decide(request, seen, memory, timing),
      act,
    },
    {
      furthest: new Map(),
      throttles: { settings: first, confirmed: new Set(), foreign: new Set() },
    },
    { wait, onProblem, signal, clock },
  );
  const { throttles } = memory;
  const last = done ? seen : await tidyUp(session, throttles, act, clock);
  const left = last ? outstanding(throttles.settings, last) : throttles.settings;
  const warnings = throttleWarnings(throttles, left, last);
  if (left.length < throttles.settings.length)
    await save(left).catch((error) => warnings.push(problemFrom(error)));
  const ended = { done, mayStop: [], mayPull: [], obstacles, warnings };
  if (!done) return ended;
  if (route.rollback) {
    const ends = [...route.paths.values()].map((path) => path.at(-1)!);
    return { ...ended, warnings: [...shortfalls(ends, route, seen!.view), ...warnings] };
  }
  const { ids, reasons } = await stoppable(cluster, plan);
  const mayPull = plan.drainedDisks ?? [];
  return { ...ended, mayStop: ids, mayPull, warnings: [...reasons, ...warnings] };
}

/** After a stop, puts back the throttles that no copy is using. Gives the last look that can be trusted. */
async function tidyUp(
  session: Session,
  throttles: ThrottleMemory,
  act: (action: Action) => Promise<unknown>,
  clock: Clock | undefined,
): Promise<Seen | undefined> {
  const { settings } = throttles;
  if (settings.length === 0) return undefined;
  // A request that was just sent may not show yet, so only the second look in a row counts.
  const { memory } = await runExecutor<Seen, { idle?: Set<string>; trusted?: Seen }, Action>(
    {
      look: async () => session.read(await session.view(), settings),
      decide(seen, memory) {
        if (seen.view.doubts.length > 0) return { memory };
        const isInUse = usage(seen);
        const idle = new Set(settings.filter((each) => !isInUse(each)).map(idOf));
        const mayLift = (id: string) => idle.has(id) && memory.idle?.has(id) === true;
        const actions = writing(reconcile(seen, throttles, [], (each) => mayLift(idOf(each))));
        const trusted = memory.idle && seen;
        return { memory: { idle, trusted }, actions, isDone: trusted && actions.length === 0 };
      },
      act,
    },
    {},
    { wait: TIDY_WAIT, clock },
  );
  return memory.trusted;
}

function throttleWarnings(
  memory: ThrottleMemory,
  left: readonly Setting[],
  seen?: Seen,
): Problem[] {
  const named = (code: Code, owners: readonly string[], words: (list: string) => string) => {
    const hosts = [...new Set(owners)];
    return hosts.length > 0 ? [problem(code, words(someOf(hosts, 10)), { hosts })] : [];
  };
  const isCopying = seen && left.filter((each) => isReachable(each, seen.view)).some(usage(seen));
  const copying = "Kafka goes on with the copies that have begun, under their throttle.";
  return [
    ...(isCopying ? [problem("copying", copying)] : []),
    ...named(
      "throttles-left",
      left.map(ownerOf),
      (list) =>
        `This plan's throttle is still set on ${list}. To restore what was there, run topo apply on this folder again, with the brokers up.`,
    ),
    ...named(
      "throttles-kept",
      seen ? foreignThrottles(memory, seen) : [],
      (list) => `Throttles that this plan did not set are in place on ${list}.`,
    ),
  ];
}
