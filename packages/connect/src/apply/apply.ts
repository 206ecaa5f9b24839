import type { Problem, StoredPlan } from "@topo/audit";
import { isTopoError, TopoError } from "@topo/core";
import { duration, groupBy, someOf } from "topo-internal";
import type { KafkaCluster } from "../kafka/cluster";
import { type Clock, REAL_CLOCK } from "../loop/clock";
import * as checks from "./checks";
import { type CopyProgress, copiesOf, diskProblems, Meter, stalled } from "./copying";
import { type Position, Route, type Step } from "./position";
import { isReachable, ThrottleKeeper, type ThrottleRecord } from "./throttles";
import { problemOf, type View, viewOf } from "./view";

export interface ApplyOptions {
  readonly rollback?: boolean;
  /** Bytes a second for each broker, in place of the plan's. `Infinity` is no throttle. */
  readonly throttle?: number;
  readonly allowNewTopics?: boolean;
  /** The most milliseconds to go on with no headway. Default two minutes. */
  readonly wait?: number;
  /** What an earlier run last saved. */
  readonly record?: ThrottleRecord;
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
  /** The drained brokers that hold nothing, and are known not to be controllers. */
  readonly mayStop: readonly number[];
  /** Why it is not done. */
  readonly obstacles: readonly Problem[];
  readonly warnings: readonly Problem[];
}

const POLL = { least: 1000, most: 5000 };
const DEFAULT_WAIT = 120_000;
/** Brokers hear of a change one by one, so a problem is believed only when it lasts this long. */
const SETTLING = 3000;
/** Kafka meters a throttle over 11 seconds, and may copy nothing for that long. */
const STALL = 15_000;
/** Through Kafka's scripts, a single poll can outlast any of these times. */
const FEWEST_POLLS = 3;
/** Problems that no waiting cures. */
const LASTING = ["changed", "new-topics", "min-isr", "not-drained", "not-feasible"];

/** Carries out a plan, or undoes it, from wherever the cluster stands. */
export function applyPlan(cluster: KafkaCluster, plan: StoredPlan, options: ApplyOptions) {
  return new Run(cluster, plan, options).toEnd();
}

/** Each poll reads the cluster and does the one thing that is due. No poll trusts the one before. */
class Run {
  readonly #cluster: KafkaCluster;
  readonly #plan: StoredPlan;
  readonly #options: ApplyOptions;
  readonly #clock: Clock;
  readonly #listed: checks.Listed;
  readonly #route: Route;
  readonly #stages: ReadonlyMap<number, Step[]>;
  readonly #throttles: ThrottleKeeper;
  readonly #meter = new Meter();
  #view!: View;
  #stage = 0;
  #hasSaved = false;
  #headway = { time: 0, polls: 0 };
  /** Since when each problem of the last poll has lasted, by its code. */
  #lasting = new Map<string, { since: number; isTold: boolean }>();

