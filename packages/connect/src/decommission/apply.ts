import { foreignPlan, type Problem, type StoredHdfsPlan } from "@topo/audit";
import { TopoError } from "@topo/core";
import { SWITCH_TO_JSON } from "@topo/inventory";
import {
  ANYTHING,
  BOUND,
  CALLBACK,
  FLAG,
  OBJECT,
  type OptionKinds,
  optionFault,
  someOf,
} from "topo-internal";
import { type LoopOptions, problemFrom, REAL_CLOCK, runExecutor } from "../loop/index";
import type { HdfsControl } from "./control";
import { decide } from "./decide";
import { type Goal, goalOf, type Host } from "./goal";
import { edited, fileOf } from "./hosts-file";
import { problem } from "./problems";
import type { HdfsProgress } from "./progress";
import { withCure } from "./stalls";
import { type Answer, answersOf, otherChanges, standingsOf } from "./standing";
import { type Action, FIRST_MEMORY, type Finding, type HdfsStage, type Question } from "./state";

/** The exclude file, or the JSON hosts file, for a run to edit. */
export interface HostsFileAccess {
  readonly name: string;
  read(): Promise<Uint8Array>;
  /** Replaces it in one step. */
  write(text: string): Promise<void>;
  /** Copies it to a NameNode's machine, where that NameNode reads `path`. */
  deliver?(host: string, path: string | undefined, signal: AbortSignal): Promise<void>;
}

export interface HdfsApplyOptions extends Partial<Pick<LoopOptions, "wait" | "signal" | "clock">> {
  /** Without it, the run changes nothing: `onStage` says what to change, and it watches. */
  readonly hostsFile?: HostsFileAccess;
  readonly rollback?: boolean;
  /** The time of day, in milliseconds since 1970. */
  readonly time?: () => number;
  readonly onStage?: (stage: HdfsStage) => void;
  readonly onProgress?: (progress: HdfsProgress) => void;
  readonly onProblem?: (problem: Problem) => void;
  readonly onFsck?: (topic: Question["topic"]) => void;
}

export interface HdfsApplyResult {
  readonly done: boolean;
  /** The hosts whose machines may be switched off. */
  readonly mayStop: readonly string[];
  /** When maintenance ends, if this run set that time. */
  readonly until?: string;
  readonly obstacles: readonly Problem[];
  readonly warnings: readonly Problem[];
}

const OPTIONS: OptionKinds<HdfsApplyOptions> = {
  hostsFile: OBJECT,
  rollback: FLAG,
  wait: BOUND,
  signal: ANYTHING,
  clock: OBJECT,
  time: CALLBACK,
  onStage: CALLBACK,
  onProgress: CALLBACK,
  onProblem: CALLBACK,
  onFsck: CALLBACK,
};
const WAIT = 600_000;
const LONGEST_DELIVERY = 3_600_000;
/** Between two runs of fsck pass this many milliseconds, and four times as long as one took. */
const REST = 10_000;

const addressesOf = (hosts: readonly Host[]) => hosts.map(({ address }) => address);
const labelsOf = (hosts: readonly Host[]) => hosts.map(({ label }) => label);

/**
 * Throws unless the plan is this cluster's, and the hosts file is fit for it. It changes nothing,
 * and gives the hosts that a run would change.
 */
export async function checkHdfsPlan(
  control: HdfsControl,
  plan: StoredHdfsPlan,
  options: HdfsApplyOptions = {},
): Promise<string[]> {
  const fault = optionFault(options, OPTIONS);
  if (fault) throw new TopoError("invalid-option", fault);
  const { hostsFile, rollback, time = Date.now } = options;
  const goal = goalOf(plan, rollback);
  const nameNodes = await control.everyNameNode();
  const answers = answersOf(nameNodes);
  const silences = nameNodes.flatMap(({ error }) => error ?? []);
  if (answers.length === 0) throw new TopoError("cannot-read", silences.join(" "));
  // A NameNode that has restarted has forgotten a stopped host, which a rollback must still return.
  const known =
    rollback && plan.blockPools.length > 0
      ? plan.hosts
      : answers.flatMap(({ dataNodes }) => dataNodes);
  const foreign = foreignPlan(plan, {
    blockPools: answers.map(({ blockPoolId }) => blockPoolId),
    addresses: known.map(({ address }) => address),
  });
  if (foreign) throw new TopoError("unrelated-inputs", [foreign, ...silences].join(" "));
  const plain = answers.find((one) => fileOf(one).form === "plain");
  if (plain && goal.change === "maintenance") {
    throw new TopoError("invalid-setting", `${plain.name} reads plain lists. ${SWITCH_TO_JSON}`);
  }
  const faults = otherChanges(goal, standingsOf(goal, answers));
  if (hostsFile) {
    const until = goal.window && time() + goal.window;
    const edit = { file: hostsFile.name, content: await hostsFile.read(), until, time: time() };
    faults.push(...edited(goal, answers, { ...edit, hosts: goal.stages.flat() }).problems);
  }
  if (faults[0]) throw new TopoError("unrelated-inputs", faults[0].message);
  return labelsOf(goal.stages.flat());
}

