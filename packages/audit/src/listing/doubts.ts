import { grouped, printable, remembered } from "topo-internal";
import type { ListingDoubt } from "./block";

type Code = ListingDoubt["code"];

const EXAMPLES = 3;
const MAX_EXAMPLE_LENGTH = 200;

/** Each takes the files, blocks or lines behind the doubt. */
const MESSAGES: Readonly<Record<Code, (examples: string) => string>> = {
  "unlisted-open-files": (count) =>
    `fsck left out the files that are being written (${count}). Run fsck again with -openforwrite.`,
  "unlisted-open-blocks": (files) =>
    `fsck does not show which hosts hold the last block of these open files: ${files}. Stop their writers, or close each file with "hdfs debug recoverLease -path FILE". Then run fsck again.`,
  "hidden-replicas": (blocks) =>
    `fsck calls these blocks missing, but they may have replicas that it does not list, such as on a decommissioning host: ${blocks}. Wait until decommissioning and writing have finished, then run fsck again.`,
  "silent-name-service": (names) =>
    `The Router got no listing from ${names}, so the blocks there are unknown. Run fsck again when every name service answers.`,
  "single-name-service": (name) =>
    `The Router listed only the name service ${name}. It skips, without saying so, any that has no active NameNode. If the cluster has no other, run fsck on that NameNode instead.`,
  "failed-run": (lines) =>
    `A run of the tool failed, so part of the cluster may not be listed: ${lines}. Record the listing again.`,
  "unknown-line": (lines) =>
    `topo does not understand these lines, and they could change the answer: ${lines}. If they are not part of the listing, record it again without standard error.`,
};

/** Gathers one doubt of each kind, with its first few causes, however many lines raise it. */
export class Doubts {
  readonly #raised = new Map<Code, { line?: number; count: number; examples: string[] }>();

  raise(code: Code, example: string, line?: number): void {
    const doubt = remembered(this.#raised, code, () => ({ line, count: 0, examples: [] }));
    if (doubt.count++ < EXAMPLES)
      doubt.examples.push(printable(example.slice(0, MAX_EXAMPLE_LENGTH)));
  }

  raiseForLine(code: Code, text: string, line: number): void {
    this.raise(code, `line ${line} "${text.trim().slice(0, MAX_EXAMPLE_LENGTH / 2)}"`, line);
  }

  withdraw(code: Code): void {
    this.#raised.delete(code);
  }

  /** The doubts raised since the last call. */
  take(): ListingDoubt[] {
    const doubts = [...this.#raised].map(([code, { line, count, examples }]) => {
      const more = count > EXAMPLES ? ` and ${grouped(count - EXAMPLES)} more` : "";
      return { code, message: MESSAGES[code](examples.join(", ") + more), line };
    });
    this.#raised.clear();
    return doubts;
  }
}
