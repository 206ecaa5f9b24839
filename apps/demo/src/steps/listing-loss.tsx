import type { AuditReport, FailureReport } from "@topo/audit";
import { byteSize, counted, grouped } from "topo-internal";
import { BarChart } from "../parts/bar-chart";
import { JobStatus, Notice } from "../parts/status";
import { tree } from "../state/drawn";
import { audited, auditRequest } from "../state/listing";
import { failed, toggleFailure } from "../state/picks";
import { Job } from "../work/job";

const RACKS_SHOWN = 8;

const WORDS = {
  hdfs: { block: "block", file: "file", worst: "Directories" },
  kafka: { block: "partition", file: "topic", worst: "Topics" },
  records: { block: "record", file: "group", worst: "Groups" },
};

const failing = new Job("audit", () => {
  if (!audited.value || !auditRequest.value || failed.value.length === 0) return undefined;
  return { ...auditRequest.value, fail: failed.value.map(({ path }) => path) };
});

/** What the failure takes from the blocks of a real listing, and how they stand now. */
export function ListingLoss() {
  const report = audited.value?.report;
  const failure = failing.state.value.result?.report.failure;
  if (!report) return <small>The losses will show here once the listing has been read.</small>;
  return (
    <>
      <JobStatus job={failing} label="Failing the listing's hosts" />
      <div class="result" aria-live="polite" aria-busy={failing.busy.value}>
        {failure && <Failure failure={failure} system={report.system} />}
      </div>
      <div class="result">
        <Health report={report} />
        <RackRisks report={report} />
      </div>
    </>
  );
}

function Failure({ failure, system }: { failure: FailureReport; system: AuditReport["system"] }) {
  const { loss, hosts, doubts } = failure;
  const words = WORDS[system];
  const amount = system === "hdfs" ? `${byteSize(loss.bytes)} ` : "";
  return (
    <>
      <p class="figure">
        <strong>{counted(loss.blocks, words.block)} lost</strong>
        {loss.blocks > 0 && `${amount}in ${counted(loss.files, words.file)}, `}
        with {counted(hosts.length, "host")} down.{" "}
        {loss.singleReplicaBlocks > 0 &&
          `${grouped(loss.singleReplicaBlocks)} asked for one replica.`}
      </p>
      <Warnings notices={doubts} />
      {loss.blocks > 0 && (
        <BarChart
          title={`${words.worst} that lose most`}
          longLabels
          bars={loss.worstDirectories.map(({ path, blocks }) => bar(path, blocks))}
        />
      )}
    </>
  );
}

function Health({ report }: { report: AuditReport }) {
  const { system, blocks, files, misReplicated, underReplicated, missing } = report;
  return (
    <>
      <strong>
        Now: {counted(blocks, WORDS[system].block)} in {counted(files, WORDS[system].file)}
      </strong>
      <Notice tone={report.ok ? "good" : "bad"}>
        {grouped(misReplicated)} mis-replicated, {grouped(underReplicated)} under-replicated,{" "}
        {grouped(missing)}&nbsp;missing
      </Notice>
      <Warnings notices={report.warnings} />
    </>
  );
}

function RackRisks({ report }: { report: AuditReport }) {
  const racks = Object.entries(report.lostIfRackFails).sort(([, a], [, b]) => b - a);
  const bars = racks.slice(0, RACKS_SHOWN).map(([path, blocks]) => ({
    ...bar(path, blocks),
    label: (
      <button type="button" onClick={() => toggleFailure(tree.value!.domain(path)!)}>
        {path}
      </button>
    ),
  }));
  const note =
    racks.length > RACKS_SHOWN ? `The worst of ${grouped(racks.length)} racks` : undefined;
  return <BarChart title="Lost if one rack fails" note={note} bars={bars} />;
}

function Warnings({ notices }: { notices: AuditReport["warnings"] }) {
  return notices.map(({ code, message }) => (
    <Notice key={code} tone="warning">
      {message}
    </Notice>
  ));
}

const bar = (label: string, value: number) => ({ label, value, text: grouped(value) });
