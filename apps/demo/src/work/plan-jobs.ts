import {
  type ChangeOptions,
  type Load,
  type Plan,
  planChange,
  planFiles,
  planView,
  readLogDirs,
  readRates,
  withPlanList,
} from "@topo/audit";
import { sum } from "topo-internal";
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
> & {
  /** As `4:/data2`. They are not on the map, so they are typed. */
  readonly drainDisks?: readonly string[];
};

export type ShownLoad = Load & Partial<Record<"traffic in" | "traffic led", number>>;

interface PlanRequest extends ListingRequest {
  readonly change: PlanSettings;
  readonly drain: readonly string[];
  readonly logDirs?: File;
  readonly rates?: File;
}

export async function plan(request: PlanRequest, progress: ReportProgress) {
  const { files, drain, logDirs, rates } = request;
  const { drainDisks = [], ...change } = request.change;
  const planned = await planChange(opener(files, 2, progress), {
    ...(await optionsOf(request)),
    ...change,
    drain: [...drain, ...drainDisks],
    logDirs: logDirs && readLogDirs(await bytesOf(logDirs), { file: logDirs.name }),
    rates: rates && (await readRates(await bytesOf(rates), { file: rates.name })),
  });
  return {
    ...loadsOf(planned),
    feasible: planned.feasible,
    obstacle: planned.obstacles[0]?.message,
    warnings: planned.warnings,
    summary: planView(planned).lines,
    files: withPlanList(planFiles(planned)),
  };
}

/** Traffic joins the other loads, so that the map and the charts can show it as they do those. */
function loadsOf(plan: Plan) {
  const { hosts, racks } = plan;
  const disks = "disks" in plan ? plan.disks : [];
  const traffic = "traffic" in plan ? plan.traffic : undefined;
  if (!traffic) return { hosts, racks, disks };
  const byName = new Map(traffic.hosts.map((host) => [host.name, host]));
  function withTraffic<Row extends Record<"before" | "after", Load>>(
    row: Row,
    members: typeof hosts,
  ) {
    const at = (time: "before" | "after"): ShownLoad => ({
      ...row[time],
      "traffic in": sum(members.map(({ name }) => byName.get(name)![time].in)),
      "traffic led": sum(members.map(({ name }) => byName.get(name)![time].led)),
    });
    return { ...row, before: at("before"), after: at("after") };
  }
  const hostsIn = (path: string) =>
    hosts.filter(({ location }) => `${location}/`.startsWith(`${path}/`));
  return {
    hosts: hosts.map((host) => withTraffic(host, [host])),
    racks: racks.map((rack) => withTraffic(rack, hostsIn(rack.path))),
    disks,
  };
}
