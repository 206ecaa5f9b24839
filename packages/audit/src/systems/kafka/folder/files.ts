import { optionsAsFlags } from "topo-internal";
import type * as v from "valibot";
import type { PlanFile } from "../../../plan/plan";
import type { KafkaPlan } from "../plan/plan";
import { reassignmentText } from "../plan/reassignment-text";
import { kafkaSummary } from "../plan/summary";
import { type PLAN, PLAN_FILE, VERSION, withPlanList } from "./format";

const RUN_SCRIPT = `#!/bin/sh
# Carries out the plan in this folder without asking. It takes the flags of topo apply.
command -v topo >/dev/null || { echo "This script needs topo on PATH." >&2; exit 2; }
exec topo apply --yes "$@" -- "$(dirname -- "$0")"
`;

function planText(plan: KafkaPlan, stages: string[]): string {
  const { listed, feasible, drained, drainedDisks, retired, replication, throttle } = plan;
  const choosesDisks = plan.stages.some(({ reassignment, rollback }) =>
    [...reassignment.partitions, ...rollback.partitions].some(({ log_dirs }) => log_dirs),
  );
  const stored: v.InferInput<typeof PLAN> = {
    version: choosesDisks || drainedDisks.length > 0 ? VERSION : 1,
    clusterId: listed.clusterId,
    feasible,
    drained: drained.map(Number),
    drainedDisks: drainedDisks.map(({ broker, path }) => ({ broker: Number(broker), path })),
    aliases:
      listed.aliases[0] &&
      listed.aliases.map(({ id, names }) => ({ id: Number(id), names: [...names] })),
    racks: listed.facts.map(({ id, rack, isUsable = true }) => ({
      id: Number(id),
      rack,
      isUsable,
    })),
    retired: retired.map(Number),
    replication,
    topics: Object.entries(listed.topicIds).map(([name, id]) => ({ name, id })),
    throttle: throttle && Math.ceil(throttle),
    stages,
    brokers: listed.brokers.map(({ id, location }) => ({ id: Number(id), location })),
    partitions: listed.partitions.map(({ name, replicas, lagging }) => ({
      name,
      replicas: replicas.map(Number),
      lagging: lagging.length > 0 ? lagging.map(Number) : undefined,
    })),
  };
  return `${JSON.stringify(stored)}\n`;
}

/** Operators read this file, so it names the command's flags. */
function summaryText(plan: KafkaPlan): string {
  return `${optionsAsFlags(kafkaSummary(plan).join("\n"))}\n`;
}

/** None when nothing changes. What makes the folder a plan is last, so it never meets half of one. */
export function kafkaFiles(plan: KafkaPlan): PlanFile[] {
  const { stages } = plan;
  if (stages.length === 0) return [];
  const digits = Math.max(3, String(stages.length).length);
  const nameOf = (kind: string, at: number) => `${kind}-${`${at + 1}`.padStart(digits, "0")}.json`;
  const stageNames = stages.map((_, at) => nameOf("stage", at));
  return withPlanList([
    ...stages.flatMap(({ reassignment, rollback }, at) => [
      { name: stageNames[at]!, text: reassignmentText(reassignment) },
      { name: nameOf("rollback", at), text: reassignmentText(rollback) },
    ]),
    { name: "summary.txt", text: summaryText(plan) },
    { name: PLAN_FILE, text: planText(plan, stageNames) },
    { name: "run.sh", text: RUN_SCRIPT, executable: true },
  ]);
}
