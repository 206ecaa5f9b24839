import type { RestartOptions } from "@topo/audit";
import { type Clock, runExecutor } from "../loop/index";
import type { Pulse, Restartable } from "./cluster";
import { type Action, decide, FIRST_MEMORY, type Memory, type Seen, serversIn } from "./decide";
import type { Host } from "./next-batch";

export interface RollingOptions {
  /** For each plan. The cluster's own quorums are added. */
  readonly batching: RestartOptions;
  /** The servers of `batching.done` that an earlier run restarted. They must be up at the end. */
  readonly restarted?: readonly string[];
  /** Restarts one host, or throws. The signal says that it is no longer waited for. */
  exec(host: Host, signal: AbortSignal): Promise<void>;
  /** Called when a host is back and has caught up. */
  onDone?(host: Host): Promise<void>;
  onNews?(line: string): void;
  /** Milliseconds for one batch, and for the wait before it. Default 30 minutes. */
  readonly wait?: number;
  /** `exec` returns only when the host and its quorum members are back, so no proof of a restart is sought. */
  readonly trustExec?: boolean;
  /** Stops before the next batch. */
  readonly signal?: AbortSignal;
  readonly clock?: Clock;
}

export interface RollingResult {
  /** Every host of the cluster has been restarted, now or as `done` says, and is still back. */
  readonly complete: boolean;
  /** The batches that were proved to be back. */
  readonly restarted: string[][];
  /** Why it is not complete. */
  readonly reason?: string;
}

const DEFAULT_WAIT = 1_800_000;
const NEWS_MS = 30_000;

/** Adds what a pulse knows of quorums to the options of a plan. */
export function withQuorums(
  options: RestartOptions,
  { quorums = [], last }: Pulse,
): RestartOptions {
  return { ...options, quorums: [...quorums, ...(options.quorums ?? [])], last };
}

/** Restarts a live cluster's hosts, one safe batch at a time, and plans anew before each. */
export async function rollingRestart(
  cluster: Restartable,
  options: RollingOptions,
): Promise<RollingResult> {
  const { batching, exec, onDone, onNews, wait = DEFAULT_WAIT, signal, clock } = options;
  const { trustExec = false, restarted = [] } = options;
  const request = { trustExec, restarted, done: batching.done ?? [] };
  const over = new AbortController();
  const ended = new Map<string, boolean>();
  const failures: string[] = [];
  let pulse: Pulse;

  async function look({ phase, batches }: Memory): Promise<Seen> {
    const commands = { ended: new Map(ended), failures: [...failures] };
    let planning: Seen["planning"];
    if (phase.name === "plan") {
      const before = await cluster.pulse();
      const done = [...request.done, ...serversIn(batches.flat())];
      planning = { before, plan: await cluster.plan(withQuorums({ ...batching, done }, before)) };
    }
    const hosts = phase.name === "restart" ? [...phase.away.keys()] : [];
    const awaited = hosts.filter(({ name }) => commands.ended.get(name) !== false);
    // A failed command may have stopped the very server that would answer.
    if (phase.name !== "restart" || awaited.length > 0)
      pulse = await cluster.pulse(serversIn(phase.name === "confirm" ? phase.hosts : awaited));
    return { ...commands, planning, pulse };
  }

  function start(host: Host): void {
    ended.delete(host.name);
    exec(host, over.signal).then(
      () => ended.set(host.name, true),
      (error) => {
        if (over.signal.aborted) return;
        ended.set(host.name, false);
        failures.push(`The command failed for ${host.name}, which may be down. ${error.message}`);
      },
    );
  }

  async function act(action: Action): Promise<void> {
    if (action.kind === "elect") await cluster.elect?.(action.servers);
    else if (action.kind === "start") {
      onNews?.(`Batch ${action.batch}: ${namesOf(action.hosts).join(" ")}`);
      action.hosts.forEach(start);
    } else {
      await onDone?.(action.host).catch((error) => failures.push(error.message));
      onNews?.(`${action.host.name} is back.`);
    }
  }

  const { done, obstacles, memory } = await runExecutor<Seen, Memory, Action>(
    {
      look,
      decide: (seen, memory, timing) => decide(request, seen, memory, timing),
      act,
      mustFinish: ({ phase }) => phase.name === "restart" || phase.name === "elect",
    },
    FIRST_MEMORY,
    {
      wait,
      signal,
      clock,
      remind: NEWS_MS,
      onProblem: ({ message, lasting }) => onNews?.(lasting ? message : `Waiting: ${message}`),
    },
  ).finally(() => over.abort());
  const batches = memory.batches.filter(({ length }) => length > 0).map(namesOf);
  if (done) return { complete: true, restarted: batches };
  const said = obstacles.toReversed().flatMap(({ code, message }) => {
    if (code === "failed") return [];
    return code === "interrupted" ? "Stopped as asked, between batches." : message;
  });
  return { complete: false, restarted: batches, reason: [...failures, ...said].join(" ") };
}

const namesOf = (hosts: readonly Host[]) => hosts.map(({ name }) => name);
