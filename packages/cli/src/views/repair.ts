import type { Move, Reassignment, RepairPlan } from "@topo/audit";
import { byteSize, counted, grouped, printable } from "topo-internal";

export function planSummary(plan: RepairPlan): string[] {
  const { moves, files, lowerBound, bytes, leftovers, system, words } = plan;
  const size = system === "hdfs" ? `, ${byteSize(bytes)} to copy` : "";
  const work = `${counted(moves.length, "move")} in ${counted(files.length, words.file)}${size}`;
  const isIdle = moves.length === 0 && lowerBound === 0;
  return [
    isIdle ? "Nothing to move." : `${work}. The lower bound is ${grouped(lowerBound)}.`,
    ...leftovers.map(({ blocks, message, example: { block, file } }) =>
      printable(
        `Not mended: ${counted(blocks, words.block)}, such as ${block} of ${file}. ${message}`,
      ),
    ),
  ];
}

function moveLine({ kind, block, part, from, to, toLocation }: Move): string {
  const what = part === undefined ? block : `${block} part ${part}`;
  return `  ${kind} ${what}${from ? ` from ${from}` : ""} to ${to} in ${toLocation}`;
}

export function* planView(plan: RepairPlan): Generator<string> {
  const { moves, commands = [] } = plan;
  for (const [index, move] of moves.entries()) {
    if (move.file !== moves[index - 1]?.file) yield printable(move.file);
    yield printable(moveLine(move));
  }
  if (moves.length > 0) yield "";
  if (commands.length > 0) {
    yield "These commands have the NameNode re-replicate the files, to hosts of its own choice:";
    for (const line of commands) yield `  ${printable(line)}`;
    yield "";
  } else if (moves.length > 0)
    yield "The NameNode makes up for lacking replicas without a command.";
  yield* planSummary(plan);
}

/** One failure, such as a file deleted since the listing, does not hold up the other files. */
export function scriptText(commands: readonly string[]): string {
  const lines = commands.map((line) => `${line} || status=1`);
  return ["#!/bin/sh", "status=0", ...lines, 'exit "$status"', ""].join("\n");
}

/** A partition a line, which keeps a long plan easy to read and to cut down. */
export function reassignmentText({ version, partitions }: Reassignment): string {
  const lines = partitions.map((partition) => `  ${JSON.stringify(partition)}`);
  return `{"version":${version},"partitions":[\n${lines.join(",\n")}\n]}\n`;
}
