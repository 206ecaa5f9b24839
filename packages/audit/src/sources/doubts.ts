import { grouped, printable } from "topo-internal";
import { EXAMPLES, type Problem, type Problems } from "../model/problem";

const MAX_EXAMPLE_LENGTH = 200;

/** A file, a block or a line that raises a doubt about a listing. */
export interface Cause {
  readonly text: string;
  readonly line?: number;
}

/** The doubts that any tool's output may raise. Each takes the lines behind it. */
export const LINE_DOUBTS = {
  "failed-run": (lines: string) =>
    `A run of the tool failed, so part of the cluster may not be listed: ${lines}. Record the listing again.`,
  "unknown-line": (lines: string) =>
    `topo does not understand these lines, and they could change the answer: ${lines}. If they are not part of the listing, record it again without standard error.`,
};

export function quotedLine(text: string, line: number): () => Cause {
  return () => ({ text: `line ${line} "${text.trim().slice(0, MAX_EXAMPLE_LENGTH / 2)}"`, line });
}

/** The doubts raised since the last call, each with its first few causes. */
export function takeDoubts<Code extends string>(
  doubts: Problems<Code, Cause>,
  messages: Readonly<Record<Code, (causes: string) => string>>,
  problem: (code: Code, message: string) => Problem<Code> = (code, message) => ({ code, message }),
): Problem<Code>[] {
  const raised = doubts.list((code, { count, examples }) => {
    const causes = examples.map(({ text }) => printable(text.slice(0, MAX_EXAMPLE_LENGTH)));
    const more = count > EXAMPLES ? ` and ${grouped(count - EXAMPLES)} more` : "";
    return { ...problem(code, messages[code](causes.join(", ") + more)), line: examples[0]!.line };
  });
  for (const { code } of raised) doubts.withdraw(code);
  return raised;
}
