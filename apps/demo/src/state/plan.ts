import { computed, signal } from "@preact/signals";
import { Job } from "../work/job";
import type { PlanSettings } from "../work/plan-jobs";
import { auditedRequest, auditing, logDirsFile, ratesFile } from "./listing";
import { demoted, type Marked, maintained, retiring, step, targets } from "./picks";

export const planSettings = signal<PlanSettings>({});

/** A system that lacks an option refuses even an empty list for it. */
const namesOf = ({ names }: Marked) => (names.value.length > 0 ? names.value : undefined);

export const planning = new Job("plan", () => {
  if (step.value !== "plan" || !auditedRequest.value) return undefined;
  const maintain = namesOf(maintained);
  // Its field is shown only with hosts to maintain.
  const maintenanceSeconds = maintain && planSettings.value.maintenanceSeconds;
  return {
    ...auditedRequest.value,
    change: {
      ...planSettings.value,
      maintain,
      maintenanceSeconds,
      demote: namesOf(demoted),
      to: namesOf(targets),
    },
    drain: retiring.names.value,
    logDirs: logDirsFile.value,
    rates: ratesFile.value,
  };
});

/** The plan for what is on screen now, and never one for an earlier choice. */
export const planned = computed(() =>
  planning.busy.value || auditing.busy.value ? undefined : planning.state.value.result,
);

export type Planned = NonNullable<typeof planned.value>;
