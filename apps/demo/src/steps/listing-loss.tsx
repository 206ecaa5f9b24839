// Every verdict and doubt here is in the words of @topo/audit, which the command prints too.
import { computed } from "@preact/signals";
import type { DomainReport, Holding, HostReport } from "@topo/audit";
import { counted, grouped } from "topo-internal";
import { itemAt } from "../items/item";
import { type Answer, Figure, WORKING } from "../parts/answer";
import { BarChart } from "../parts/bar-chart";
import { onSingleClick } from "../parts/controls";
import { download } from "../parts/download";
import { JobStatus } from "../parts/status";
import { tree } from "../state/drawn";
import { audited, auditedRequest, auditing } from "../state/listing";
import { failed, step } from "../state/picks";
import { percent, withControls } from "../text";
import { Job } from "../work/job";
import { ClusterText, FailureText } from "./description";

const RACKS_SHOWN = 8;

type Audited = NonNullable<typeof audited.value>;

const failing = new Job("auditFailure", () => {
  const fail = failed.names.value;
  if (step.value !== "fail" || !auditedRequest.value || fail.length === 0) return undefined;
  return { ...auditedRequest.value, fail };
});

/** The yes to an earlier question must not stand while this one is worked out. */
const failure = computed(() =>
  failing.busy.value || auditing.busy.value ? undefined : failing.state.value.result,
);

export const listingAnswer = computed((): Answer | undefined => {
  if (!audited.value || failed.items.value.length === 0) return undefined;
  if (!failure.value) return failing.state.value.error ? undefined : WORKING;
  const { answer, question, tone, doubts } = failure.value.description.failure!;
  const reason = tone === "good" ? undefined : doubts.map(withControls)[0];
  return { question, headline: withControls(answer), tone, reason };
});

export const rackRisks = computed(
  () => new Map(audited.value?.risks.map(({ path, fill }) => [itemAt(tree.value!, path)!, fill])),
);

/** The rows of the command's table, for the map's caption. */
export const holdings = computed(() => {
  const { hosts = [], domains = [], words } = audited.value?.report ?? {};
  const rows: [string, Holding & Partial<HostReport & DomainReport>][] = [
    ...hosts.map((host): (typeof rows)[0] => [host.name, host]),
    ...domains.map((domain): (typeof rows)[0] => [domain.path, domain]),
  ];
  const captions = rows.map(([reference, row]) => {
    const { replicas, leaders, used = 0, capacity, loss, mayAlsoLose, unwritable } = row;
    const most = mayAlsoLose ? `, or up to ${grouped(loss.blocks + mayAlsoLose)}` : "";
    const facts = [
      counted(replicas, "replica"),
      leaders !== undefined && counted(leaders, "leader"),
      capacity && `${percent(used / capacity)} full`,
      `its failure loses ${counted(loss.blocks, words!.block)}${most}`,
      unwritable && `stops writes to ${grouped(unwritable)}`,
    ];
    return [itemAt(tree.value!, reference)!, facts.filter(Boolean).join(" · ")] as const;
  });
  return new Map(captions);
});

/** What the failure takes from the blocks of a real listing, and how they stand now. */
export function ListingLoss() {
  if (!audited.value) return null;
  const { description, report } = audited.value;
  const isAsked = failed.items.value.length > 0;
  // A report without the question must not pass for its answer.
  const html = auditing.busy.value ? undefined : (isAsked ? failure : audited).value?.html;
  return (
    <>
      <JobStatus job={failing} label="Failing the listing's hosts" />
      <section class="result" aria-label="The failure" aria-live="polite">
        <Figure answer={listingAnswer.value} />
        {failure.value && (
          <FailureText asked={failure.value.description} now={description} words={report.words} />
        )}
      </section>
      <section class="result" aria-label="The cluster now" aria-busy={auditing.busy.value}>
        <ClusterText {...description} />
        <RackLosses {...audited.value} />
      </section>
      <button type="button" disabled={!html} onClick={() => download("topo-audit.html", html!)}>
        Download the report
      </button>
    </>
  );
}

function RackLosses({ report, risks }: Audited) {
  const legend = new Map(risks.map(({ label, fill }) => [label, fill]));
  return (
    <>
      <RackChart title="Lost if one rack fails" counts={report.lostIfRackFails} />
      <RackChart title="Writes stop if one rack fails" counts={report.unwritableIfRackFails} />
      {legend.size > 0 && (
        <ul class="legend" aria-label="Colours of the racks">
          {Array.from(legend, ([label, fill]) => (
            <li key={label}>
              <span style={{ background: fill }} /> {label}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function RackChart({ title, counts = {} }: { title: string; counts?: Record<string, number> }) {
  const racks = Object.entries(counts).sort(([, a], [, b]) => b - a);
  if (racks.length === 0) return null;
  const bars = racks.slice(0, RACKS_SHOWN).map(([path, value]) => ({
    value,
    text: grouped(value),
    label: (
      <button type="button" onClick={onSingleClick(() => failed.toggle(tree.value!.domain(path)!))}>
        {path}
      </button>
    ),
  }));
  const note =
    racks.length > RACKS_SHOWN ? `The worst of ${grouped(racks.length)} racks` : undefined;
  return <BarChart title={title} note={note} bars={bars} />;
}
