import { grouped, printable, someOf } from "topo-internal";
import { passes } from "../baseline/compare";
import { QUORUM } from "../model/problem";
import type { AuditReport } from "../model/report";
import type { HtmlOptions } from "./html";
import { describeReport } from "./wording";

const STATUSES = ["OK", "WARNING", "CRITICAL", "UNKNOWN"] as const;
/** NRPE 2 passes on 1,024 bytes, and the performance data has to fit after the text. */
const MAX_TEXT_BYTES = 640;

/** What a Nagios plugin prints, and the status that it exits with. */
export interface NagiosResult {
  readonly status: 0 | 1 | 2 | 3;
  readonly line: string;
}

/** With a comparison, a risk that is no worse than in the baseline is OK. */
export type NagiosOptions = Omit<HtmlOptions, "cluster">;

/** A `|` would start the performance data, and a line break would end the status line. */
function resultOf(status: NagiosResult["status"], text: string, data = ""): NagiosResult {
  const whole = printable(text).replaceAll("|", "\\x7c");
  const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(MAX_TEXT_BYTES));
  const shown = read < whole.length ? `${whole.slice(0, read)}...` : whole;
  return { status, line: `TOPO ${STATUSES[status]} - ${shown}${data && ` | ${data}`}` };
}

/** The result for an audit that could not be made. */
export function nagiosUnknown(cause: string): NagiosResult {
  return resultOf(3, cause);
}

/** `label=value;warning;critical;min`. A threshold of 0 means that any more is a fault, and U not known. */
function performanceData(report: AuditReport, { comparison }: NagiosOptions): string {
  const warnAbove = comparison ? "" : "0";
  const { unwritableIfRackFails: unwritable, unknownMinimum } = report;
  const none = unknownMinimum ? "U" : 0;
  const worst = (byRack: object) => Object.values(byRack).reduce((a, b) => Math.max(a, b), 0);
  return [
    `blocks=${report.blocks};;;0`,
    `missing=${report.missing};;0;0`,
    `under_replicated=${report.underReplicated};${warnAbove};;0`,
    `mis_replicated=${report.misReplicated};${warnAbove};;0`,
    `unverified=${report.unverified};${warnAbove};;0`,
    `lost_with_worst_rack=${worst(report.lostIfRackFails)};;;0`,
    ...(report.fullDisks === undefined ? [] : [`full_disks=${report.fullDisks};${warnAbove};;0`]),
    ...(unwritable
      ? [
          `${QUORUM.below.replaceAll("-", "_")}=${report.belowMinIsr || none};;${warnAbove};0`,
          `unwritable_with_worst_rack=${worst(unwritable) || none};;;0`,
        ]
      : []),
  ].join(" ");
}

/** Missing data is CRITICAL, and so are refused writes. Any other fault or doubt is a WARNING. */
export function reportNagios(report: AuditReport, options: NagiosOptions = {}): NagiosResult {
  const { comparison, respell = String } = options;
  const { verdict, subject, headlines, failure } = describeReport(report);
  const faults = Object.entries({
    missing: report.missing,
    "refusing writes": report.belowMinIsr ?? 0,
    "under-replicated": report.underReplicated,
    "mis-replicated": report.misReplicated,
    unverified: report.unverified,
  }).flatMap(([label, count]) => (count > 0 ? `${grouped(count)} ${label}` : []));
  const worse = comparison?.changes.filter((change) => change.worse).map(({ message }) => message);
  const sentences = [
    `${verdict}: ${faults.length > 0 ? `${faults.join(", ")} of ` : ""}${subject}.`,
    worse &&
      (worse.length > 0
        ? `Worse than the baseline: ${someOf(worse)}.`
        : "No worse than the baseline."),
    failure && `${failure.question} ${failure.answer.replace(/[^:]$/, "$&.")}`,
    failure?.doubts[0],
    report.doubts[0]?.message,
    ...headlines,
  ];
  const text = respell(sentences.filter(Boolean).join(" "));
  const fault = report.belowMinIsr ? 2 : 1;
  const status = report.missing > 0 ? 2 : passes(report, comparison) ? 0 : fault;
  return resultOf(status, text, performanceData(report, options));
}
