import { byteSize, counted, groupBy, grouped, percent, someOf, sum } from "topo-internal";
import type { Comparison } from "../baseline/compare";
import { caveatOf, coverage } from "../model/except";
import { hostLabels, hostList, type Names } from "../model/host-labels";
import { type BlockName, QUORUM } from "../model/problem";
import type { AuditReport, FailureReport, Verdict } from "../model/report";
import { balanceAdvice } from "./advice";
import { amountOf, timeOf } from "./phrases";
import { worstRack } from "./worst-rack";

export type Tone = "good" | "warning" | "bad";

export interface CountWording {
  readonly label: string;
  readonly count: number;
  readonly note: string;
  /** A few of the files or topics that are counted. */
  readonly examples: readonly string[];
}

export interface FailureWording {
  readonly question: string;
  /** YES or NO. A YES says which paths or topics it covers. */
  readonly answer: string;
  readonly tone: Tone;
  /** The directories or topics that lose most. */
  readonly worst: readonly { path: string; blocks: number; amount: string }[];
  readonly doubts: readonly string[];
}

/** A report in words. Names from the listing are not escaped, and options stand in backticks. */
export interface ReportWording {
  /** Such as `AT RISK`. */
  readonly verdict: string;
  readonly tone: Tone;
  /** What was audited: `12 blocks (1.5 GiB) in 5 files under /, on 9 hosts`. */
  readonly subject: string;
  /** What the worst rack would cost, the cure where no move can help, and what was left out. */
  readonly headlines: readonly string[];
  readonly counts: readonly CountWording[];
  /** Why the cluster may be worse off than the counts say. */
  readonly doubts: readonly string[];
  /** What the table changes, where it puts hosts in other racks than the cluster does. */
  readonly reracking: readonly string[];
  readonly failure?: FailureWording;
  /** How evenly the live hosts are loaded. */
  readonly balance: readonly string[];
  /** Each host's fullest disk, where the cluster tells, the worst first. */
  readonly disks: readonly string[];
  /** The hosts that are not live, as in `dead: dn1 dn2`. */
  readonly states: readonly string[];
  /** What to do about an uneven cluster. */
  readonly advice: readonly string[];
  /** Such as `2 hosts cannot be restarted safely`, if any cannot, and the reasons. */
  readonly restart?: string;
  readonly obstacles: readonly string[];
  /** Those that no other field has. */
  readonly warnings: readonly string[];
}

const VERDICTS: Record<Verdict, Pick<ReportWording, "verdict" | "tone">> = {
  healthy: { verdict: "HEALTHY", tone: "good" },
  unverified: { verdict: "UNVERIFIED", tone: "warning" },
  "at-risk": { verdict: "AT RISK", tone: "bad" },
  "data-missing": { verdict: "DATA MISSING", tone: "bad" },
};

/** The warnings that say why a rack's failure would cost what it does. */
const CURES = [
  "crowded-parts",
  "too-few-racks",
  "too-few-data-centres",
  "out-of-sync",
  "in-maintenance",
  "unlisted-maintenance",
  QUORUM.tooHigh,
  QUORUM.unknown,
];

function countsOf(report: AuditReport): CountWording[] {
  const { words, examples, corrupt, singleReplica, toCopy } = report;
  const row = (label: string, count: number, note = "", blocks: readonly BlockName[] = []) => ({
    label,
    count,
    note,
    examples: [...new Set(blocks.map(({ file }) => file))],
  });
  const ofThem = corrupt > 0 ? `${grouped(corrupt)} of them corrupt` : "";
  const size = report.hasSizes ? `(${byteSize(toCopy.bytes)}) ` : "";
  const whereAny = [
    row("refusing writes", report.belowMinIsr ?? 0, `below ${words.quorum}`, examples.belowMinIsr),
    row("unverified", report.unverified, "", examples.unverified),
    row(
      "replication factor 1",
      singleReplica.blocks,
      `in ${counted(singleReplica.files, words.file)}`,
    ),
    row("being written", report.open, "not judged"),
    row(
      `replica${toCopy.replicas === 1 ? "" : "s"} to copy`,
      toCopy.replicas,
      `${size}see topo repair`,
    ),
  ];
  return [
    row("mis-replicated", report.misReplicated, "", examples.misReplicated),
    row("under-replicated", report.underReplicated, "", examples.underReplicated),
    row("missing", report.missing, ofThem, examples.missing),
    ...whereAny.filter(({ count }) => count > 0),
  ];
}

function rerackingOf({ reracking, words, listings }: AuditReport, names: Names): string[] {
  if (!reracking) return [];
  const { moved, newlyMisReplicated } = reracking;
  const more = counted(newlyMisReplicated, `more ${words.block}`);
  const hasOwnCount = listings.some(({ misReplicated }) => misReplicated !== undefined);
  return [
    `The table moves ${counted(moved.length, words.host)}: ${names(moved.map(({ name }) => name))}`,
    ...(hasOwnCount ? [`That leaves ${more} mis-replicated than the cluster itself counts.`] : []),
  ];
}

