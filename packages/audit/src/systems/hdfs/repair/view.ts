import { counted, printable, someOf } from "topo-internal";
import type { Move } from "../../../plan/plan";
import type { HdfsRepairPlan, RepairStep } from "../plan/plan";
import { WRITE_AGAIN } from "./repair-script";

function moveLine({ kind, block, part, from, to, toLocation }: Move): string {
  const what = part === undefined ? block : `${block} part ${part}`;
  return `  ${kind} ${what}${from ? ` from ${from}` : ""} to ${to} in ${toLocation}`;
}

function stepLine(step: RepairStep, command: string): string {
  if (step.method === "replicate") return command;
  const { files, raised, replication } = step;
  return `hdfs dfs -setrep ${raised}, then ${replication} again, on ${counted(files.length, "file")}: ${someOf(files)}`;
}

/** The moves of a repair by file, and then what brings them about. */
export function* repairLines({
  moves: planned,
  steps,
  commands,
  rewrite,
}: HdfsRepairPlan): Generator<string> {
  const rewritten = new Set(rewrite);
  const moves = planned.filter(({ file, kind }) => kind !== "move" || !rewritten.has(file));
  for (const [index, move] of moves.entries()) {
    if (move.file !== moves[index - 1]?.file) yield printable(move.file);
    yield printable(moveLine(move));
  }
  if (moves.length > 0) yield "";
  if (rewrite.length > 0)
    yield* [WRITE_AGAIN, ...rewrite.map((file) => `  ${printable(file)}`), ""];
  if (steps.length > 0) {
    yield "These steps have the NameNode copy the blocks, to hosts that it picks. --out writes them as a script:";
    for (const [index, step] of steps.entries())
      yield `  ${printable(stepLine(step, commands[index]!))}`;
    yield "";
  } else if (moves.some(({ kind }) => kind !== "move")) {
    yield "The NameNode copies under-replicated blocks by itself, so they need no command.";
  }
}
