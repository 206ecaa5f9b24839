import { computed } from "@preact/signals";
import { counted, grouped } from "topo-internal";
import { Figure } from "../parts/answer";
import { BarChart } from "../parts/bar-chart";
import { JobStatus, Notices } from "../parts/status";
import { listing } from "../state/listing";
import { failed, step } from "../state/picks";
import { policy, setting } from "../state/policy";
import { percent } from "../text";
import { Job } from "../work/job";
import { BASELINE, PolicyFields } from "./policy-fields";

const ALWAYS_SHOWN = [BASELINE, "hdfs", "rack-fault-tolerant"] as const;

// It runs before anything has failed, so that the blocks are placed by the first click.
const failing = new Job("failWorkloads", () => {
  if (step.value !== "fail" || listing.value || !setting.value) return undefined;
  const policies = [...new Set([...ALWAYS_SHOWN, policy.value])];
  return { ...setting.value, policies, fail: failed.items.value.map(({ path }) => path) };
});

const own = computed(() =>
  failing.state.value.result?.find((cost) => cost.policy === policy.value),
);

export const workloadAnswer = computed(() => {
  if (!own.value) return undefined;
  const { lost, blocks, failedHosts, degraded } = own.value;
  const down = counted(failedHosts, "host");
  const rest = degraded > 0 ? ` ${percent(degraded / blocks)} survive with fewer replicas.` : "";
  return {
    headline: `${counted(lost, "block")} lost`,
    detail: `of ${grouped(blocks)} that ${policy.value} placed, with ${down} down.${rest}`,
  };
});

/** What the failure takes from a simulated workload. */
export function WorkloadLoss() {
  const { result: costs = [] } = failing.state.value;
  const shortfall = own.value?.shortfall;
  return (
    <>
      <PolicyFields />
      <JobStatus job={failing} label="Simulating the workload" />
      <div class="result" aria-live="polite" aria-busy={failing.busy.value}>
        {!own.value && failing.busy.value && <small>Placing a simulated workload…</small>}
        {own.value && (
          <>
            <Figure answer={workloadAnswer.value} />
            {shortfall && <Notices tone="warning" messages={[shortfall.message]} />}
            <BarChart
              title="Blocks lost under each policy"
              note="The same simulated writes, the same failure"
              bars={costs.map(({ policy, lost }) => ({
                label: policy,
                value: lost,
                text: grouped(lost),
                baseline: policy === BASELINE,
              }))}
            />
          </>
        )}
      </div>
    </>
  );
}
