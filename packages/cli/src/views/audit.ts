import {
  type AuditReport,
  type Comparison,
  describeComparison,
  describeReport,
  type HostReport,
  hostLabels,
  type ReportWording,
  type Tone,
} from "@topo/audit";
import { grouped, percent, printable } from "topo-internal";
import type { Colors } from "../context";
import { withFlags } from "../flags";
import { columns } from "./columns";
import { holdings } from "./holdings";

/** With these, the verdict on a cluster of any size fits one screen. */
const ROWS_OF_A_KIND = { "data-centre": 3, rack: 6, "node-group": 3 };
const OBSTACLES = 2;
const CHANGES = 12;
const FIGURES = 100;
const LINE_WIDTH = 100;

const COLORS = { good: "green", warning: "yellow", bad: "red" } as const;

interface View {
  readonly report: AuditReport;
  readonly wording: ReportWording;
  readonly all: boolean;
  readonly paint: (text: string, tone: Tone) => string;
}

const indent = (lines: readonly string[]) => lines.map((line) => `  ${line}`);
const message = (text: string) => printable(withFlags(text));

/** The first few lines and a count of the rest, or with --all every line. */
function some({ all }: View, lines: readonly string[], count: number): readonly string[] {
  if (all || lines.length <= count + 1) return lines;
  return [...lines.slice(0, count), `and ${grouped(lines.length - count)} more; --all shows them`];
}

function verdict({ wording, paint }: View): string[] {
  const rows = wording.counts.map(({ label, count, note }) => [label, grouped(count), note]);
  return [
    `${paint(wording.verdict, wording.tone)}: ${printable(wording.subject)}`,
    ...wording.headlines.map(message),
    ...indent(columns(rows, { right: [1] })),
    ...wording.doubts.map(message),
  ];
}

function changes(view: View, comparison: Comparison): string[] {
  const { title, tone } = describeComparison(comparison);
  const lines = comparison.changes.map(
    (change) =>
      `${comparison.worse ? (change.worse ? "worse  " : "       ") : ""}${message(change.message)}`,
  );
  return [view.paint(title, tone), ...indent(some(view, lines, CHANGES))];
}

/** Short items under a title, several to a line. */
function figures(view: View, title: string, items: readonly string[]): string[] {
  const lines: string[] = [];
  for (const item of some(view, items.map(printable), FIGURES)) {
    const joined = `${lines.at(-1)}, ${item}`;
    if (lines.length > 0 && joined.length <= LINE_WIDTH) lines[lines.length - 1] = joined;
    else lines.push(item);
  }
  return lines.length > 0 ? [`${title}:`, ...indent(lines)] : [];
}

function domains(view: View): string[] {
  const { report, all } = view;
  const shown = Object.entries(ROWS_OF_A_KIND).flatMap(([kind, count]) =>
    report.domains
      .filter((domain) => domain.kind === kind)
      .sort(
        (a, b) =>
          b.loss.blocks - a.loss.blocks ||
          b.mayAlsoLose - a.mayAlsoLose ||
          (b.unwritable ?? 0) - (a.unwritable ?? 0),
      )
      .slice(0, all ? Infinity : count),
  );
  if (shown.length === 0) return [];
  const table = holdings(
    report,
    shown.map((domain) => [domain.path, domain]),
  );
  const hidden = report.domains.length - shown.length;
  if (hidden === 0) return table;
  const fullness = report.domains
    .filter(({ kind, capacity }) => kind === "rack" && capacity)
    .map(({ path, used = 0, capacity }) => ({ path, full: used / capacity! }))
    .sort((a, b) => b.full - a.full)
    .map(({ path, full }) => `${path} ${percent(full)}`);
  return [
    ...table,
    `and ${grouped(hidden)} more that lose no more than these; --all shows them`,
    ...figures(view, "How full each rack is", fullness),
  ];
}

function hosts({ report }: View): string[] {
  const labels = hostLabels(report);
  const row = (host: HostReport) => [`${host.location}/${labels.get(host.name)}`, host] as const;
  return holdings(report, report.hosts.map(row));
}

function balance({ wording }: View): string[] {
  return [...wording.balance, ...indent(wording.states), ...wording.advice].map(printable);
}

function disks(view: View): string[] {
  return figures(view, `The fullest disk of each ${view.report.words.host}`, view.wording.disks);
}

function restart(view: View): string[] {
  const title = view.wording.restart;
  const reasons = view.wording.obstacles.map(message);
  return title === undefined ? [] : [`${title}:`, ...indent(some(view, reasons, OBSTACLES))];
}

function failure({ report, wording, paint }: View): string[] {
  if (!wording.failure) return [];
  const { question, answer, tone, worst, doubts } = wording.failure;
  const rows = worst.map(({ amount, path }) => [amount, printable(path)]);
  const lost = report.failure?.lostBlocks ?? [];
  return [
    printable(question),
    paint(printable(answer), tone),
    ...indent(columns(rows, { right: [0] })),
    ...indent(doubts.map(message)),
    ...lost.map(({ block, file }) => printable(`lost ${block} ${file}`)),
  ];
}

export function auditView(
  report: AuditReport,
  colors: Colors,
  { all = false, comparison }: { all?: boolean; comparison?: Comparison } = {},
): string[] {
  const paint = (text: string, tone: Tone) => colors.bold(colors[COLORS[tone]](text));
  const view = { report, wording: describeReport(report, { all }), all, paint };
  const showsCluster = all || !report.failure;
  const sections = [
    verdict(view),
    comparison ? changes(view, comparison) : [],
    view.wording.reracking.map(printable),
    showsCluster ? domains(view) : [],
    all ? hosts(view) : [],
    showsCluster ? [...balance(view), ...disks(view), ...restart(view)] : [],
    failure(view),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}
