import type { Problem, StoredPlan } from "@topo/audit";
import { remembered, someOf, sum } from "topo-internal";
import type { KafkaCluster } from "../kafka/cluster";
import { copiesOf, uncheckedBrokers } from "./copying";
import type { Request } from "./decide";
import { refuseHarm } from "./judge";
import { locate } from "./position";
import { problem } from "./problems";
import { routeOf } from "./route";
import { Session } from "./session";
import type { ThrottleRecord } from "./throttle-record";
import { throttlesFor } from "./throttles";
import { logFinder, without } from "./view";

export interface Choices {
  readonly rollback?: boolean;
  /** Bytes a second for each broker, in place of the plan's. `Infinity` is no throttle. */
  readonly throttle?: number;
  readonly allowNewTopics?: boolean;
  /** What an earlier run last saved. */
  readonly record?: ThrottleRecord;
}

/** What is left of a plan, from its stage files as they stand and the cluster as it is. */
export interface PlanPreview {
  readonly stages: number;
  /** New replicas, and replicas that go to another disk of their broker. */
  readonly copies: number;
  readonly diskMoves: number;
  readonly bytes: number;
  /** Replicas to delete with no replacement. */
  readonly dropped: number;
  readonly leaderChanges: number;
  /** The least that the throttle allows. */
  readonly seconds: number;
  readonly warnings: readonly Problem[];
}

/** Refuses another cluster's plan, a harmful stage and an account that lacks a right. */
export async function prepare(cluster: KafkaCluster, plan: StoredPlan, options: Choices) {
  const { rollback = false, allowNewTopics = false, throttle = plan.throttle, record } = options;
  const route = routeOf(plan, rollback);
  const request: Request = { route, rate: throttle ?? Infinity, allowNewTopics };
  const session = new Session(cluster, [plan.clusterId, record?.clusterId]);
  const view = await session.view();
  const { left } = locate(route, { view });
  // A stage that has been made is judged too, since "done" would vouch for it.
  refuseHarm(route, [...route.paths.values()].flat(), view);
  const work = { steps: left, diskMoves: [...route.diskMoves.values()] };
  const throttles = throttlesFor(work, request.rate);
  const topics = throttles.flatMap(({ owner, name }) => (owner === "topic" ? name : []));
  await cluster.checkRights?.({
    alter: left.length + work.diskMoves.length > 0,
    throttles: throttles.length > 0 ? [...new Set(topics)] : undefined,
  });
  return { request, session, view, left };
}

/** Makes the refusals of `applyPlan`, changes nothing, and says what it would do. */
export async function previewPlan(
  cluster: KafkaCluster,
  plan: StoredPlan,
  options: Choices = {},
): Promise<PlanPreview> {
  const { request, session, view, left } = await prepare(cluster, plan, options);
  const seen = await session.read(view, [], [...view.brokers.keys()]);
  const logOf = logFinder(seen);
  const diskMoves = [...request.route.diskMoves.values()].filter(({ name, broker, dir }) => {
    const log = view.partitions.get(name)?.replicas.includes(broker) && logOf(broker, name);
    return log && log.dir !== dir;
  });
  const underWay = [...request.route.diskMoves.values()].filter(({ name, broker }) =>
    logOf(broker, name, true),
  );
  const copies = left.flatMap(({ name, stage, from, replicas }) => {
    const { leader } = view.partitions.get(name)!;
    const size = logOf(leader, name)?.size ?? 0;
    return without(replicas, from).map((to) => ({
      stage,
      size,
      ends: [`from ${leader}`, `to ${to}`],
    }));
  });
  const moves = diskMoves.map(({ name, stage, broker }) => ({
    stage,
    size: logOf(broker, name)!.size,
    ends: [`within ${broker}`],
  }));
  // The throttle limits what each broker sends, receives and moves, so a stage takes the longest of those.
  const loads = new Map<number, Map<string, number>>();
  for (const { stage, size, ends } of [...copies, ...moves]) {
    const load = remembered(loads, stage, () => new Map<string, number>());
    for (const end of ends) load.set(end, (load.get(end) ?? 0) + size);
  }
  const unchecked = uncheckedBrokers(copiesOf({ steps: left, diskMoves }, seen), seen).map(String);
  const message = `Free space is unchecked on broker ${someOf(unchecked, 10)}: neither Kafka's scripts nor releases before 3.3 tell it. See that the copies fit.`;
  return {
    stages: new Set([...left, ...diskMoves, ...underWay].map(({ stage }) => stage)).size,
    copies: copies.length,
    diskMoves: moves.length,
    bytes: sum([...copies, ...moves].map(({ size }) => size)),
    dropped: sum(left.map(({ from, replicas }) => Math.max(0, from.length - replicas.length))),
    leaderChanges: new Set(
      left.flatMap(({ name, from, replicas }) => (from[0] === replicas[0] ? [] : name)),
    ).size,
    seconds: sum([...loads.values()].map((load) => Math.max(...load.values()))) / request.rate,
    warnings: [
      ...view.doubts,
      ...(unchecked.length > 0 ? [problem("unchecked-space", message, { hosts: unchecked })] : []),
    ],
  };
}
