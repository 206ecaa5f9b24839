import { AMOUNT, COUNT, kind, NAMES } from "topo-internal";
import * as v from "valibot";
import { STAGE_OPTIONS } from "../../plan/plan";
import type { PlanningSystem } from "../../plan/planner";
import { requireRacks, scanCluster } from "../../scan/scan";
import { planBalance } from "./balance/balancer";
import { hdfsFiles } from "./folder/files";
import { FSCK_LISTING } from "./fsck/reader";
import type { FsckSummary } from "./fsck/summary";
import { dataNodes } from "./hosts";
import { planDecommission } from "./plan/decommission";
import { checkFit } from "./plan/fit";
import { planMaintenance } from "./plan/maintenance";
import { planWithNewcomers } from "./plan/newcomers";
import {
  type HdfsOptions,
  type HdfsPlan,
  type HdfsRepairOptions,
  type HdfsRepairPlan,
  REPAIR_METHODS,
} from "./plan/plan";
import { hdfsSummary } from "./plan/summary";
import { hdfsView } from "./plan/views";
import { HdfsRepair } from "./repair/repair";
import { repairScript } from "./repair/repair-script";
import { repairLines } from "./repair/view";
import { unlistedReplicas } from "./unlisted";
import { HDFS_WORDING, hdfsGaps, hdfsScope, hdfsScopeWarnings, hdfsWarnings } from "./wording";

const BY_PATH = "is for Kafka. A plan for HDFS covers the whole cluster.";

export const hdfs: PlanningSystem<
  HdfsOptions & HdfsRepairOptions,
  FsckSummary,
  HdfsPlan,
  HdfsRepairPlan
> = {
  name: "hdfs",
  words: {
    block: "block",
    file: "file",
    host: "host",
    directory: "directory",
    namespace: "block pool",
  },
  hasSizes: true,
  hasLeaders: false,
  policy: "hdfs",
  lagsCatchUp: false,
  listing: FSCK_LISTING,
  identities: dataNodes,
  spell: ({ file, block }) => `${block} of ${file}`,
  scope: hdfsScope,
  wording: HDFS_WORDING,
  checks: {
    gaps: hdfsGaps,
    unlisted: unlistedReplicas,
    scopeWarnings: hdfsScopeWarnings,
    warnings: hdfsWarnings,
  },
  options: {
    inputs: {
      status: kind("the result of readHostStatus", v.array(v.object({ address: v.string() }))),
    },
    change: {
      ...STAGE_OPTIONS,
      batchHosts: COUNT,
      capacity: AMOUNT,
      maintain: NAMES,
      maintenanceSeconds: COUNT,
      nameNodes: kind("a list of what each NameNode tells", v.array(v.object({}))),
    },
    repair: { method: kind("replicate or setrep", v.picklist(REPAIR_METHODS)) },
  },
  instead: {
    replication: "is for Kafka. In HDFS each file has its own: change it with hdfs dfs -setrep.",
    topics: BY_PATH,
    except: BY_PATH,
    logDirs:
      "is for Kafka. An fsck listing has the sizes already, and `status` gives the free space.",
  },
  async change(source, options) {
    checkFit(options);
    const scan = await scanCluster(source, options);
    if (options.maintain?.length) return planWithNewcomers(scan, options, planMaintenance);
    if (options.drain?.length) return planWithNewcomers(scan, options, planDecommission);
    return planBalance(scan, options);
  },
  async repair(source, options) {
    const scan = await scanCluster(source, options);
    requireRacks(scan);
    const repair = new HdfsRepair(scan, options);
    await scan.reread(repair);
    return repair.finish();
  },
  output: {
    summary: hdfsSummary,
    view: hdfsView,
    files: hdfsFiles,
    repairFile: repairScript,
    repairLines,
  },
};
