import { type ErrorPlace, STORAGE_TYPES } from "@topo/core";
import type { ListingSummary } from "../../../model/listing";
import { damaged, flagLeftOut } from "./errors";

/** The counts of fsck's summary. Hadoop 3 gives most of them twice, and the two are added. */
const LABELS = {
  blocks: /^Total (?:blocks|block groups) \(validated\):\s*(\d+)/,
  files: /^Total files:\s*(\d+)/,
  // Hadoop 2 has this on the line of symlinks, and Hadoop 3 on that of files.
  unlistedFiles: /\(Files currently being written: (\d+)/,
  underReplicated: /^Under-(?:replicated blocks|erasure-coded block groups):\s*(\d+)/,
  misReplicated: /^(?:Mis-replicated blocks|Unsatisfactory placement block groups):\s*(\d+)/,
  liveHosts: /^Number of data-nodes:\s*(\d+)/,
  racks: /^Number of racks:\s*(\d+)/,
  defaultReplication: /^Default replication factor:\s*(\d+)/,
  unlistedBytes: /\(Total open files size: (\d+)/,
  // -storagepolicies prints two tables. Only the one for wrongly stored blocks names a second
  // policy.
  wrongStorage: /^[A-Z_]+:\d\S*\s+[A-Z][A-Z_]*\s+(\d+)\s+[\d.,]+%$/,
  // Only a release that has `-replicate` prints this.
  queued: /^Blocks queued for replication:\s*(\d+)/,
} as const;

/** The other counts that some release prints. The block lines show all that these could add. */
const OTHER_LABEL = new RegExp(
  `^(?:${[
    "Total (?:size|dirs|symlinks)",
    "(?:Minimally |Over-)(?:replicated blocks|erasure-coded block groups)",
    "Average block (?:replication|group size)",
    "(?:Missing|Corrupt) (?:blocks|block groups|files|size|replicas|internal blocks)",
    "Missing blocks \\(with replication factor 1\\)",
    "(?:Decommission(?:ed|ing)|EnteringMaintenance|InMaintenance)(?:Replicas| internal blocks)",
    "UNDER MIN REPL'D BLOCKS|MINIMAL BLOCK REPLICATION|dfs.namenode.replication.min",
    "UNRECOVERABLE BLOCK GROUPS",
    // The rows of -storagepolicies, such as `DISK:3(HOT)`.
    STORAGE_TYPES.join("|"),
  ].join("|")}):`,
  "i",
);
const COUNT_ABOVE_ZERO = /^[A-Za-z][\w .'()-]*:\s*[1-9][\d.]*(?:\s|$)/;

/** What one run of fsck covered, and what it said of itself. */
export interface FsckSummary extends ListingSummary {
  /** `time` is absent where the zone's name has two meanings, as CST has. */
  readonly timeAsPrinted?: string;
  /** The path that fsck was given. */
  readonly path?: string;
  readonly blockPool?: string;
  /** In a Router's listing, which has one summary for each name service. */
  readonly nameService?: string;
  /** 2 stands for any release whose file lines give no replication. */
  readonly hadoop?: 2 | 3;
  /** The release has `fsck -replicate`. */
  readonly canReplicate?: boolean;
  /** `dfs.replication` on the NameNode. */
  readonly defaultReplication?: number;
  /** Open files that fsck left out, for want of `-openforwrite`. */
  readonly unlistedFiles?: number;
  /** With `-storagepolicies`, the blocks that are not on the storage types their policy asks for. */
  readonly wrongStorage?: number;
}

export type StatedCounts = { -readonly [Name in keyof typeof LABELS]?: number };

/** What the lines above the summary added up to. */
export class FoundCounts {
  files = 0;
  blocks = 0;
  underReplicated = 0;
  unreadable = 0;
  /** What snapshots listed a second time. */
  readonly repeats = { files: 0, blocks: 0, misReplicated: 0 };
  listsSnapshots = false;
  hadoop: 2 | 3 = 2;
  blockPool: string | undefined;
}

/** False for a count above 0 that no known release prints. */
export function readSummaryLine(line: string, stated: StatedCounts): boolean {
  let isKnown = OTHER_LABEL.test(line) || !COUNT_ABOVE_ZERO.test(line);
  for (const name of Object.keys(LABELS) as (keyof StatedCounts)[]) {
    const count = LABELS[name].exec(line)?.[1];
    if (count === undefined) continue;
    stated[name] = (stated[name] ?? 0) + Number(count);
    isKnown = true;
  }
  return isKnown;
}

/** Lines that were dropped, filtered out or garbled make the totals differ from the lines read. */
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
