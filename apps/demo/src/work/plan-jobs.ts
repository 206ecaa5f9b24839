import {
  type ChangeOptions,
  planChange,
  planFiles,
  planView,
  readLogDirs,
  withPlanList,
} from "@topo/audit";
import { bytesOf } from "./file-bytes";
import { type ListingRequest, opener, optionsOf } from "./listing-input";
import type { ReportProgress } from "./messages";

export type PlanSettings = Pick<
  ChangeOptions,
  | "balance"
  | "capacity"
  | "demote"
  | "maintain"
  | "maintenanceSeconds"
  | "replication"
  | "throttle"
  | "to"
  | "tolerance"
>;

export async function plan(
  request: ListingRequest & { change: PlanSettings; drain: readonly string[]; logDirs?: File },
  progress: ReportProgress,
) {
  const { files, change, drain, logDirs } = request;
  const planned = await planChange(opener(files, 2, progress), {
    ...(await optionsOf(request)),
    ...change,
    drain,
    logDirs: logDirs && readLogDirs(await bytesOf(logDirs), { file: logDirs.name }),
  });
  const { feasible, hosts, racks, warnings } = planned;
  const summary = planView(planned).lines;
  const folder = withPlanList(planFiles(planned));
  return {
    feasible,
    obstacle: planned.obstacles[0]?.message,
    hosts,
    racks,
    warnings,
    summary,
    files: folder,
  };
}
