import {
  type AuditReport,
  type Comparison,
  describeReport,
  failureMetrics,
  nagiosUnknown,
  passes,
  reportHtml,
  reportMetrics,
  reportNagios,
} from "@topo/audit";
import picocolors from "picocolors";
import type { Colors } from "../context";
import { withFlags } from "../flags";
import { jsonLines } from "../json-lines";
import { auditView } from "./audit";

export const AUDIT_FORMATS = ["text", "json", "prometheus", "nagios", "html"] as const;

type Format = (typeof AUDIT_FORMATS)[number];

interface Audit {
  readonly report: AuditReport;
  readonly comparison?: Comparison;
  readonly all?: boolean;
  readonly cluster?: string;
  readonly sideFiles?: readonly string[];
  readonly colors?: Colors;
}

/** The `warnings` are for standard error. */
export function formatAudit(format: Format, audit: Audit) {
  const { report, comparison, all, cluster, colors = picocolors.createColors(false) } = audit;
  const options = { comparison, cluster, respell: withFlags };
  const usual = {
    warnings: report.warnings.map(({ message }) => message),
    status: passes(report, comparison) ? 0 : 1,
  } as const;
  switch (format) {
    case "text": {
      const { warnings } = describeReport(report);
      return { ...usual, warnings, lines: auditView(report, colors, { all, comparison }) };
    }
    case "json":
      return { ...usual, lines: jsonLines({ ...report, baseline: comparison }) };
    case "prometheus":
      return { ...usual, lines: [reportMetrics(report, { ...options, byHost: all }).trimEnd()] };
    case "html":
      return {
        ...usual,
        lines: [reportHtml(report, { ...options, sideFiles: audit.sideFiles }).trimEnd()],
      };
    case "nagios": {
      // Some agents join standard error to the output, where a warning would be the status line.
      const { line, status } = reportNagios(report, options);
      return { lines: [line], warnings: [], status };
    }
  }
}

/** What replaces last night's OK in a file that a monitor reads, when the audit could not be made. */
export function formatFailure(
  format: Format,
  { message }: Error,
  labels: Parameters<typeof failureMetrics>[0],
) {
  if (format === "prometheus") return failureMetrics(labels);
  return format === "nagios" ? `${nagiosUnknown(withFlags(message)).line}\n` : undefined;
}
