import { kind } from "topo-internal";
import * as v from "valibot";
import type { PlanningSystem } from "../../plan/planner";
import { FSCK_LISTING } from "./fsck/reader";
import type { FsckSummary } from "./fsck/summary";
import { dataNodes } from "./hosts";
import type { HdfsOptions, HdfsPlan, HdfsRepairOptions, HdfsRepairPlan } from "./plan/plan";
import { HDFS_PLAN_OPTIONS, HDFS_PLANNING } from "./planning";
import { unlistedReplicas } from "./unlisted";
import { HDFS_WORDING, hdfsGaps, hdfsScope, hdfsScopeWarnings, hdfsWarnings } from "./wording";

const { instead, change, repair, ...output } = HDFS_PLANNING;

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
    ...HDFS_PLAN_OPTIONS,
  },
  instead,
  change,
  repair,
  output,
};
