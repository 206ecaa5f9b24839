import type { Survey } from "../audit/survey";
import type { BlockSink } from "../listing/block";
import type { ChangePlan, PlanFile, RepairOptions, RepairPlan } from "./plan";

/** Takes every block in the second reading, when the racks, loads and states of all hosts are known. */
export interface Planner<Result> extends BlockSink {
  finish(): Result;
}

/** How one system plans, and how its plans are carried out. */
export interface Planning<Plan extends ChangePlan, Options> {
  repair(survey: Survey, options: RepairOptions): Planner<RepairPlan>;
  change(survey: Survey, options: Options): Planner<Plan>;
  /** The verdict and the work in a few sentences, without the tables of hosts and racks. */
  summary(plan: Plan): string[];
  files(plan: Plan): PlanFile[];
  /** Undefined when there is nothing to run. */
  repairFile(plan: RepairPlan): PlanFile | undefined;
}
