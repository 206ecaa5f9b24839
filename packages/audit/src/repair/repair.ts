import { TopoError } from "@topo/core";
import { noticesThatApply, total } from "../audit/notices";
import type { SurveyOptions } from "../audit/options";
import { requireRacks, type Survey, survey } from "../audit/survey";
import { reportOn } from "../audit/verdict";
import { type Listing, readListings } from "../listing/read";
import type { AuditReport, Notice } from "../report";
import { type RepairMethod, replicateCommand, setrepCommand } from "./hdfs-commands";
import type { RepairPlan } from "./plan";
import { type FileWork, Planner } from "./planner";

const DEFAULT_LIMIT = 1_000_000;

export interface RepairOptions extends SurveyOptions {
  /** The most moves in one plan. Default one million. */
  readonly limit?: number;
  /** For HDFS. Default `replicate`, or `setrep` for a listing from Hadoop 2. */
  readonly method?: RepairMethod;
}

/**
 * Plans the fewest moves that restore the policy. `open` is called twice and must give the same
 * listings each time: the first reading learns the racks and loads, and the second plans.
 */
export async function planRepair(
  open: () => readonly Listing[],
  options: RepairOptions = {},
): Promise<RepairPlan> {
  const found = await survey(open(), options);
  requireRacks(found);
  const audit = reportOn(found);
  const planner = new Planner(found, options.limit ?? DEFAULT_LIMIT);
  const again = await readListings(open(), found.fleet, planner, options.onProgress);
  if (total(again, "blocks") !== audit.blocks) {
    throw new TopoError("damaged-listing", "The listing changed while it was read. Plan again.");
  }
  const { moves, files, partitions, leftovers } = planner;
  const hdfs = audit.system === "hdfs" ? hdfsAdvice(found, audit, files, options) : undefined;
  return {
    complete: leftovers.size === 0,
    system: audit.system,
    words: audit.words,
    lowerBound: audit.toCopy.replicas,
    bytes: moves.reduce((sum, { bytes }) => sum + bytes, 0),
    moves,
    files: files.map(({ path }) => path),
    ...(hdfs && { commands: hdfs.commands }),
    ...(partitions.length > 0 && { reassignment: { version: 1, partitions } }),
    leftovers: [...leftovers.values()],
    warnings: [...audit.warnings, ...(hdfs?.warnings ?? [])],
  };
}

function hdfsAdvice(
  { listings, rules, targets }: Survey,
  { reracking }: Pick<AuditReport, "reracking">,
  files: readonly FileWork[],
  {
    method = listings.some(({ hadoop }) => hadoop === 3) ? "replicate" : "setrep",
    ...options
  }: RepairOptions,
): { commands: string[]; warnings: Notice[] } {
  const misplaced = files.filter((file) => file.misplaced > 0);
  const commands = misplaced.flatMap(({ path, striped, misplaced, replication }) => {
    if (method === "replicate" || striped) return replicateCommand(path);
    // `-setrep -w` would wait for ever for replicas that cannot be made.
    const extra = Math.min(misplaced, rules.hostCount - replication);
    return extra > 0 ? setrepCommand(path, extra) : [];
  });
  const skipped = misplaced.length - commands.length;
  const warnings = noticesThatApply([
    [
      "no-command",
      skipped > 0,
      `Some files (${skipped}) get no command, since -setrep would never end: a block is missing, or there are too few hosts.`,
    ],
    [
      "deploy-first",
      commands.length > 0 && (reracking ?? options.policy ?? options.spreadDepth) !== undefined,
      "The commands act on the NameNode's own racks and policy. Deploy the new ones and restart it first.",
    ],
    [
      "guessed-targets",
      targets.some(({ state }) => state === "unlisted") && files.length > 0,
      "Hosts that only the table names are taken to be live DataNodes. Add --report to be sure.",
    ],
  ]);
  return { commands: [...new Set(commands)], warnings };
}
