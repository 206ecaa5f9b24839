import { groupBy, sum } from "topo-internal";
import { QUORUM } from "../../../model/problem";
import { type Leftover, pastLimit } from "../../../plan/plan";
import type { Scan } from "../../../scan/scan";
import { type Brokers, brokersOf } from "./brokers";
import { Disks } from "./disks";
import type { BrokerLogs } from "./log-dirs";
import { exampleOf, obstaclesOf } from "./obstacles";
import { isDown, markLost, type Partition } from "./partitions";
import type { KafkaRepairPlan } from "./plan";
import { movesOf, reassignmentOf, reassignWithinDisks } from "./reassign";
import { requestOf } from "./request";
import { assignSizes } from "./sizes";
import { clusterWarnings, engineObstacles, heldPartitions } from "./warnings";

/** Partitions in which no move is known to be due, but which are not known to be well placed either. */
function unsettled(
  { rules, cluster }: Scan,
  partitions: Partition[],
  { byName }: Brokers,
): Leftover[] {
  const messages = {
    [QUORUM.unknown]: `Whether one rack holds too many replicas depends on min.insync.replicas. ${cluster.advice.quorum}`,
    unverified:
      "Whether they are well placed depends on a rack or a broker whose state is unknown. Run topo audit to see which.",
  };
  const causeOf = ({ layout, lagging }: Partition) => {
    if (rules.judge(layout) === "ok") return undefined;
    if (rules.doubtAbout(layout) === QUORUM.unknown) return QUORUM.unknown;
    // A broker that is down tells its rack, and catches up, when it starts. No repair is owed for it.
    return lagging.some((name) => isDown(byName.get(name)!)) ? undefined : "unverified";
  };
  return [...groupBy(partitions, causeOf)].flatMap(([code, own]) =>
    code ? { code, message: messages[code], blocks: own.length, example: exampleOf(own[0]!) } : [],
  );
}

export function repairKafka(
  scan: Scan,
  partitions: Partition[],
  limit: number,
  logDirs: readonly BrokerLogs[] | undefined,
): KafkaRepairPlan {
  const request = requestOf(scan, { logDirs, balance: [] });
  if (logDirs && partitions.length > 0) assignSizes(partitions, logDirs);
  markLost(partitions, logDirs);
  const brokers = brokersOf(scan, partitions, request);
  const isMisplaced = ({ layout, lost }: Partition) =>
    lost.length > 0 || scan.rules.isMisReplicated(layout);
  for (const partition of partitions) partition.evicted = partition.lost;
  // The engine would also even out a partition that the audit finds no fault with.
  for (const partition of partitions)
    if (!isMisplaced(partition)) partition.obstacle ??= "excluded";
  const disks = new Disks(partitions, request);
  const plan = reassignWithinDisks(scan, partitions, brokers, disks, request);
  // The engine sees only the brokers that can take replicas, so it may find no fault at all.
  const changed = new Set(plan.changes.map(({ index }) => index));
  const isUnexplained = engineObstacles(plan).length === 0;
  for (const [index, partition] of partitions.entries())
    if (isUnexplained && !changed.has(index)) partition.obstacle ??= "rack-down";
  let room = limit;
  const changes = plan.changes.filter(({ moves }) => {
    room -= moves.length;
    return room >= 0;
  });
  const postponed = plan.changes.slice(changes.length).map(({ index }) => partitions[index]!);
  const isFaulty = (partition: Partition) =>
    isMisplaced(partition) || partition.obstacle === "missing";
  const leftovers: Leftover[] = [
    ...obstaclesOf(partitions.filter(isFaulty), brokers).map(
      ({ code, message, blocks, examples }) => ({ code, message, blocks, example: examples[0]! }),
    ),
    ...engineObstacles(plan).map(({ code, message, count, sets }) => ({
      code,
      message,
      blocks: count,
      example: exampleOf(partitions.find(({ name }) => name === sets[0])!),
    })),
    ...unsettled(
      scan,
      partitions.filter((partition) => !isFaulty(partition)),
      brokers,
    ),
    ...pastLimit(postponed.map(exampleOf)),
  ];
  const unjudged = partitions
    .filter(({ obstacle }) => obstacle === "constrained" || obstacle === "reassigning")
    .filter((partition) => !isMisplaced(partition));
  const moves = movesOf(changes, partitions, brokers);
  const entries = changes.map(({ index, hosts }) => disks.entryOf(index, hosts.map(Number)));
  return {
    complete: leftovers.length + scan.hidingGaps.length === 0,
    system: "kafka",
    words: scan.system.words,
    lowerBound: plan.lowerBound,
    bytes: sum(moves.map(({ bytes }) => bytes)),
    moves,
    files: [...new Set(changes.map(({ index }) => partitions[index]!.topic))],
    ...reassignmentOf(entries),
    leftovers,
    warnings: [
      ...clusterWarnings(scan, brokers, plan),
      ...heldPartitions(unjudged, brokers, "Left as they are"),
    ],
  };
}
