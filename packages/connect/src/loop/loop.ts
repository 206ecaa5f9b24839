import type { Problem } from "@topo/audit";
import { isTopoError } from "@topo/core";
import { duration } from "topo-internal";
import { type Clock, REAL_CLOCK } from "./clock";
import type { Decision, Executor } from "./executor";

export interface LoopOptions {
  /** The most milliseconds to go on with no headway. */
  readonly wait: number;
  /** Told of each kind of problem that has lasted a few seconds. */
  readonly onProblem?: (problem: Problem) => void;
  /** Milliseconds after which a problem that goes on is told again. Default never. */
  readonly remind?: number;
  readonly signal?: AbortSignal;
  readonly clock?: Clock;
}

export interface Outcome<Seen, Memory> {
  readonly done: boolean;
  /** Why it is not done. The last is `timeout` or `interrupted`, if that is what ended it. */
  readonly obstacles: readonly Problem[];
  readonly memory: Memory;
  /** The last look that succeeded. */
  readonly seen: Seen | undefined;
}

const PAUSE = { least: 1000, most: 5000 };
/** Servers hear of a change one by one, so a problem counts only when it has lasted this long. */
const SETTLING = 3000;
/** Through a vendor's scripts, a single poll can outlast any limit. */
const FEWEST_POLLS = 3;
const REFUSALS = ["not-allowed", "invalid-setting"];
const INTERRUPTED = { code: "interrupted", message: "Interrupted." };

/** Polls an executor until it is done, meets a lasting problem, runs out of time or is stopped. */
export async function runExecutor<Seen, Memory, Action>(
  executor: Executor<Seen, Memory, Action>,
  memory: Memory,
  { wait, onProblem, remind = Infinity, signal, clock = REAL_CLOCK }: LoopOptions,
): Promise<Outcome<Seen, Memory>> {
  let seen: Seen | undefined;
  let headway = { time: clock.now(), polls: 0 };
  let wasDone = false;
  let ages = new Map<string, { since: number; toldAt?: number }>();
  const isStopped = () => signal?.aborted && !executor.mustFinish?.(memory);
  const stop = (obstacles: readonly Problem[]) => ({ done: false, obstacles, memory, seen });

  while (!isStopped()) {
    const started = clock.now();
    let decision: Decision<Memory, Action> | undefined;
    const failures: Problem[] = [];
    try {
      seen = await executor.look(memory);
      if (isStopped()) break;
      const now = clock.now();
      const timing = { now, idle: now - headway.time, lookTook: now - started };
      decision = executor.decide(seen, memory, timing);
      memory = decision.memory;
      if (decision.hasAdvanced) headway = { time: now, polls: 0 };
      for (const action of decision.actions ?? []) await executor.act(action);
    } catch (error) {
      failures.push(problemFrom(error));
    }
    const problems = firstOfEachKind([...(decision?.problems ?? []), ...failures]);
    // A refusal is an answer, and needs no time to settle.
    if (failures[0]?.lasting) return stop(failures);
    // A look takes several requests, so a single one may be of two moments.
    const isDone = decision?.isDone === true && problems.length === 0;
    if (isDone && wasDone) return { done: true, obstacles: [], memory, seen };
    wasDone = isDone;

    const now = clock.now();
    ages = new Map(problems.map(({ code }) => [code, ages.get(code) ?? { since: now }]));
    const settled = problems.filter(({ code }) => now - ages.get(code)!.since >= SETTLING);
    if (!decision?.isBusy && settled.some(({ lasting }) => lasting)) return stop(problems);
    for (const problem of settled) {
      const age = ages.get(problem.code)!;
      if (age.toldAt !== undefined && now - age.toldAt < remind) continue;
      age.toldAt = now;
      onProblem?.(problem);
    }

    const idle = now - headway.time;
    if (++headway.polls > FEWEST_POLLS && idle >= wait && !isDone) {
      const message = `Gave up after ${duration(idle / 1000)} with no headway. \`wait\` sets that limit.`;
      return stop([...problems, { code: "timeout", message }]);
    }
    const pause = decision?.pause ?? Math.min(Math.max(PAUSE.least, now - started), PAUSE.most);
    const longest = Math.max(PAUSE.least, wait - idle);
    await clock.sleep(Math.min(pause, longest), signal?.aborted ? undefined : signal);
  }
  return stop([INTERRUPTED]);
}

const firstOfEachKind = (problems: readonly Problem[]) =>
  problems.filter(({ code }, at) => problems.findIndex((other) => other.code === code) === at);

/** A request that fails is tried again at the next poll, unless refused. Any other error is a bug. */
export function problemFrom(error: unknown): Problem {
  if (!isTopoError(error)) throw error;
  const { code, message } = error as Problem;
  return REFUSALS.includes(code) ? { code, message, lasting: true } : { code, message };
}
