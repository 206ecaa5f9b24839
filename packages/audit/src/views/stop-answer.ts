import { someOf } from "topo-internal";
import { type Problem, stopProblem } from "../model/problem";
import type { AuditReport, FailureReport } from "../model/report";
import { amountOf } from "./phrases";

export interface StopAnswer extends FailureReport {
  /** Every reason for a no, the loss among them. Empty exactly when it is `safe`. */
  readonly obstacles: readonly Problem[];
  /** Those of them that only keep machines on for a quorum. */
  readonly quorums: readonly Problem[];
}

/** Takes the report of an audit with `fail`. */
export function stopAnswerOf(report: AuditReport): StopAnswer {
  const failure = report.failure!;
  const { loss, examples, hosts, doubts } = failure;
  const files = someOf([...new Set(examples.map(({ file }) => file))]);
  const message = `Stopping ${someOf(hosts)} loses ${amountOf(report, loss)}, such as ${files}.`;
  const lost = stopProblem("data-loss", message, { blocks: loss.blocks, examples, hosts });
  const quorums = doubts.filter(({ quorum }) => quorum !== undefined);
  return { ...failure, quorums, obstacles: loss.blocks > 0 ? [lost, ...doubts] : doubts };
}
