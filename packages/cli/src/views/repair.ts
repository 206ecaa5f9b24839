import { type Move, type RepairPlan, type RepairStep, repairSummary } from "@topo/audit";
import { counted, printable, someOf } from "topo-internal";
import { withFlags } from "../flags";

export function summaryView(plan: RepairPlan): string[] {
  return repairSummary(plan).map(withFlags);
}

function moveLine({ kind, block, part, from, to, toLocation }: Move): string {
  const what = part === undefined ? block : `${block} part ${part}`;
  return `  ${kind} ${what}${from ? ` from ${from}` : ""} to ${to} in ${toLocation}`;
}

function stepLine(step: RepairStep, command: string): string {
  if (step.method === "replicate") return command;
  const { files, raised, replication } = step;
  return `hdfs dfs -setrep ${raised}, then ${replication} again, on ${counted(files.length, "file")}: ${someOf(files)}`;
}

/** The moves of an HDFS repair by file, and then what brings them about. */
export function* movesView(plan: RepairPlan): Generator<string> {
  const { moves, steps = [], commands = [] } = plan;
  for (const [index, move] of moves.entries()) {
    if (move.file !== moves[index - 1]?.file) yield printable(move.file);
    yield printable(moveLine(move));
  }
  if (moves.length > 0) yield "";
  if (steps.length > 0) {
    yield "These steps have the NameNode copy the blocks, to hosts that it picks. --out writes them as a script:";
    for (const [index, step] of steps.entries())
      yield `  ${printable(stepLine(step, commands[index]!))}`;
    yield "";
  } else if (moves.some(({ kind }) => kind !== "move")) {
    yield "The NameNode copies under-replicated blocks by itself, so they need no command.";
  }
  yield* summaryView(plan);
}
