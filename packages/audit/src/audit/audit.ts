import type { Listing } from "../listing/read";
import type { Chunks } from "../listing/unpack";
import type { AuditReport } from "../report";
import { restartPlanOf } from "../restart/batches";
import { RestartPlanner } from "../restart/planner";
import { EFFORT } from "../restart/schedule";
import { AUDIT_OPTION_NAMES, type AuditOptions, checkOptions } from "./options";
import { type ReplicaRecord, readRecords } from "./records";
import { type BlockSource, requireRacks, survey } from "./survey";
import { reportOn } from "./verdict";

async function audit(source: BlockSource, options: AuditOptions): Promise<AuditReport> {
  checkOptions(options, AUDIT_OPTION_NAMES);
  const found = await survey(
    source,
    options,
    (fleet, position) => new RestartPlanner(fleet, position, options, EFFORT.audit),
  );
  if (!options.fail?.length) requireRacks(found);
  return { ...reportOn(found), restart: restartPlanOf(found) };
}

/**
 * Audits the output of `hdfs fsck -files -blocks` or `kafka-topics --describe` in one pass. To try
 * another failure, call it again with `fail`; the loss of each single host and domain is in every report.
 */
export function auditListing(
  chunks: Chunks,
  { file, ...options }: AuditOptions & { readonly file?: string } = {},
): Promise<AuditReport> {
  return audit([{ chunks, file }], options);
}

/** Audits several listings of one cluster as a whole: its directories, or its name services. */
export function auditListings(
  listings: readonly Listing[],
  options: AuditOptions = {},
): Promise<AuditReport> {
  return audit(listings, options);
}

/** Audits a program's own store. `inventory` says where the hosts stand and which are in service. */
export function auditRecords(
  records: Iterable<ReplicaRecord>,
  options: AuditOptions = {},
): Promise<AuditReport> {
  return audit((fleet, sink) => readRecords(records, fleet, sink), options);
}
