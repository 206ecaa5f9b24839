import * as v from "valibot";
import { WHOLE } from "../../../model/json";
import type { PlanFile } from "../../../plan/plan";

/** Version 2 is for plans that choose disks, which an earlier topo would run without them. */
export const VERSION = 2;
export const PLAN_FILE = "plan.json";
/** Names the other files of a plan, so that the next plan replaces those and no others. */
export const PLAN_LIST = "plan-files.txt";

/** A plan's files with their list in front, unless they have it, or there are none. */
export function withPlanList(files: readonly PlanFile[]): PlanFile[] {
  if (files.length === 0 || files.some(({ name }) => name === PLAN_LIST)) return [...files];
  return [{ name: PLAN_LIST, text: files.map(({ name }) => `${name}\n`).join("") }, ...files];
}

const REPLICAS = v.pipe(
  v.array(WHOLE),
  v.check((ids) => ids.length > 0 && new Set(ids).size === ids.length),
);

export const STAGE = v.object({
  partitions: v.array(
    v.object({
      topic: v.string(),
      partition: WHOLE,
      replicas: REPLICAS,
      log_dirs: v.optional(v.array(v.string())),
    }),
  ),
});

export const PLAN = v.object({
  version: v.picklist([1, VERSION]),
  /** Absent in a plan made from exports. */
  clusterId: v.optional(v.string()),
  feasible: v.boolean(),
  drained: v.array(WHOLE),
  drainedDisks: v.optional(v.array(v.object({ broker: WHOLE, path: v.string() }))),
  /** A table's other names for the machines of drained brokers. A controller may go by one. */
  aliases: v.optional(v.array(v.object({ id: WHOLE, names: v.array(v.string()) }))),
  /** What the stages are judged by. The first folders of version 1 have none of these three. */
  racks: v.optional(
    v.array(v.object({ id: WHOLE, rack: v.optional(v.string()), isUsable: v.boolean() })),
  ),
  retired: v.optional(v.array(WHOLE)),
  replication: v.optional(WHOLE),
  topics: v.optional(v.array(v.object({ name: v.string(), id: v.string() }))),
  throttle: v.optional(v.pipe(WHOLE, v.minValue(1))),
  stages: v.array(v.pipe(v.string(), v.regex(/^stage-\d+\.json$/))),
  /** Those that must be up, each with the location that it gave for itself. */
  brokers: v.array(v.object({ id: WHOLE, location: v.string() })),
  /** The whole cluster as it was planned from. */
  partitions: v.array(
    v.object({ name: v.string(), replicas: REPLICAS, lagging: v.optional(v.array(WHOLE)) }),
  ),
});