function sparedBy({ spared }: Goal): Problem[] {
  const message = `Not returned to service, as they had left it before this plan was made: ${someOf(labelsOf(spared))}.`;
  return spared.length > 0 ? [problem("other-change", message)] : [];
}

/** Decommissions a plan's hosts, puts them in maintenance, or returns them to service. */
export async function applyHdfsPlan(
  control: HdfsControl,
  plan: StoredHdfsPlan,
  options: HdfsApplyOptions = {},
): Promise<HdfsApplyResult> {
  const { hostsFile, signal, wait = WAIT, time = Date.now, clock = REAL_CLOCK } = options;
  await checkHdfsPlan(control, plan, options);
  const goal = goalOf(plan, options.rollback);
  const hosts = goal.stages.flat();
  if (hosts.length === 0)
    return { done: true, mayStop: [], obstacles: [], warnings: sparedBy(goal) };
  const nameNodes = hostsFile ? answersOf(await control.everyNameNode()) : [];
  const active = nameNodes.find(({ state }) => state === "active");
  if (active) await control.mayRefresh(active);
  const refreshed = new Map<string, number>();
  const achieved: { written?: string; failure?: Problem; finding?: Finding } = {};
  let verdict: Awaited<ReturnType<HdfsControl["mayStop"]>> | undefined;

  async function obstaclesTo({ topic, hosts }: Question) {
    options.onFsck?.(topic);
    if (topic === "stop") {
      verdict = await control.mayStop(addressesOf(hosts), signal);
      return verdict.obstacles.map(withCure);
    }
    const { obstacles, warnings } = await control.mayLeave(addressesOf(hosts), signal);
    const open = warnings.filter(({ code }) => topic === "stall" && code === "open-blocks");
    return [...obstacles, ...open];
  }

  async function answer(question: Question) {
    const started = clock.now();
    const obstacles = await obstaclesTo(question).catch((error) => [problemFrom(error)]);
    const now = clock.now();
    achieved.finding = { question, obstacles, expires: now + Math.max(REST, 4 * (now - started)) };
  }

  /** No NameNode is refreshed before all have the file, so that a failure leaves them agreed. */
  async function change(stage: number, text: string, nameNodes: readonly Answer[]) {
    const { name, read, write, deliver } = hostsFile!;
    let step = `Writing ${name}`;
    try {
      if (text !== Buffer.from(await read()).toString()) await write(text);
      achieved.written = text;
      const copies = new Map(nameNodes.map((one) => [`${one.host} ${fileOf(one).path}`, one]));
      for (const one of deliver ? copies.values() : []) {
        step = `Delivering ${name} to ${one.host}`;
        const limit = AbortSignal.timeout(Math.ceil(Math.min(wait, LONGEST_DELIVERY)));
        await deliver!(
          one.host,
          fileOf(one).path,
          signal ? AbortSignal.any([signal, limit]) : limit,
        );
      }
      for (const one of nameNodes) {
        step = `Refreshing ${one.name}`;
        await control.refresh(one);
        refreshed.set(one.name, stage);
      }
    } catch (error) {
      const message = `${step} failed. ${problemFrom(error).message} The change may be half made.`;
      achieved.failure = problem("command-failed", message);
    }
  }

  const outcome = await runExecutor(
    {
      async look() {
        const nameNodes = await control.everyNameNode();
        const file = hostsFile && { name: hostsFile.name, content: await hostsFile.read() };
        return { ...achieved, refreshed, nameNodes, file, time: time() };
      },
      decide: (seen, memory, timing) => decide(goal, wait, seen, memory, timing),
      async act(action: Action) {
        if (action.type === "ask") await answer(action.question);
        else if (action.type === "change")
          await change(action.stage, action.text, action.nameNodes);
        else if (action.type === "begin") options.onStage?.(action.stage);
        else if (action.type === "progress") options.onProgress?.(action.progress);
        else options.onProblem?.(action.advice);
      },
    },
    FIRST_MEMORY,
    { wait, signal, clock, onProblem: options.onProblem },
  );
  const { done, obstacles, memory } = outcome;
  const said = done ? verdict : undefined;
  const free = hosts.filter(({ address }) => said && !said.keepOn.includes(address));
  return {
    done,
    mayStop: labelsOf(free),
    until: hostsFile && memory.until ? new Date(memory.until).toISOString() : undefined,
    // A signal during a delivery ends the run before the next look.
    obstacles: [...new Set([achieved.failure ?? [], obstacles].flat())],
    warnings: [...sparedBy(goal), ...(said?.quorums ?? [])],
  };
}
