// A report is also a table of hosts, so its parser is the inventory's.
export {
  type DataNodeStatus as HostStatus,
  readDataNodes as readHostStatus,
} from "@topo/inventory";
export { auditListing, auditListings, auditRecords } from "./audit/audit";
export type { AuditOptions, SurveyOptions } from "./audit/options";
export type { ReplicaRecord } from "./audit/records";
export { type Change, type Comparison, compareWithBaseline, passes } from "./baseline/compare";
export { type Baseline, readBaseline } from "./baseline/read";
export { listedAddresses } from "./cluster/machines";
export type { HostState, ListedSystem, ListingDoubt, ListingSummary } from "./listing/block";
export { listingSystem } from "./listing/detect";
export type { Listing, Progress } from "./listing/read";
export type { Chunks } from "./listing/unpack";
export type {
  Arrival,
  BalancerRun,
  DecommissionStage,
  HdfsOptions,
  HdfsPlan,
} from "./plan/hdfs/plan";
export {
  type ChangeOptions,
  type Plan,
  planChange,
  planFiles,
  planRecords,
  planRepair,
  planSummary,
  repairFile,
} from "./plan/index";
export { reassignmentText } from "./plan/kafka/files";
export { type BrokerLogs, readLogDirs } from "./plan/kafka/log-dirs";
export type { KafkaOptions, KafkaPlan, Stage } from "./plan/kafka/plan";
export {
  type ChangePlan,
  type HostChange,
  type Leftover,
  type Load,
  type Move,
  type Obstacle,
  type PlanFile,
  type PlanOptions,
  type RackChange,
  REPAIR_METHODS,
  type Reassignment,
  type RepairMethod,
  type RepairOptions,
  type RepairPlan,
  type RepairStep,
} from "./plan/plan";
export type { RecordsOptions, RecordsPlan } from "./plan/records";
export { repairSummary } from "./plan/repair-summary";
export type {
  AuditReport,
  BlockName,
  DirectoryLoss,
  DomainReport,
  FailureReport,
  Holding,
  HostReport,
  Loss,
  Notice,
  Reracking,
  RestartObstacle,
  RestartPlan,
  Scope,
  Verdict,
  Words,
} from "./report";
export type { RestartOptions, RestartReport } from "./restart/plan";
export { planRestart } from "./restart/restart";
export { batchList } from "./views/batch-lists";
export { hostLabels } from "./views/host-labels";
export { type HtmlOptions, reportHtml } from "./views/html";
export { type NagiosOptions, type NagiosResult, nagiosUnknown, reportNagios } from "./views/nagios";
export { type MetricsOptions, reportMetrics } from "./views/prometheus";
export { racksSvg } from "./views/racks-svg";
export { RISKS, type Risk, riskOf } from "./views/risk";
export { describeComparison, describeReport, type ReportWording, type Tone } from "./views/wording";
