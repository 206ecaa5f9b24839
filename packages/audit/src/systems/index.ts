import type { AuditReport } from "../model/report";
import type { RepairPlan } from "../plan/plan";
import type { PlanningSystem } from "../plan/planner";
import type { FsckSummary } from "./hdfs/fsck/summary";
import type { HdfsInputs } from "./hdfs/hosts";
import type { HdfsOptions, HdfsPlan, HdfsRepairOptions, HdfsRepairPlan } from "./hdfs/plan/plan";
import { hdfs } from "./hdfs/system";
import type { KafkaInputs } from "./kafka/hosts";
import type { KafkaOptions, KafkaPlan, KafkaRepairPlan } from "./kafka/plan/plan";
import { kafka } from "./kafka/system";
import type { TopicsSummary } from "./kafka/topics/feed";
import { records } from "./records/system";

/** The systems that have listings. The first reads a text that shows none. */
export const LISTED_SYSTEMS: readonly PlanningSystem[] = [hdfs, kafka];
export const SYSTEMS: readonly PlanningSystem[] = [...LISTED_SYSTEMS, records];

/** A store of any other name is made of records. */
export function systemNamed(name: string): PlanningSystem {
  return SYSTEMS.find((system) => system.name === name) ?? records;
}

export type ListedSystem = "hdfs" | "kafka";
export type SystemInputs = HdfsInputs & KafkaInputs;
export type ChangeOptions = HdfsOptions & KafkaOptions;
export type AnyRepairOptions = HdfsRepairOptions & KafkaInputs & Pick<KafkaOptions, "logDirs">;
export type Plan = HdfsPlan | KafkaPlan;
export type AnyRepairPlan = RepairPlan & Partial<HdfsRepairPlan & KafkaRepairPlan>;
export type AnySummary = FsckSummary & TopicsSummary;
export type AnyAuditReport = AuditReport & { readonly listings: readonly AnySummary[] };
