import type { ErrorPlace } from "@topo/core";
import { damaged, flagLeftOut } from "./fsck-errors";

/** The counts of fsck's summary. Hadoop 3 gives most of them twice, and the two are added. */
const LABELS = {
  blocks: /^Total (?:blocks|block groups) \(validated\):\s*(\d+)/,
  files: /^Total files:\s*(\d+)/,
  unlistedFiles: /^Total files:.*\(Files currently being written: (\d+)/,
  underReplicated: /^Under-(?:replicated blocks|erasure-coded block groups):\s*(\d+)/,
  misReplicated: /^(?:Mis-replicated blocks|Unsatisfactory placement block groups):\s*(\d+)/,
  liveHosts: /^Number of data-nodes:\s*(\d+)/,
  racks: /^Number of racks:\s*(\d+)/,
} as const;

export type StatedCounts = { -readonly [Name in keyof typeof LABELS]?: number };

/** What the lines above the summary added up to. */
export class FoundCounts {
  files = 0;
  blocks = 0;
  underReplicated = 0;
  unreadable = 0;
}

export function readSummaryLine(line: string, stated: StatedCounts): void {
  for (const name of Object.keys(LABELS) as (keyof StatedCounts)[]) {
    const count = LABELS[name].exec(line)?.[1];
    if (count !== undefined) stated[name] = (stated[name] ?? 0) + Number(count);
  }
}

/** Whatever was dropped, filtered out or garbled on the way shows as a gap between the two. */
export function checkTotals(
  stated: StatedCounts & { isCorrupt: boolean },
  found: FoundCounts,
  place: ErrorPlace,
): void {
  if (stated.blocks === undefined) throw damaged("The summary has no total of blocks.", place);
  if (found.files === 0 && stated.blocks > 0) {
    throw flagLeftOut(`The summary counts ${stated.blocks} blocks, but none is listed.`, place);
  }
  const gap = (what: string, said: number, listed: number) =>
    damaged(`The summary counts ${said} ${what}, but the lines above it show ${listed}.`, place);
  const { blocks, files = found.files, underReplicated = 0 } = stated;
  if (blocks !== found.blocks) throw gap("blocks", blocks, found.blocks);
  if (files !== found.files) throw gap("files", files, found.files);
  if (underReplicated > found.underReplicated) {
    throw gap("under-replicated blocks", underReplicated, found.underReplicated);
  }
  if (stated.isCorrupt && found.unreadable === 0) {
    throw damaged("fsck says CORRUPT, but no block is marked missing or corrupt.", place);
  }
}