  constructor(cluster: KafkaCluster, plan: StoredPlan, options: ApplyOptions) {
    this.#cluster = cluster;
    this.#plan = plan;
    this.#options = options;
    this.#clock = options.clock ?? REAL_CLOCK;
    this.#listed = new Map(plan.partitions.map((each) => [each.name, each]));
    this.#route = new Route(plan, options.rollback ?? false);
    this.#stages = groupBy([...this.#route.paths.values()].flat(), ({ stage }) => stage);
    this.#throttles = new ThrottleKeeper(cluster, options.record?.settings ?? [], () =>
      this.#save(),
    );
  }

  async toEnd(): Promise<ApplyResult> {
    const { signal, wait = DEFAULT_WAIT } = this.#options;
    await this.#look();
    this.#advance();
    let proofs = 0;
    for (let isFirst = true; ; isFirst = false) {
      const started = this.#clock.now();
      const { problems, state } = await this.#poll(isFirst).catch((error) => ({
        problems: [failure(error)],
        state: "failed",
      }));
      // A snapshot takes several requests, so a single one may be of two moments.
      proofs = state === "ended" && problems.length === 0 ? proofs + 1 : 0;
      if (proofs === 2) return this.#success();
      const believed = this.#believed(problems);
      if (signal?.aborted) return this.#stop([{ code: "interrupted", message: "Interrupted." }]);
      const isHopeless = state !== "copying" && believed.some(({ code }) => LASTING.includes(code));
      if (isHopeless) return this.#stop(problems);
      for (const problem of believed) this.#tell(problem);
      if (++this.#headway.polls > FEWEST_POLLS && this.#idle > wait && proofs === 0) {
        const message = `Gave up after ${duration(this.#idle / 1000)} with no headway. --wait sets that limit.`;
        return this.#stop([...problems, { code: "timeout", message }]);
      }
      const spent = this.#clock.now() - started;
      await this.#clock.sleep(Math.min(Math.max(POLL.least, spent), POLL.most));
    }
  }

  async #poll(isFirst: boolean) {
    const { rollback, allowNewTopics } = this.#options;
    const view = isFirst ? this.#view : await this.#look();
    if (view.doubts.length > 0) return { state: "failed", problems: view.doubts };
    const position = this.#route.locate(view);
    const { running, reversed, next, strayed } = position;
    if (position.hasAdvanced) this.#advance();
    if (running.length + reversed.length + next.length === 0) {
      return { state: "ended", problems: await this.#readBack(position) };
    }
    // A rollback is often wanted because the cluster is unwell, so it heeds only its own steps.
    const problems = rollback
      ? []
      : [
          ...checks.changed(strayed),
          ...checks.departures(this.#plan, this.#listed, this.#route, view),
          ...(allowNewTopics ? [] : checks.newPartitions(this.#listed, view)),
        ];
    try {
      if (reversed.length > 0) problems.push(...(await this.#cancel(reversed)));
      else if (running.length > 0) await this.#watch(running, problems);
      else await this.#begin(position, problems);
    } catch (error) {
      problems.push(failure(error));
    }
    return { state: running.length > 0 ? "copying" : "waiting", problems };
  }

  async #look(): Promise<View> {
    const view = await viewOf(this.#cluster);
    const { clusterId } = view;
    const known = [this.#plan.clusterId, this.#options.record?.clusterId, this.#view?.clusterId];
    const other = known.find((id) => id && clusterId && id !== clusterId);
    if (other) {
      const message = `The plan's folder is for cluster ${other}, but this is cluster ${clusterId}. Check --bootstrap-server.`;
      throw new TopoError("unrelated-inputs", message);
    }
    this.#view = view;
    return view;
  }

  async #cancel(steps: readonly Step[]): Promise<Problem[]> {
    const safe = steps.filter((step) => checks.isSafeToCancel(step, this.#view));
    if (safe.length > 0) await (await this.#toChange()).cancel(safe);
    return problemOf(
      "cannot-cancel",
      steps
        .filter((step) => !safe.includes(step))
        .map(({ name }) => `${name} needs its new replicas`),
      "Cancelling would leave too few in sync. Start the brokers that held it, or let the move end.",
    );
  }

  async #watch(steps: readonly Step[], problems: Problem[]): Promise<void> {
    const { stage } = steps[0]!;
    const view = this.#view;
    this.#announce(stage);
    problems.push(
      ...checks.brokersDown(
        steps.flatMap(({ replicas }) => replicas),
        view,
      ),
    );
    const dirs = await this.#logDirs(steps);
    const copies = copiesOf(steps, view, dirs);
    const reading = this.#meter.read(stage, copies, this.#clock.now());
    if (reading?.hasAdvanced) this.#advance();
    if (reading) this.#options.onProgress?.(reading.progress);
    problems.push(...diskProblems(copies, dirs));
    problems.push(
      ...stalled(copies.filter(({ to }) => this.#idle > STALL || !view.brokers.has(to))),
    );
    await this.#throttle(steps);
  }

  async #begin({ next, made }: Position, problems: Problem[]): Promise<void> {
    const view = this.#view;
    problems.push(...checks.dangers(next, view));
    if (problems.length === 0) {
      const dirs = await this.#logDirs(next);
      problems.push(...diskProblems(copiesOf(next, view, dirs), dirs));
    }
    if (problems.length > 0) {
      // A broker that comes back must not catch up under the last stage's throttle.
      if (!this.#throttles.areInUse(view)) await this.#throttles.hold(view);
      return;
    }
    // The last check insists on the leaders, so a failure here need not hold up the copying.
    if (next[0]!.stage !== this.#stage) await this.#elect(made).catch(failure);
    this.#announce(next[0]!.stage);
    // Setting throttles can take minutes, so a stage begins only on a poll that had none to set.
    if (await this.#throttle(next)) return;
    if (!this.#options.signal?.aborted) await (await this.#toChange()).reassign(next);
  }

  /** What keeps the change from holding, when no step is left to make. */
  async #readBack({ made, strayed }: Position): Promise<Problem[]> {
    const { rollback } = this.#options;
    const { drained, feasible } = this.#plan;
    const view = this.#view;
    if (strayed.length > 0) return checks.changed(strayed);
    await this.#throttles.restore(view);
    const stuck = this.#throttles.outstanding.filter((each) => isReachable(each, view));
    const problems = [
      ...problemOf(
        "throttle",
        stuck.map(({ owner, name }) => `${owner} ${name} keeps its throttle`),
        "Kafka has not taken the change.",
      ),
      ...problemOf("leaders", await this.#elect(made), "Kafka has not held the election."),
    ];
    if (rollback) return problems;
    if (!feasible && problems.length === 0) {
      const message =
        "Every stage is done, but the plan makes only part of the change. See summary.txt.";
      problems.push({ code: "not-feasible", message });
    }
    problems.push(...checks.shortfalls(made, this.#listed, view));
    if (drained.length > 0)
      problems.push(...checks.leftovers(drained, view, await this.#logDirs()));
    return problems;
  }

  async #elect(steps: readonly Step[]): Promise<string[]> {
    const misled = steps.filter(({ name, replicas: [preferred] }) => {
      const { leader, isr } = this.#view.partitions.get(name)!;
      return leader !== preferred && isr.includes(preferred!) && this.#view.brokers.has(preferred!);
    });
    if (misled.length > 0) await (await this.#toChange()).electLeaders(misled);
    return misled.map(({ name, replicas }) => `${name} is not led by broker ${replicas[0]}`);
  }

  async #success(): Promise<ApplyResult> {
    const drained = this.#options.rollback ? [] : this.#plan.drained;
    const quorum = drained.length > 0 && (await this.#cluster.controllers().catch(() => {}));
    const voters = drained.filter((id) => !quorum || quorum.voters.some((each) => each.id === id));
    const role = quorum ? "it is a controller" : "whether it is a controller could not be read";
    const roles = voters.map((id) => `broker ${id} holds no replica, but ${role}`);
    const lagging = this.#options.rollback
      ? checks.shortfalls(
          [...this.#route.paths.values()].map((path) => path.at(-1)!),
          this.#listed,
          this.#view,
        )
      : [];
    return {
      done: true,
      mayStop: drained.filter((id) => !voters.includes(id)),
      obstacles: [],
      warnings: [
        ...problemOf("controller", roles, "Do not stop a controller that its quorum needs."),
        ...lagging,
        ...this.#throttleWarnings(),
      ],
    };
  }

  async #stop(obstacles: readonly Problem[]): Promise<ApplyResult> {
    const warnings: Problem[] = [];
    for (let tries = 0; tries < FEWEST_POLLS && this.#throttles.outstanding.length > 0; tries++) {
      try {
        // A request that has just failed may yet show its effect.
        await this.#clock.sleep(POLL.least);
        const view = await this.#look();
        if (view.doubts.length > 0) continue;
        if (this.#throttles.areInUse(view)) {
          const message = "Kafka goes on with the copies that have begun, under their throttle.";
          warnings.push({ code: "copying", message });
          break;
        }
        await this.#throttles.restore(view);
      } catch (error) {
        failure(error);
      }
    }
    warnings.push(...this.#throttleWarnings());
    return { done: false, mayStop: [], obstacles: distinct(obstacles), warnings };
  }

  #throttleWarnings(): Problem[] {
    const { outstanding, kept } = this.#throttles;
    const left = [...new Set(outstanding.map(({ owner, name }) => `${owner} ${name}`))];
    const named = (code: string, owners: string[], words: (list: string) => string) =>
      owners.length > 0 ? [{ code, message: words(someOf(owners, 10)), hosts: owners }] : [];
    return [
      ...named(
        "throttles-left",
        left,
        (list) =>
          `This plan's throttle is still set on ${list}. To restore what was there, run topo apply on this folder again, with the brokers up.`,
      ),
      ...named(
        "throttles-kept",
        [...kept],
        (list) => `Throttles that this plan did not set are in place on ${list}.`,
      ),
    ];
  }

  /** The throttles cover the whole stage, so that they need not change as its partitions end. */
  async #throttle(steps: readonly Step[]): Promise<boolean> {
    const copies = steps.some(({ name, replicas }) => {
      const live = this.#view.partitions.get(name)!;
      return live.adding.length > 0 || replicas.some((id) => !live.replicas.includes(id));
    });
    if (!copies) return false;
    const whole = [...new Set(steps.map(({ stage }) => stage))].flatMap(
      (at) => this.#stages.get(at)!,
    );
    return this.#throttles.hold(this.#view, whole, this.#options.throttle ?? this.#plan.throttle);
  }

  /** Of the brokers that take part in some steps, or of all. */
  #logDirs(steps?: readonly Step[]) {
    const ids = steps && new Set(steps.flatMap(({ from, replicas }) => [...from, ...replicas]));
    return this.#cluster.logDirs(
      [...this.#view.brokers.keys()].filter((id) => ids?.has(id) ?? true),
    );
  }

  async #save(): Promise<void> {
    const { outstanding: settings } = this.#throttles;
    await this.#options.save({ version: 1, clusterId: this.#view.clusterId, settings });
    this.#hasSaved = true;
  }

  async #toChange(): Promise<KafkaCluster> {
    if (!this.#hasSaved) await this.#save();
    return this.#cluster;
  }

  #announce(stage: number): void {
    if (stage !== this.#stage) this.#options.onStage?.(stage, this.#stages.get(stage)!.length);
    this.#stage = stage;
  }

  #advance(): void {
    this.#headway = { time: this.#clock.now(), polls: 0 };
  }

  get #idle(): number {
    return this.#clock.now() - this.#headway.time;
  }

  #believed(problems: readonly Problem[]): Problem[] {
    const now = this.#clock.now();
    const since = (code: string) => this.#lasting.get(code) ?? { since: now, isTold: false };
    this.#lasting = new Map(problems.map(({ code }) => [code, since(code)]));
    return problems.filter(({ code }) => now - since(code).since >= SETTLING);
  }

  #tell(problem: Problem): void {
    const lasting = this.#lasting.get(problem.code)!;
    if (!lasting.isTold) this.#options.onProblem?.(problem);
    lasting.isTold = true;
  }
}

/** The first of each kind: two checks may find the same broker down. */
const distinct = (problems: readonly Problem[]) =>
  problems.filter(({ code }, at) => problems.findIndex((other) => other.code === code) === at);

/** A request that fails is tried again at the next poll. Any other error is a bug. */
function failure(error: unknown): Problem {
  if (isTopoError(error)) return { code: error.code, message: error.message };
  throw error;
}
