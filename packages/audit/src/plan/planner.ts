import type { OptionKind } from "topo-internal";
import type { ListingSummary } from "../model/listing";
import type { Source, System } from "../model/system";
import type { ChangePlan, PlanFile, PlanOptions, RepairOptions, RepairPlan } from "./plan";

type Kinds = Readonly<Record<string, OptionKind>>;

/** A plan for a terminal. */
export interface PlanView {
  /** A heading, then rows with a label and figures. Empty if there is nothing to show. */
  readonly table: readonly (readonly string[])[];
  readonly lines: readonly string[];
  /** What the system's own tool reads, if the plan is such a text. The rest is then only a note. */
  readonly data?: string;
}

/** How a system's plans are shown and stored. */
interface PlanOutput<Plan, Repair> {
  /** The verdict and the work in a few sentences, without the tables of hosts and racks. */
  summary(plan: Plan): string[];
  view(plan: Plan): PlanView;
  files(plan: Plan): PlanFile[];
  /** Undefined when there is nothing to run. */
  repairFile(plan: Repair): PlanFile | undefined;
  /** A repair for a person to read, where its file is not for that. */
  repairLines?(plan: Repair): Iterable<string>;
}

/** A system, with how it plans and how its plans are carried out. */
export interface PlanningSystem<
  Options extends PlanOptions & RepairOptions = PlanOptions & RepairOptions,
  Summary = ListingSummary,
  Plan extends ChangePlan = ChangePlan,
  Repair extends RepairPlan = RepairPlan,
> extends System<Options, Summary> {
  /** Its own options: those that describe a cluster, and those of each kind of plan. */
  readonly options: Readonly<Record<"inputs" | "change" | "repair", Kinds>>;
  /** For an option of another system: the rest of a sentence that says what to do instead. */
  readonly instead?: Readonly<Record<string, string>>;
  change(source: Source, options: Options): Promise<Plan>;
  repair(source: Source, options: Options): Promise<Repair>;
  readonly output: PlanOutput<Plan, Repair>;
}
