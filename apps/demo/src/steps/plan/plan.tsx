import { computed } from "@preact/signals";
import { UNEVEN_KAFKA } from "../../examples";
import { type Answer, Figure, WORKING } from "../../parts/answer";
import { FileButton } from "../../parts/controls";
import { JobStatus, Notices } from "../../parts/status";
import { audited, listing } from "../../state/listing";
import { openExample, openFiles } from "../../state/opening";
import { retiring } from "../../state/picks";
import { planned, planning } from "../../state/plan";
import { withControls } from "../../text";
import type { Step } from "../step";
import { AddHost } from "./add-host";
import { PlanFields } from "./fields";
import { PlanFiles } from "./files";
import { loadMarks, PlanLoads } from "./loads";
import { clickRole, PlanMarks, roleBadges } from "./marks";

const answer = computed((): Answer | undefined => {
  if (!planned.value) return planning.busy.value ? WORKING : undefined;
  const { feasible, summary, obstacle } = planned.value;
  const reason = obstacle && withControls(obstacle);
  return { headline: withControls(summary[0]!), tone: feasible ? "good" : "bad", reason };
});

function Panel() {
  return (
    <>
      <h2>What would a change move?</h2>
      {!listing.value && <Invitation />}
      {audited.value && <Planner />}
    </>
  );
}

function Invitation() {
  return (
    <>
      <p>
        See what it takes to decommission hosts, add new ones or rebalance, before you do it. A plan
        starts from a listing of where the replicas are now.
      </p>
      <button type="button" onClick={() => openExample(UNEVEN_KAFKA)}>
        Try the Kafka example
      </button>
      <small>
        For your own cluster, save the output of <code>hdfs fsck / -files -blocks -racks</code>. For
        Kafka, save that of <code>kafka-topics.sh --describe</code> and of{" "}
        <code>kafka-broker-api-versions.sh</code>. Then drop the files here.
      </small>
      <FileButton label="Open a listing" onFiles={openFiles} />
    </>
  );
}

function Planner() {
  const plan = planned.value;
  return (
    <>
      <PlanMarks />
      <AddHost />
      <PlanFields key={listing.value} />
      <JobStatus job={planning} label="Planning the change" />
      <section class="result" aria-label="The plan" aria-live="polite">
        <Figure answer={answer.value} />
        {plan?.summary.slice(1).map((sentence) => (
          <p key={sentence}>{withControls(sentence)}</p>
        ))}
        {plan && <Notices tone="warning" messages={plan.warnings.map(({ message }) => message)} />}
      </section>
      {plan && <PlanFiles files={plan.files} />}
      {plan && <PlanLoads plan={plan} />}
    </>
  );
}

export const plan: Step = {
  title: "Plan",
  Panel,
  answer,
  marks: computed(() => ({
    failed: new Set(retiring.items.value),
    badges: roleBadges.value,
    ...(planned.value && loadMarks(planned.value)),
  })),
  pick(item) {
    if (audited.value) clickRole.value.marked.toggle(item);
    return audited.value !== undefined;
  },
};
