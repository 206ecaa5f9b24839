import { byteSize, counted, grouped, someOf, sum } from "topo-internal";
import type { Comparison } from "../baseline/compare";
import type { AuditReport, DomainReport, Verdict, Words } from "../model/report";
import { repairCost } from "./advice";
import { STYLE } from "./html-style";
import { Markup, markup } from "./markup";
import { racksOf, timeOf } from "./phrases";
import { MAX_RACKS, racksSvg } from "./racks-svg";
import { describeComparison, describeReport, type ReportWording } from "./wording";

export interface HtmlOptions {
  /** The cluster's name, for the title. */
  readonly cluster?: string;
  readonly comparison?: Comparison;
  /** The names of the files that were read with the listings, such as the table's. */
  readonly sideFiles?: readonly string[];
  /** Those of them that were changed by hand, which makes the report a preview. */
  readonly edited?: readonly string[];
  /** Rewrites a message, to name the options in it as the reader knows them. */
  readonly respell?: (message: string) => string;
}

// With these limits, the report of any cluster prints on two sheets.
const ITEMS = 6;
const NAME_LENGTH = 70;
const SENTENCE_LENGTH = 330;

/** For a reader who has never seen a listing. */
const MEANINGS: Record<Verdict, (words: Words) => string> = {
  healthy: ({ block }) =>
    `Every ${block} has the copies that it asks for, spread over the racks as well as they allow.`,
  unverified: () => "No fault was found, but the input leaves things unknown that could hide one.",
  "at-risk": () =>
    "All data can be read, but some of it has too few copies, or copies that could fail together.",
  "data-missing": () => "Some data cannot be read now.",
};

/** Drops the middle, since both ends of a path or a message say the most. */
function brief(text: string, length: number): string {
  const chars = [...text];
  if (chars.length <= length) return text;
  return `${chars.slice(0, length / 2).join("")}…${chars.slice(-length / 2).join("")}`;
}

function list(items: readonly Markup[]): Markup | false {
  const more =
    items.length > ITEMS &&
    markup`<li class="quiet">and ${grouped(items.length - ITEMS)} more</li>`;
  const shown = items.slice(0, ITEMS).map((item) => markup`<li>${item}</li>`);
  return items.length > 0 && markup`<ul>${shown}${more}</ul>`;
}

function counts({ counts }: ReportWording): Markup {
  const cards = counts.map(({ label, count, note, examples: [example] }) => {
    const remark = note || (example !== undefined && `such as in ${brief(example, 40)}`);
    return markup`<div><dt>${label}</dt><dd>${grouped(count)}</dd>${remark && markup`<dd>${remark}</dd>`}</div>`;
  });
  return markup`<dl class="counts">${cards}</dl>`;
}

function changes(comparison: Comparison, sentence: (text: string) => Markup): Markup {
  const { title, tone } = describeComparison(comparison);
  const items = comparison.changes.map(
    ({ worse, message }) =>
      markup`${worse && markup`<b class="bad">Worse:</b> `}${sentence(message)}`,
  );
  return markup`<section><h2 class="${tone}">${title}</h2>${list(items)}</section>`;
}

