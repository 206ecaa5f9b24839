import { counted, grouped } from "topo-internal";
import { BarChart } from "../parts/bar-chart";
import { JobStatus, Notice } from "../parts/status";
import { listingFile } from "../state/listing";
import { failed, policy, setting, step } from "../state/picks";
import { percent } from "../text";
import { Job } from "../work/job";
import { BASELINE, PolicyFields } from "./policy-fields";

const ALWAYS_SHOWN = [BASELINE, "hdfs", "rack-fault-tolerant"] as const;

// It runs before anything has failed, so that the blocks are placed by the first click.
const failing = new Job("failWorkloads", () => {
  if (step.value !== "fail" || listingFile.value || !setting.value) return undefined;
  const policies = [...new Set([...ALWAYS_SHOWN, policy.value])];
  return { ...setting.value, policies, fail: failed.value.map(({ path }) => path) };
});

/** What the failure takes from a simulated workload. */
export function WorkloadLoss() {
  const { result: costs = [] } = failing.state.value;
  const own = costs.find((cost) => cost.policy === policy.value);
  return (
    <>
      <PolicyFields />
      <JobStatus job={failing} label="Simulating the workload" />
      <div class="result" aria-live="polite" aria-busy={failing.busy.value}>
        {!own && failing.busy.value && <small>Placing a simulated workload…</small>}
        {own && (
          <>
            <p class="figure">
              <strong>{counted(own.lost, "block")} lost</strong>
              of {grouped(own.blocks)} that {own.policy} placed, with{" "}
              {counted(own.failedHosts, "host")} down.{" "}
              {own.degraded > 0 &&
                `${percent(own.degraded / own.blocks)} live on with fewer replicas.`}
            </p>
            {own.shortfall && <Notice tone="warning">{own.shortfall.message}</Notice>}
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
