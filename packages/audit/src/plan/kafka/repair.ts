import type { Survey } from "../../audit/survey";
import type { Leftover, RepairPlan } from "../plan";
import { brokersOf } from "./brokers";
import { heldByReason } from "./holds";
import { clusterWarnings, engineObstacles, holdNotices } from "./notices";
import type { Partition } from "./partitions";
import { movesOf, reassign, reassignmentOf } from "./reassign";

const exampleOf = ({ topic, partition }: Partition) => ({ file: topic, block: String(partition) });

export function repairKafka(survey: Survey, partitions: Partition[], limit: number): RepairPlan {
  const brokers = brokersOf(survey, partitions);
  const isMisplaced = ({ shape }: Partition) => survey.rules.isMisReplicated(shape);
  // The engine would also even out a partition that the audit finds no fault with.
  for (const partition of partitions) if (!isMisplaced(partition)) partition.hold ??= "excluded";
  const plan = reassign(survey, partitions, brokers);
  let room = limit;
  const changes = plan.changes.filter(({ moves }) => {
    room -= moves.length;
    return room >= 0;
  });
  const postponed = plan.changes.slice(changes.length).map(({ index }) => partitions[index]!);
  const isFaulty = (partition: Partition) => isMisplaced(partition) || partition.hold === "missing";
  const leftovers: Leftover[] = [
    ...heldByReason(partitions.filter(isFaulty)).map(({ code, reason, partitions }) => ({
      code,
      message: reason,
      blocks: partitions.length,
      example: exampleOf(partitions[0]!),
    })),
    ...engineObstacles(plan).map(({ code, message, count, sets }) => ({
      code,
      message,
      blocks: count,
      example: exampleOf(partitions.find(({ name }) => name === sets[0])!),
    })),
  ];
  if (postponed.length > 0) {
    const message = "The plan reached its limit of moves. Apply it, then plan again.";
    const example = exampleOf(postponed[0]!);
    leftovers.push({ code: "limit", message, blocks: postponed.length, example });
  }
  const unjudged = partitions
    .filter(({ hold }) => hold === "constrained" || hold === "reassigning")
    .filter((partition) => !isMisplaced(partition));
  return {
    complete: leftovers.length === 0,
    system: "kafka",
    words: survey.system.words,
    lowerBound: plan.lowerBound,
    bytes: 0,
    moves: movesOf(changes, partitions, brokers),
    files: [...new Set(changes.map(({ index }) => partitions[index]!.topic))],
    ...reassignmentOf(changes, partitions),
    leftovers,
    warnings: [
      ...clusterWarnings(survey, brokers, plan),
      ...holdNotices(unjudged, "Left as they are"),
    ],
  };
}