function failureOf(report: AuditReport, failure: FailureReport, names: Names): FailureWording {
  const { words, scope } = report;
  const { safe, hosts, loss, doubts, assumes } = failure;
  const unless = assumes[0] ? `, if ${someOf(assumes)} stands elsewhere` : "";
  const no = loss.blocks > 0 ? `NO, that loses ${amountOf(report, loss)}` : "NO, not safely:";
  return {
    question: `May ${counted(hosts.length, words.host)} stop now (${names(hosts)})?`,
    answer: safe
      ? `YES, no ${words.block} ${coverage(scope, report.rules)} is lost${unless}${caveatOf(scope)}`
      : no,
    tone: safe ? "good" : "bad",
    worst: loss.worstDirectories.map(({ path, blocks }) => ({
      path,
      blocks,
      amount: counted(blocks, words.block),
    })),
    doubts: doubts.map(({ message }) => message),
  };
}

function leftOutOf({ rules, leftOut, words }: AuditReport): string[] {
  const amount = `${counted(leftOut.blocks, words.block)} in ${counted(leftOut.files, words.file)}`;
  return rules.except.length > 0 ? [`Left out: ${amount} (${rules.except.join(", ")}).`] : [];
}

/** The hosts' fullest disks, the worst first, each as `/data2 of broker 4 (99.0%)`. */
function disksOf({ hosts, words }: AuditReport) {
  return hosts
    .flatMap(({ name, fullestDisk: disk }) => (disk ? { ...disk, name } : []))
    .sort((a, b) => b.used / b.capacity - a.used / a.capacity)
    .map(({ path, name, used, capacity, tooFull }) => ({
      tooFull,
      label: `${path} of ${words.host} ${name} (${percent(used, capacity)})`,
    }));
}

function fullDisksOf(report: AuditReport): string[] {
  if (!report.fullDisks) return [];
  const full = disksOf(report).flatMap(({ tooFull, label }) => (tooFull ? label : []));
  return [
    `${counted(report.fullDisks, "disk")} ${report.fullDisks > 1 ? "are" : "is"} nearly full: ${someOf(full)}. A disk that fills goes offline with its replicas. Move some off it with topo plan --balance bytes,disks, or delete data.`,
  ];
}

function balanceOf({ hosts, words, hasHostIds }: AuditReport, names: Names): string[] {
  const live = hosts.filter(({ state }) => state === "live");
  const range = (title: string, field: "replicas" | "leaders") => {
    const loads = live
      .flatMap(({ name, [field]: load }) => (load === undefined ? [] : { name, load }))
      .sort((a, b) => a.load - b.load);
    if (loads.length === 0) return [];
    const mean = Math.round(sum(loads.map(({ load }) => load)) / loads.length);
    const [least, most] = [loads[0]!, loads.at(-1)!].map(
      ({ name, load }) =>
        `${grouped(load)} (${hasHostIds ? `${words.host} ` : ""}${names([name])})`,
    );
    return [`${title} on a live ${words.host}: from ${least} to ${most}, mean ${grouped(mean)}`];
  };
  return [...range("Replicas", "replicas"), ...range("Leaders", "leaders")];
}

function restartOf({ restart: { blocked }, words }: AuditReport): string | undefined {
  if (blocked.length === 0) return undefined;
  return `${counted(blocked.length, words.host)} cannot be restarted safely`;
}

/** One line to stand above the changes. */
export function describeComparison({ since, worse, changes }: Comparison) {
  const baseline = since === undefined ? "the baseline" : `the baseline of ${timeOf(since)}`;
  const title = worse ? "WORSE than" : changes.length > 0 ? "No worse than" : "No change since";
  return { title: `${title} ${baseline}`, tone: (worse ? "bad" : "good") as Tone };
}

/** The sentences that the terminal, the HTML report and the web page show. `all` names every host. */
export function describeReport(report: AuditReport, { all = false } = {}): ReportWording {
  const labels = hostLabels(report);
  const names: Names = (hosts) => hostList(hosts, labels, all);
  const listed = report.hosts.filter(({ state }) => state !== "unlisted");
  const unwell = groupBy(
    listed.filter(({ state }) => state !== "live"),
    ({ state }) => state,
  );
  // The topics are counted already, so only paths are named.
  const where = report.scope.paths.length > 0 ? ` ${report.scope.description}` : "";
  const doubts = report.doubts.map(({ message }) => message);
  const failure = report.failure && failureOf(report, report.failure, names);
  const cures = report.warnings
    .filter(({ code }) => CURES.includes(code))
    .map(({ message }) => message);
  const advice = balanceAdvice(report, names);
  const said = new Set([...doubts, ...cures, ...advice, ...(failure?.doubts ?? [])]);
  return {
    ...VERDICTS[report.verdict],
    subject: `${amountOf(report, report)}${where}, on ${counted(listed.length, report.words.host)}`,
    headlines: [...fullDisksOf(report), ...worstRack(report), ...cures, ...leftOutOf(report)],
    counts: countsOf(report),
    doubts,
    reracking: rerackingOf(report, names),
    failure,
    balance: balanceOf(report, names),
    disks: disksOf(report).map(({ label }) => label),
    states: Array.from(
      unwell,
      ([state, hosts]) => `${state}: ${names(hosts.map(({ name }) => name))}`,
    ),
    advice,
    restart: restartOf(report),
    obstacles: report.restart.obstacles.map(({ message }) => message),
    warnings: report.warnings.map(({ message }) => message).filter((text) => !said.has(text)),
  };
}
