import { TopoError } from "@topo/core";
import { total } from "../audit/notices";
import { checkOptions, type SurveyOptions } from "../audit/options";
import { type ReplicaRecord, readRecords } from "../audit/records";
import { requireRacks, type Survey, survey } from "../audit/survey";
import { type Listing, readListings } from "../listing/read";
import { hdfsPlanning } from "./hdfs/index";
import type { HdfsOptions, HdfsPlan } from "./hdfs/plan";
import { kafkaPlanning } from "./kafka/index";
import { Partitions } from "./kafka/partitions";
import type { KafkaOptions, KafkaPlan } from "./kafka/plan";
import type { PlanFile, RepairOptions, RepairPlan } from "./plan";
import type { FromPartitions, Planner, Planning } from "./planner";
import { type RecordsOptions, type RecordsPlan, recordsPlanner } from "./records";

export type Plan = HdfsPlan | KafkaPlan;
export type ChangeOptions = HdfsOptions & KafkaOptions;

const RECORDS_OPTIONS = ["drain", "replication", "balance", "tolerance"];
const STAGE_OPTIONS = ["throttle", "batchHosts", "batchMoves", "batchSize"];
const KAFKA_OPTIONS = ["topics", "except", "logDirs", "capacity"];

const PLANNINGS = { hdfs: hdfsPlanning, kafka: kafkaPlanning };

/** A listing is from HDFS or from Kafka, and each system's planner only ever gets its own plans. */
const planningFor = (system: string) =>
  PLANNINGS[system as keyof typeof PLANNINGS] as Planning<Plan, ChangeOptions>;

/** The first reading learns the racks, loads and states of the hosts. HDFS plans in a second one. */
async function readAndPlan<Result>(
  open: () => readonly Listing[],
  options: SurveyOptions,
  plannerFor: (found: Survey) => Planner<Result> | FromPartitions<Result>,
): Promise<Result> {
  const found = await survey(open(), options, (fleet) => new Partitions(fleet));
  const planner = plannerFor(found);
  if (typeof planner === "function") return planner(found.watcher.finish());
  const again = await readListings(open(), found.fleet, planner, options.onProgress);
  if (total(again, "blocks") !== total(found.listings, "blocks")) {
    throw new TopoError("damaged-listing", "The listing changed while it was read. Plan again.");
  }
  return planner.finish();
}

/**
 * Plans a change to a cluster: hosts to drain, hosts to fill, another replication factor. `open` is
 * called twice for HDFS, and must give the same listings each time.
 */
export async function planChange(
  open: () => readonly Listing[],
  options: ChangeOptions = {},
): Promise<Plan> {
  checkOptions(options, [...RECORDS_OPTIONS, ...STAGE_OPTIONS, ...KAFKA_OPTIONS]);
  return readAndPlan(open, options, (found) =>
    planningFor(found.system.name).change(found, options),
  );
}

/** Plans the fewest moves that restore the policy, and changes nothing else. `open` is as for `planChange`. */
export async function planRepair(
  open: () => readonly Listing[],
  options: RepairOptions = {},
): Promise<RepairPlan> {
  checkOptions(options, ["limit", "method"]);
  return readAndPlan(open, options, (found) => {
    requireRacks(found);
    return planningFor(found.system.name).repair(found, options);
  });
}

/** Plans for a program's own store. With no change in `options`, it only restores the policy. */
export async function planRecords(
  records: Iterable<ReplicaRecord>,
  options: RecordsOptions = {},
): Promise<RecordsPlan> {
  checkOptions(options, RECORDS_OPTIONS);
  const all = [...records];
  const found = await survey((fleet, sink) => readRecords(all, fleet, sink), options);
  const planner = recordsPlanner(found, options);
  readRecords(all, found.fleet, planner);
  return planner.finish();
}

/** The verdict and the work of a plan, in a few sentences. */
export function planSummary(plan: Plan): string[] {
  return planningFor(plan.system).summary(plan);
}

/** The files that carry a plan out. */
export function planFiles(plan: Plan): PlanFile[] {
  return planningFor(plan.system).files(plan);
}

/** The script (HDFS) or the reassignment (Kafka) that carries a repair out. */
export function repairFile(plan: RepairPlan): PlanFile | undefined {
  return planningFor(plan.system).repairFile(plan);
}
