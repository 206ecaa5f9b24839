import { counted, groupBy, grouped, sum } from "topo-internal";
import type { AuditReport, DomainReport } from "../model/report";
import { type Markup, markup } from "./markup";
import { fullnessOf, racksOf } from "./phrases";
import { RISKS, riskOf } from "./risk";

const WIDTH = 720;
/** The picture takes the largest tiles with which it stays this low, so that it fits a sheet. */
const MAX_HEIGHT = 380;
const HEADING = 22;
const LEGEND = 26;
/** With more data centres than this, their headings would take the room of the racks. */
const MAX_HEADINGS = 8;
/** Of more racks than this, those that lose most are drawn. */
export const MAX_RACKS = 2500;

/** `lines` are of text. */
const TILES = [
  { columns: 6, height: 58, gap: 6, lines: 3 },
  { columns: 10, height: 34, gap: 4, lines: 2 },
  { columns: 14, height: 18, gap: 3, lines: 1 },
  { columns: 40, height: 15, gap: 3, lines: 0 },
  { columns: 90, height: 7, gap: 1, lines: 0 },
];

type Tile = (typeof TILES)[number];

/** Keeps the end, which is where the names of racks differ. */
function cut(text: string, length: number): string {
  const chars = [...text];
  return chars.length > length ? `…${chars.slice(1 - length).join("")}` : text;
}

function drawRack(report: AuditReport, rack: DomainReport, name: string, tile: Tile, at: string) {
  const { words } = report;
  const risk = riskOf(rack, report);
  const { fill, ink, label } = RISKS[risk];
  const width = WIDTH / tile.columns - tile.gap;
  const cost =
    rack.loss.blocks > 0 ? `would lose ${counted(rack.loss.blocks, words.block)}` : label;
  const full = fullnessOf(rack);
  const size =
    counted(rack.hosts, words.host) +
    (full === undefined ? "" : `, ${Math.round(full * 100)}% full`);
  const isRoomy = tile.lines === 3;
  const [font, margin, step] = isRoomy ? [11, 7, 16] : [10, 4, 14];
  const shortCost =
    rack.loss.blocks > 0
      ? `${isRoomy ? "would lose" : "loses"} ${grouped(rack.loss.blocks)}`
      : isRoomy && (rack.unwritable ? `stops writes to ${grouped(rack.unwritable)}` : label);
  const fits = Math.floor((width - 2 * margin) / (font * 0.62));
  const lines = [cut(name, fits), shortCost, size];
  const texts = lines
    .slice(0, tile.lines)
    .map(
      (line, row) =>
        line &&
        markup`<text x="${margin}" y="${step * (row + 1) + (isRoomy ? 1 : -1)}" fill="${ink}" font-size="${row === 0 ? font : 10}" font-weight="${row === 0 ? 700 : 400}">${line}</text>`,
    );
  return markup`<g data-path="${rack.path}" data-risk="${risk}" transform="translate(${at})"><title>${rack.path}: ${size}; ${cost}${rack.unwritable ? `; unwritable: ${counted(rack.unwritable, words.block)}` : ""}</title><rect width="${width.toFixed(1)}" height="${tile.height}" rx="${tile.gap / 1.5}" fill="${fill}" stroke="#182133" stroke-opacity=".18"/>${texts}</g>\n`;
}

function drawLegend(top: number): Markup[] {
  const risks = Object.values(RISKS);
  // Each gets a share of the width by its letters; its square and the gap take the room of four.
  const lettersOf = (some: typeof risks) => sum(some.map(({ label }) => label.length + 4));
  return risks.map(({ fill, label }, index) => {
    const x = Math.floor((WIDTH * lettersOf(risks.slice(0, index))) / lettersOf(risks));
    return markup`<rect x="${x}" y="${top + 10}" width="12" height="12" rx="2" fill="${fill}" stroke="#182133" stroke-opacity=".18"/><text x="${x + 17}" y="${top + 20}" font-size="10" fill="currentColor">${label}</text>`;
  });
}

/** The racks under each heading. With too many data centres, all stand under none. */
function sectionsOf(report: AuditReport): [heading: string, racks: DomainReport[]][] {
  const all = racksOf(report);
  const worst = new Set(all.toSorted((a, b) => b.loss.blocks - a.loss.blocks).slice(0, MAX_RACKS));
  const racks = all.filter((rack) => worst.has(rack));
  const sections = groupBy(racks, ({ path }) => path.slice(0, path.lastIndexOf("/")));
  return sections.size <= MAX_HEADINGS ? [...sections] : [["", racks]];
}

/**
 * A picture of the racks, coloured by what each one's failure would cost. It uses no script and no
 * style sheet. Each rack's element has its path in `data-path`.
 */
export function racksSvg(report: AuditReport): string {
  const sections = sectionsOf(report);
  const heightOf = ({ columns, height, gap }: Tile, [heading, racks]: (typeof sections)[number]) =>
    (heading ? HEADING : 0) + Math.ceil(racks.length / columns) * (height + gap);
  const fits = (tile: Tile) =>
    sections.reduce((height, section) => height + heightOf(tile, section), 0) <= MAX_HEIGHT;
  const tile = TILES.find(fits) ?? TILES.at(-1)!;
  let top = 0;
  const drawn = sections.map((section) => {
    const [heading, racks] = section;
    const first = top + (heading ? HEADING : 0);
    top += heightOf(tile, section);
    const tiles = racks.map((rack, index) => {
      const x = ((index % tile.columns) * WIDTH) / tile.columns;
      const y = first + Math.floor(index / tile.columns) * (tile.height + tile.gap);
      return drawRack(
        report,
        rack,
        rack.path.slice(heading.length + 1),
        tile,
        `${x.toFixed(1)} ${y}`,
      );
    });
    const title = markup`<text y="${first - 7}" font-size="12" font-weight="700" fill="currentColor">${cut(heading, 80)}</text>\n`;
    return [heading !== "" && title, tiles];
  });
  const label = `Racks, coloured by the share of all ${report.words.block}s that each one's failure would take`;
  return markup`<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 ${WIDTH} ${top + LEGEND}" role="img" aria-label="${label}" font-family="system-ui, sans-serif">\n${drawn}${drawLegend(top)}</svg>`
    .text;
}
