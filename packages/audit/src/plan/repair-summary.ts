import { byteSize, counted, grouped, printable } from "topo-internal";
import type { RepairPlan } from "./plan";

/** The work of a repair and what it leaves, in a few sentences. */
export function repairSummary(plan: RepairPlan): string[] {
  const { moves, files, lowerBound, bytes, leftovers, words } = plan;
  const size = bytes > 0 ? `, ${byteSize(bytes)} to copy` : "";
  const work = `${counted(moves.length, "move")} in ${counted(files.length, words.file)}${size}`;
  const isIdle = moves.length === 0 && lowerBound === 0;
  return [
    isIdle ? "Nothing to move." : `${work}. The lower bound is ${grouped(lowerBound)}.`,
    ...leftovers.map(({ blocks, message, example: { block, file } }) =>
      printable(
        `Not repaired: ${counted(blocks, words.block)}, such as ${words.block} ${block} of ${file}. ${message}`,
      ),
    ),
    ...(plan.complete || leftovers.length > 0
      ? []
      : [`Not complete: there may be faults that the listing does not show. See the warnings.`]),
  ];
}
