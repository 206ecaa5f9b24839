import { TopoError } from "@topo/core";
import type { MovePlan } from "@topo/placement";
import { byteSize, counted, sum } from "topo-internal";
import { namesOf } from "../../../model/host";
import { total } from "../../../model/listing";
import { problemsThatApply } from "../../../model/problem";
import { loadChanges } from "../../../plan/loads";
import type { Scan } from "../../../scan/scan";
import { type Brokers, brokersOf } from "./brokers";
import type { Partition } from "./partitions";
import type { KafkaPlan } from "./plan";
import { movesOf, reassign, reassignmentOf } from "./reassign";
import { type ChangeRequest, checkReplication } from "./request";
import { assignSizes, diskLimits } from "./sizes";
import { stagesOf } from "./staging";
import { chooseTopics } from "./topics";
import { changeProblems } from "./warnings";

export function planKafka(scan: Scan, partitions: Partition[], request: ChangeRequest): KafkaPlan {
  const { logDirs, drained, replication, balance, tolerance, throttle, destinations } = request;
  const brokers = brokersOf(scan, partitions, request);
  if (destinations?.every(({ name }) => brokers.unusable.has(name))) {
    const message =
      "`to` must name a broker that can take replicas: one that is well, and not drained.";
    throw new TopoError("invalid-option", message);
  }
  const guessed = logDirs ? assignSizes(partitions, logDirs) : [];
  chooseTopics(partitions, request);
  checkReplication(scan, partitions, request);
  const plan = reassign(scan, partitions, brokers, {
    drain: namesOf(drained),
    replication,
    balance,
    tolerance,
    to: destinations && namesOf(destinations),
    demote: namesOf(request.demoted),
    ...diskLimits(brokers, request),
    ...(request.onlyDemotes && { policy: "rack-blind", upgradeDomains: 0 }),
  });
  const { obstacles, warnings } = changeProblems(scan, request, brokers, partitions, plan, guessed);
  const stages = stagesOf(plan, partitions, brokers, request);
  const oversized = stages.filter(({ bytes }) => bytes > (request.batchSize ?? Infinity));
  const loads = new Map(plan.hosts.map((host) => [host.name, host]));
  const { changes } = plan;
  return {
    system: "kafka",
    feasible: obstacles.length === 0,
    hasSizes: logDirs !== undefined,
    bytes: plan.bytes,
    lowerBound: plan.lowerBound,
    lowerBoundBytes: plan.lowerBoundBytes,
    repairs: plan.repairs,
    dropped: sum(changes.map(({ dropped }) => dropped.length)),
    leaderChanges: changes.filter(({ index, hosts }) => hosts[0] !== partitions[index]!.replicas[0])
      .length,
    crossRack: crossRackOf(plan, partitions, brokers),
    drained: namesOf(drained).sort((a, b) => Number(a) - Number(b)),
    retired: namesOf(request.retired),
    replication,
    throttle,
    seconds: logDirs && throttle ? sum(stages.map(({ seconds }) => seconds!)) : undefined,
    obstacles,
    warnings: warnings.concat(
      problemsThatApply([
        [
          "oversized-stages",
          oversized.length > 0,
          `A replica larger than \`batchSize\` (${byteSize(request.batchSize ?? 0)}) cannot be split, so it gets a stage to itself. The plan has ${counted(oversized.length, "such stage")}.`,
        ],
      ]),
    ),
    ...loadChanges(scan, ({ name }) => loads.get(name)!),
    moves: movesOf(changes, partitions, brokers),
    ...reassignmentOf(changes, partitions),
    stages,
    listed: {
      clusterId: request.clusterId,
      brokers: scan.targets
        .filter((broker) => broker.hostname !== undefined && !drained.includes(broker))
        .map(({ name, ownLocation }) => ({ id: name, location: ownLocation ?? "" })),
      facts: brokers.facts,
      topics: total(scan.listings, "files"),
      topicIds: Object.fromEntries(topicIdsOf(partitions)),
      partitions: partitions.map(({ name, replicas, lagging }) => ({ name, replicas, lagging })),
    },
  };
}

function topicIdsOf(partitions: readonly Partition[]): Map<string, string> {
  const ids = new Map<string, string>();
  for (const { topic, topicId } of partitions) if (topicId) ids.set(topic, topicId);
  return ids;
}

function crossRackOf({ changes }: MovePlan, partitions: readonly Partition[], { byName }: Brokers) {
  const crossRack = { moves: 0, bytes: 0 };
  for (const { index, moves } of changes) {
    const { rack } = byName.get(partitions[index]!.leader!)!;
    for (const { to, bytes } of moves) {
      if (byName.get(to)!.rack === rack) continue;
      crossRack.moves++;
      crossRack.bytes += bytes;
    }
  }
  return crossRack;
}
