import { TopoError } from "@topo/core";
import { AMOUNT, COUNT, kind, NAMES } from "topo-internal";
import * as v from "valibot";
import type { Source } from "../../model/system";
import { STAGE_OPTIONS } from "../../plan/plan";
import { planOver } from "../../plan/planner";
import { requireRacks, scanCluster } from "../../scan/scan";
import { planBalance } from "./balance/balancer";
import { hdfsFiles } from "./folder/files";
import { planDecommission } from "./plan/decommission";
import { planMaintenance } from "./plan/maintenance";
import { planWithNewcomers } from "./plan/newcomers";
import { type HdfsOptions, type HdfsRepairOptions, REPAIR_METHODS } from "./plan/plan";
import { hdfsSummary } from "./plan/summary";
import { hdfsView } from "./plan/views";
import { HdfsRepair } from "./repair/repair";
import { repairScript } from "./repair/repair-script";
import { repairLines } from "./repair/view";

const BY_PATH = "is for Kafka. A plan for HDFS covers the whole cluster.";
const NEEDS_DRAIN = "sets the stages of a decommission, so for HDFS it needs `drain`.";
const NOT_WITH_MAINTAIN = "cannot be combined with `maintain`. Make one plan for each.";

export const HDFS_PLAN_OPTIONS = {
  change: {
    ...STAGE_OPTIONS,
    batchHosts: COUNT,
    capacity: AMOUNT,
    maintain: NAMES,
    maintenanceSeconds: COUNT,
    nameNodes: kind("a list of what each NameNode tells", v.array(v.object({}))),
  },
  repair: { method: kind("replicate or setrep", v.picklist(REPAIR_METHODS)) },
};

const INSTEAD = {
  replication: "is for Kafka. In HDFS each file has its own: change it with hdfs dfs -setrep.",
  topics: BY_PATH,
  except: BY_PATH,
  logDirs:
    "is for Kafka. An fsck listing has the sizes already, and `status` gives the free space.",
};

/** Refuses an option that this kind of plan would ignore. */
function checkFit(options: HdfsOptions): void {
  const isDrain = (options.drain?.length ?? 0) > 0;
  const isMaintenance = (options.maintain?.length ?? 0) > 0;
  const answers: Readonly<Record<string, string | false>> = {
    balance: isDrain
      ? "cannot be combined with `drain` for HDFS. Decommission first, then run fsck and plan again."
      : options.balance?.some((measure) => measure !== "bytes") === true &&
        "can only be bytes for HDFS: it has no leaders, and its balancer evens out disk usage.",
    tolerance:
      isDrain && "is the threshold of the balancer, so for HDFS it does not go with `drain`.",
    capacity:
      (!options.inventory || !options.status) &&
      "is for HDFS the size of the hosts that only the table lists, so it needs `inventory` and `status`.",
    batchHosts: !isDrain && NEEDS_DRAIN,
    batchMoves: !isDrain && NEEDS_DRAIN,
    batchSize: !isDrain && NEEDS_DRAIN,
    maintenanceSeconds:
      !isMaintenance && "says how long maintenance lasts, so it needs `maintain`.",
    ...(isMaintenance && {
      drain: isDrain && NOT_WITH_MAINTAIN,
      balance: NOT_WITH_MAINTAIN,
      tolerance: NOT_WITH_MAINTAIN,
      throttle: "only times a decommission or the balancer, so it does not go with `maintain`.",
    }),
  };
  const [name] =
    Object.entries(options).find(([name, value]) => value !== undefined && answers[name]) ?? [];
  if (name) throw new TopoError("invalid-option", `\`${name}\` ${answers[name]}`);
}

/** The half of the system that plans. */
export const HDFS_PLANNING = {
  instead: INSTEAD,
  async change(source: Source, options: HdfsOptions) {
    checkFit(options);
    const scan = await scanCluster(source, options);
    if (options.maintain?.length) return planWithNewcomers(scan, options, planMaintenance);
    if (options.drain?.length) return planWithNewcomers(scan, options, planDecommission);
    return planBalance(scan, options);
  },
  async repair(source: Source, options: HdfsRepairOptions) {
    const scan = await scanCluster(source, options);
    requireRacks(scan);
    return planOver(scan, new HdfsRepair(scan, options));
  },
  summary: hdfsSummary,
  view: hdfsView,
  files: hdfsFiles,
  repairFile: repairScript,
  repairLines,
};
