import type { StoredPlan } from "@topo/audit";
import type { ApplyOptions, ApplyResult, PlanPreview } from "@topo/connect";
import { byteSize, counted, duration, someOf } from "topo-internal";
import type { Context } from "../context";

const BAR = 16;
const LOG_INTERVAL_MS = 15_000;
/** Kafka lists neither KRaft's log nor the disk of a directory, and fills its emptiest directory first. */
const BEFORE_PULLING =
  "First look at the disk: it must hold no other log directory, and no __cluster_metadata-0. That is KRaft's log, which a controller must not lose; move it, and set metadata.log.dir. New partitions may still go there, so run this again just before the restart.";

/** A bar on a terminal, and a line now and then in a log. */
export function applyViews(context: Context, { stages }: StoredPlan, rollback: boolean) {
  const titleOf = (stage: number) =>
    `${rollback ? "Undoing stage" : "Stage"} ${stage} of ${stages.length}`;
  let loggedAt = 0;
  return {
    onProblem: ({ message }) => context.warn(message),
    onStage: (stage, partitions) =>
      context.note(`${titleOf(stage)}: ${counted(partitions, "partition")}`),
    onProgress({ stage, bytes, copied, rate, secondsLeft = 0 }) {
      const pace = rate ? `, ${byteSize(rate)}/s, ${duration(secondsLeft)} left` : "";
      const figures = `${byteSize(copied)} of ${byteSize(bytes)} copied${pace}`;
      const bar = "#".repeat(Math.floor((BAR * copied) / (bytes || 1))).padEnd(BAR, "-");
      context.progress(`[${bar}] ${figures}`);
      if (context.showsProgress || Date.now() - loggedAt < LOG_INTERVAL_MS) return;
      context.note(`${titleOf(stage)}: ${figures}`);
      loggedAt = Date.now();
    },
  } satisfies Partial<ApplyOptions>;
}

const brokerIds = (ids: readonly number[]) =>
  `${ids.length === 1 ? "broker" : "brokers"} ${someOf(ids.map(String), ids.length)}`;

/** What the operator is asked to agree to. */
export function previewLines(
  { stages, copies, diskMoves, bytes, dropped, leaderChanges, seconds }: PlanPreview,
  { feasible, drained, drainedDisks = [], throttle: planned = Infinity }: StoredPlan,
  {
    server,
    rollback,
    throttle = planned,
  }: { server: string; rollback: boolean; throttle?: number },
): string[] {
  const parts: [count: number, noun: string, deed: string][] = [
    [copies, "replica", "copy"],
    [diskMoves, "replica", "move to another disk"],
    [dropped, "replica", "delete"],
    [leaderChanges, "preferred leader", "change"],
  ];
  const work = parts.flatMap(([count, noun, deed]) =>
    count > 0 ? `${counted(count, noun)} to ${deed}` : [],
  );
  const time = seconds >= 1 ? `, which takes at least ${duration(seconds)}` : "";
  const pace =
    throttle === Infinity ? "with no throttle" : `at ${byteSize(throttle)}/s for each broker`;
  const emptied = [
    ...(drained.length > 0 ? [brokerIds(drained)] : []),
    ...drainedDisks.map(({ broker, path }) => `${path} of broker ${broker}`),
  ];
  return [
    !rollback && emptied.length > 0 && `The plan drains ${emptied.join(" and ")}.`,
    !rollback && !feasible && "NOT FEASIBLE: it makes only part of the change. See summary.txt.",
    `${counted(stages, "stage")} left${work.length > 0 ? `: ${work.join(", ")}` : ""}.`,
    bytes > 0 && `That is ${byteSize(bytes)}${time}.`,
    `To be ${rollback ? "undone" : "carried out"} on ${server}, ${pace}.`,
  ].filter((line) => line !== false);
}

export function applyVerdict({ done, mayStop, mayPull }: ApplyResult, rollback: boolean): string[] {
  if (!done) return ["NOT DONE: it stopped short. Do not remove any broker or disk."];
  if (rollback) return ["Rolled back: every partition of the plan is on the brokers it began on."];
  return [
    `All stages are done.${mayStop.length > 0 ? ` You may stop ${brokerIds(mayStop)}.` : ""}`,
    ...mayPull.map(
      ({ broker, path }) =>
        `${path} of broker ${broker} holds no replica. Take it out of log.dirs and restart the broker; then you may pull the disk.`,
    ),
    ...(mayPull.length > 0 ? [BEFORE_PULLING] : []),
  ];
}