/** The picture in words, and what it leaves out. */
function captionOf(report: AuditReport): string {
  const { words, unknownRackHosts, domains, doubts } = report;
  const worstOf = (kind: DomainReport["kind"]) =>
    domains
      .filter((domain) => domain.kind === kind && domain.loss.blocks > 0)
      .sort((a, b) => b.loss.blocks - a.loss.blocks);
  const cost = ({ path, loss }: DomainReport) =>
    `${brief(path, NAME_LENGTH)}, with ${counted(loss.blocks, words.block)}`;
  const racks = racksOf(report).length;
  const costly = worstOf("rack");
  const stopping = racksOf(report).filter(({ unwritable }) => unwritable).length;
  // With one data centre, its failure obviously loses everything, so that is not reported.
  const placedHosts = sum(racksOf(report).map(({ hosts }) => hosts));
  const centre = worstOf("data-centre").find(({ hosts }) => hosts < placedHosts);
  const sentences = [
    racks > 0 &&
      `Racks whose failure would lose data: ${doubts.length > 0 ? "at least " : ""}${grouped(costly.length)} of ${grouped(racks)}.`,
    stopping > 0 && `Racks whose failure would stop writes: ${grouped(stopping)}.`,
    centre && `The data centre whose failure would lose most is ${cost(centre)}.`,
    racks > MAX_RACKS && `Only the ${grouped(MAX_RACKS)} worst racks are drawn.`,
    unknownRackHosts.length > 0 &&
      `The picture leaves out ${counted(unknownRackHosts.length, words.host)} of unknown rack.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function racks(report: AuditReport): Markup {
  const picture = racksOf(report).length > 0 && new Markup(racksSvg(report));
  return markup`<section><h2>What the failure of one rack would cost</h2><p>${captionOf(report)}</p>${picture}</section>`;
}

function worstDirectories(report: AuditReport): Markup | false {
  const { words, hasSizes } = report;
  const rows = racksOf(report)
    .flatMap(({ path: rack, loss }) => loss.worstDirectories.map((lost) => ({ rack, ...lost })))
    .sort((a, b) => b.blocks - a.blocks || b.bytes - a.bytes)
    .slice(0, ITEMS)
    .map(
      ({ path, rack, blocks, bytes }) =>
        markup`<tr><td>${brief(path, NAME_LENGTH)}</td><td>${brief(rack, NAME_LENGTH)}</td><td class="number">${grouped(blocks)}</td>${hasSizes && markup`<td class="number">${byteSize(bytes)}</td>`}</tr>\n`,
    );
  const head = markup`<tr><th>${words.directory}</th><th>if this rack fails</th><th class="number">${words.block}s lost</th>${hasSizes && markup`<th class="number">size</th>`}</tr>`;
  return (
    rows.length > 0 &&
    markup`<section><h2>The data most at risk</h2><table><thead>${head}</thead><tbody>\n${rows}</tbody></table></section>`
  );
}

/** Why the report is not of the cluster as it stands, if it is not. */
function previewOf({ reracking, words }: AuditReport, edited: readonly string[]): string {
  const reasons = [
    edited.length > 0 && `It rests on edits to ${someOf(edited)}.`,
    reracking &&
      `The table puts ${counted(reracking.moved.length, words.host)} in another rack than the cluster does.`,
  ];
  return reasons.filter(Boolean).join(" ");
}

/** One page that needs no script and no network, for a reader who will not open a terminal. */
export function reportHtml(report: AuditReport, options: HtmlOptions = {}): string {
  const { cluster, comparison, sideFiles = [], edited = [], respell = String } = options;
  const preview = previewOf(report, edited);
  const files = [report.listings.flatMap(({ file }) => file ?? []), sideFiles]
    .filter((names) => names.length > 0)
    .map((names) => someOf([...new Set(names)].map((name) => brief(name, NAME_LENGTH))));
  const wording = describeReport(report);
  const { verdict, tone, subject, failure, restart } = wording;
  const sentence = (text: string) => markup`${brief(respell(text), SENTENCE_LENGTH)}`;
  const section = (title: string, texts: readonly string[]) =>
    texts.length > 0 &&
    markup`<section><h2>${title}</h2>${list([...new Set(texts)].map(sentence))}</section>`;
  const title = `Rack audit${cluster === undefined ? "" : ` of ${brief(cluster, NAME_LENGTH)}`}`;
  const { listedAt } = report;
  const partial = report.warnings.flatMap(({ code, message }) =>
    code === "partial-listing" ? message : [],
  );
  const body = [
    markup`<header><h1>${title}</h1>${listedAt !== undefined && markup`<time datetime="${listedAt}">Listed ${timeOf(listedAt)}</time>`}</header>`,
    preview !== "" &&
      markup`<p class="preview"><b>Preview, not the cluster as it stands.</b> ${sentence(preview)}</p>`,
    markup`<div class="verdict ${tone}"><strong>${verdict}</strong><p>${MEANINGS[report.verdict](report.words)}</p>${list(wording.headlines.map(sentence))}<small>Audited: ${sentence(subject)}${files.length > 0 && markup`<br>Read from: ${files.join(", with ")}`}</small></div>`,
    counts(wording),
    failure &&
      markup`<section><h2>${sentence(failure.question)}</h2><p><b class="${failure.tone}">${sentence(failure.answer)}</b></p>${list([...failure.doubts, ...partial].map(sentence))}</section>`,
    comparison && changes(comparison, sentence),
    racks(report),
    worstDirectories(report),
    section("Repair and upkeep", [
      repairCost(report),
      ...wording.disks.slice(0, 1).map((disk) => `The fullest disk is ${disk}.`),
      ...wording.advice,
      ...(restart ? [`${restart}. See topo restart.`] : []),
    ]),
    section("Doubts and warnings", [
      ...wording.doubts,
      ...wording.states.map((line) => `Hosts that are ${line}`),
      ...wording.reracking,
      ...wording.warnings,
    ]),
    markup`<footer>Mis-replicated: the copies are on too few racks, or too many are in one. Under-replicated: there are fewer live copies than were asked for. Missing: no copy can be read. Written by topo audit.</footer>`,
  ];
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${preview && "Preview: "}${verdict}: ${title}</title>
<style>${STYLE}</style>
</head>
<body>
${body.map((part) => part && markup`${part}\n`)}</body>
</html>
`.text;
}
