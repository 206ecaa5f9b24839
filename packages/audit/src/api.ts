import { TopoError } from "@topo/core";
import { type OptionKind, optionFault, TEXT } from "topo-internal";
import { AUDIT_OPTIONS, audit } from "./audit/report";
import { type Input, type ListingInput, sourceOf } from "./input";
import type { Problem } from "./model/problem";
import type { Source } from "./model/system";
import {
  type ChangePlan,
  PLAN_OPTIONS,
  type PlanFile,
  REPAIR_OPTIONS,
  type RepairPlan,
} from "./plan/plan";
import type { PlanningSystem, PlanView } from "./plan/planner";
import { BATCH_OPTIONS, type BatchOptions, type RestartReport } from "./restart/plan";
import { restart } from "./restart/restart";
import { SCAN_OPTIONS, type ScanOptions } from "./scan/options";
import type { Question } from "./scan/tallies";
import {
  type AnyAuditReport,
  type AnyRepairOptions,
  type AnyRepairPlan,
  type ChangeOptions,
  type Plan,
  SYSTEMS,
  type SystemInputs,
  systemNamed,
} from "./systems/index";
import type { RecordsOptions, RecordsPlan } from "./systems/records/plan";
import { type StopAnswer, stopAnswerOf } from "./views/stop-answer";

export { type CodeOf, problemCodes } from "./model/problem";
export type { StopAnswer };

/** What every audit, plan and restart takes. */
export interface InputOptions extends ScanOptions, SystemInputs {
  /** What messages call a listing that is given as bare text, bytes or a stream. */
  readonly file?: string;
}

export interface AuditOptions extends InputOptions, Question {}
export interface RestartOptions extends InputOptions, BatchOptions {}

interface Task<Options, Result> {
  readonly kinds: Readonly<Record<string, OptionKind>>;
  /** The systems' own options for it. */
  readonly group?: "change" | "repair";
  readonly expectsRecords?: boolean;
  run(source: Source<PlanningSystem>, options: Options): Promise<Result>;
}

/** Checks the options, opens the input, and deals with the options of other systems. */
async function perform<
  Options extends InputOptions,
  Result extends { warnings: readonly Problem[] },
>(
  input: Input,
  options: Options,
  { kinds, group, expectsRecords, run }: Task<Options, Result>,
): Promise<Result> {
  const kindsOf = ({ options }: PlanningSystem) => ({
    ...options.inputs,
    ...(group && options[group]),
  });
  const shared = { ...SCAN_OPTIONS, file: TEXT, ...kinds };
  const fault = optionFault(options, Object.assign({}, ...SYSTEMS.map(kindsOf), shared));
  if (fault) throw new TopoError("invalid-option", fault);
  const source = await sourceOf(input, options, expectsRecords);
  const { system } = source;
  const foreign = Object.entries(options).flatMap(([name, value]) =>
    value === undefined || name in shared || name in kindsOf(system) ? [] : name,
  );
  const adviceOn = (name: string) =>
    `\`${name}\` ${system.instead?.[name] ?? "does not apply to this kind of cluster."}`;
  // A plan that passed over a part of the change would look like the whole.
  const misfit = foreign.find(
    (name) => group === "change" && SYSTEMS.some(({ options }) => name in options.change),
  );
  try {
    if (misfit) throw new TopoError("invalid-option", adviceOn(misfit));
    const result = await run(source, options);
    if (foreign.length === 0) return result;
    const message = `Not used: ${foreign.map(adviceOn).join(" ")}`;
    const warnings = [{ code: "unused-option", message }, ...result.warnings];
    return Object.assign(result, { warnings });
  } finally {
    await source.close?.();
  }
}

/**
 * Audits a cluster in one pass. To try another failure, call it again with `fail`; the loss of each
 * single host and domain is in every report.
 */
export function auditListing(input: Input, options: AuditOptions = {}): Promise<AnyAuditReport> {
  return perform(input, options, { kinds: AUDIT_OPTIONS, run: audit });
}

/**
 * May these hosts stop now, with their machines? They are named as for `fail`, whose answer this
 * is, and may be in any state: in service, drained, decommissioned or in maintenance.
 */
export async function mayStop(
  input: Input,
  hosts: readonly string[],
  options: Omit<AuditOptions, "fail"> = {},
): Promise<StopAnswer> {
  if (hosts.length === 0) throw new TopoError("invalid-option", "Name at least one host to stop.");
  return stopAnswerOf(await auditListing(input, { ...options, fail: hosts }));
}

/** Audits a program's own store. `inventory` says where the hosts stand and which are in service. */
export function auditRecords(input: Input, options: AuditOptions = {}): Promise<AnyAuditReport> {
  return perform(input, options, { kinds: AUDIT_OPTIONS, expectsRecords: true, run: audit });
}

/**
 * Splits a cluster's hosts into batches that may be down together, one batch at a time. It reads
 * the input once. The batches hold however the unknowns turn out, and need no racks.
 */
export function planRestart(input: Input, options: RestartOptions = {}): Promise<RestartReport> {
  return perform(input, options, { kinds: BATCH_OPTIONS, run: restart });
}

const CHANGE: Task<InputOptions, ChangePlan> = {
  kinds: PLAN_OPTIONS,
  group: "change",
  run: (source, options) => source.system.change(source, options),
};

/** Plans a change to a cluster: hosts to drain, hosts to fill, another replication factor. */
export function planChange(
  input: ListingInput,
  options?: ChangeOptions & InputOptions,
): Promise<Plan>;
export function planChange(
  input: Input,
  options?: ChangeOptions & InputOptions,
): Promise<Plan | RecordsPlan>;
export function planChange(input: Input, options: InputOptions = {}): Promise<ChangePlan> {
  return perform(input, options, CHANGE);
}

/** Plans for a program's own store. With no change in `options`, it only restores the policy. */
export function planRecords(input: Input, options: RecordsOptions & InputOptions = {}) {
  return perform(input, options, { ...CHANGE, expectsRecords: true }) as Promise<RecordsPlan>;
}

/** Plans the fewest moves that restore the policy, and changes nothing else. */
export function planRepair(
  input: Input,
  options: AnyRepairOptions & InputOptions = {},
): Promise<AnyRepairPlan> {
  return perform(input, options, {
    kinds: REPAIR_OPTIONS,
    group: "repair",
    run: (source, options) => source.system.repair(source, options),
  });
}

/** The verdict and the work of a plan, in a few sentences. */
export function planSummary(plan: ChangePlan): string[] {
  return systemNamed(plan.system).output.summary(plan);
}

export function planView(plan: ChangePlan): PlanView {
  return systemNamed(plan.system).output.view(plan);
}

/** The files that carry a plan out. */
export function planFiles(plan: ChangePlan): PlanFile[] {
  return systemNamed(plan.system).output.files(plan);
}

/** The script or the JSON that carries a repair out. */
export function repairFile(plan: RepairPlan): PlanFile | undefined {
  return systemNamed(plan.system).output.repairFile(plan);
}

/** A repair's moves for a person to read. Undefined where `repairFile` is what to show. */
export function repairView(plan: RepairPlan): Iterable<string> | undefined {
  return systemNamed(plan.system).output.repairLines?.(plan);
}

/** The options that a system takes besides those of all systems. */
export function optionsOfSystem(name: string): string[] {
  return Object.values(systemNamed(name).options).flatMap(Object.keys);
}
