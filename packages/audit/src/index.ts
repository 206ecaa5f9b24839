export { auditListing, auditListings } from "./audit/audit";
export type { AuditOptions } from "./audit/survey";
export type { HostState, ListingSummary } from "./listing/block";
export type { Listing, Progress } from "./listing/read";
export type { Chunks } from "./listing/unpack";
export { REPAIR_METHODS, type RepairMethod } from "./repair/hdfs-commands";
export type { Leftover, Move, Reassignment, RepairPlan } from "./repair/plan";
export { planRepair, type RepairOptions } from "./repair/repair";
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
  RestartPlan,
} from "./report";
export type { HostStatus } from "./status/host-status";
export { readHostStatus } from "./status/read";
