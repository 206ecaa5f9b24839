import { atPlace, type ErrorCode, TopoError } from "@topo/core";
import { LIMITS, overLimit } from "../syntax/limits";
import { excerpt } from "../syntax/text";
import type { Finding } from "./types";

const SEVERITIES = {
  "ambari-differs": "error",
  "cassandra-differs": "error",
  "cloudera-differs": "error",
  "conflicting-host": "error",
  "empty-table": "error",
  "invalid-location": "error",
  "malformed-line": "error",
  "mixed-depth": "error",
  "unmapped-host": "error",
  "default-rack": "warning",
  "duplicate-row": "warning",
  "hadoop-never-matches": "warning",
  "hadoop-skips-row": "warning",
  "host-pattern": "warning",
  "invalid-address": "warning",
  "not-a-tree": "warning",
  "not-admitted": "warning",
  "paired-rows": "warning",
  "place-column": "warning",
  "shared-machine": "warning",
  "similar-hosts": "warning",
  "similar-racks": "warning",
  "single-rack": "warning",
  "skipped-row": "warning",
  "space-in-rack": "warning",
  "uneven-racks": "warning",
  "unknown-state": "warning",
  "unpaired-rows": "warning",
  "unused-option": "warning",
} as const;

export type FindingCode = keyof typeof SEVERITIES;

/** The findings of one file. */
export class Findings {
  readonly list: Finding[] = [];
  #faults = 0;

  constructor(readonly file: string | undefined) {}

  add(code: FindingCode, line: number | undefined, message: string, fix: string): void {
    const { file } = this;
    const place = { ...(file !== undefined && { file }), ...(line && { line }) };
    this.list.push({ code, severity: SEVERITIES[code], message, fix, ...place });
  }

  /** One finding that stands for many rows. */
  addForLines(code: FindingCode, lines: readonly number[], message: string, fix: string): void {
    this.add(code, lines[0], message, fix);
    if (lines.length > 1 && lines[0]) this.list.push({ ...this.list.pop()!, lines });
  }

  malformed(line: number | undefined, message: string, fix: string): undefined {
    this.add("malformed-line", line, message, fix);
    if (++this.#faults <= LIMITS.faults) return;
    const first = this.list.find(({ code }) => code === "malformed-line")!;
    const what = `rows that cannot be read (the first: ${first.message})`;
    throw overLimit(LIMITS.faults, what, first);
  }

  /** What stands above a header is a title, unless the file was sorted or joined to another. */
  aboveHeader(content: string, line: number): void {
    const message = `${excerpt(content)} is above the header, so it is left out as a title.`;
    this.add("skipped-row", line, message, "Move it below the header, or start it with #.");
  }

  /** For a fault that leaves nothing of the file to read. */
  unreadable(message: string, line?: number): TopoError {
    return new TopoError("unreadable-table", message, { file: this.file, line });
  }
}

/** A finding as one line: `file:line: cause. Next step.` */
export function describeFinding(finding: Finding): string {
  return atPlace(`${finding.message} ${finding.fix}`, finding);
}

/** Throws the first finding that is an error, as a `TopoError` with the finding's code and place. */
export function refuseErrors(findings: readonly Finding[]): void {
  const [first, ...rest] = findings.filter(({ severity }) => severity === "error");
  if (!first) return;
  const more = rest.length > 0 ? ` (${rest.length} more; topo check lists them all.)` : "";
  throw new TopoError(first.code as ErrorCode, `${first.message} ${first.fix}${more}`, first);
}

/** True for a finding that `readInventory` throws on, because no answer could be trusted. */
export function isFatal({ code }: Finding): boolean {
  return code === "malformed-line" || code === "conflicting-host";
}

export function inLineOrder(findings: readonly Finding[]): Finding[] {
  const rank = ({ line }: Finding) => line ?? Number.MAX_SAFE_INTEGER;
  return findings.toSorted((a, b) => rank(a) - rank(b));
}
