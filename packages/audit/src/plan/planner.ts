import type { Survey } from "../audit/survey";
import type { BlockSink } from "../listing/block";
import type { Partition } from "./kafka/partitions";
import type { ChangePlan, PlanFile, RepairOptions, RepairPlan } from "./plan";

/** Takes every block in the second reading, when the racks, loads and states of all hosts are known. */
export interface Planner<Result> extends BlockSink {
  finish(): Result;
}

/** Kafka's partitions are few enough to keep from the first reading, so there is no second one. */
export type FromPartitions<Result> = (partitions: Partition[]) => Result;

/** How one system plans, and how its plans are carried out. */
export interface Planning<Plan extends ChangePlan, Options> {
  repair(survey: Survey, options: RepairOptions): Planner<RepairPlan> | FromPartitions<RepairPlan>;
  change(survey: Survey, options: Options): Planner<Plan> | FromPartitions<Plan>;
  /** The verdict and the work in a few sentences, without the tables of hosts and racks. */
  summary(plan: Plan): string[];
  files(plan: Plan): PlanFile[];
  /** Undefined when there is nothing to run. */
  repairFile(plan: RepairPlan): PlanFile | undefined;
}
