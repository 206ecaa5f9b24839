// A report is also a table of hosts, so its parser is the inventory's.
export {
  type DataNodeStatus as HostStatus,
  readDataNodes as readHostStatus,
} from "@topo/inventory";
export * from "./api";
export { auditListing as auditListings } from "./api";
export { type Change, type Comparison, compareWithBaseline, passes } from "./baseline/compare";
export { type Baseline, readBaseline } from "./baseline/read";
export type { Chunks } from "./bytes/unpack";
export {
  type Input,
  type ListingInput,
  listedAddresses,
  listedScope,
  listingSystem,
} from "./input";
export type { HostState } from "./model/host";
export { hostLabels } from "./model/host-labels";
export type { DirectoryLoss, Loss } from "./model/loss";
export type { BlockName, Problem } from "./model/problem";
export type * from "./model/report";
export { roomOn } from "./model/room";
export type {
  ChangePlan,
  HostChange,
  Leftover,
  Load,
  Move,
  PlanFile,
  PlanOptions,
  RackChange,
} from "./plan/plan";
export { BALANCES } from "./plan/plan";
export type { PlanView } from "./plan/planner";
export { repairSummary } from "./plan/repair-summary";
export type { Quorum, RestartPlan, RestartReport } from "./restart/plan";
export type { Listing, Progress } from "./sources/listings";
export * from "./systems/hdfs/folder/index";
export * from "./systems/hdfs/plan/plan";
export type {
  AnyAuditReport as AuditReport,
  AnyRepairOptions as RepairOptions,
  AnyRepairPlan as RepairPlan,
  AnySummary as ListingSummary,
  ChangeOptions,
  ListedSystem,
  Plan,
} from "./systems/index";
export * from "./systems/kafka/folder/index";
export * from "./systems/kafka/live/index";
export { type BrokerLogs, type Disk, type Log, readLogDirs } from "./systems/kafka/plan/log-dirs";
export type * from "./systems/kafka/plan/plan";
export { reassignmentText } from "./systems/kafka/plan/reassignment-text";
export {
  type BrokerFacts,
  HARMS,
  type Harm,
  type MoveRule,
  moveRule,
} from "./systems/kafka/plan/safe-move";
export type { WriteRates } from "./systems/kafka/rates/rates";
export { readRates } from "./systems/kafka/rates/read";
export type { RecordsOptions, RecordsPlan } from "./systems/records/plan";
export type { ReplicaRecord } from "./systems/records/read";
export { recordsSource, type Store } from "./systems/records/system";
export { batchList } from "./views/batch-lists";
export { type HtmlOptions, reportHtml } from "./views/html";
export { type NagiosOptions, type NagiosResult, nagiosUnknown, reportNagios } from "./views/nagios";
export { failureMetrics, type MetricsOptions, reportMetrics } from "./views/prometheus";
export { racksSvg } from "./views/racks-svg";
export { RISKS, type Risk, riskOf } from "./views/risk";
export { describeComparison, describeReport, type ReportWording, type Tone } from "./views/wording";
