import { TopoError } from "@topo/core";
import type { MovePlan } from "@topo/placement";
import { byteSize, counted, mapFew, sum } from "topo-internal";
import { aliasesOf, namesOf } from "../../../model/host";
import { total } from "../../../model/listing";
import { problemsThatApply } from "../../../model/problem";
import { loadChanges } from "../../../plan/loads";
import type { Scan } from "../../../scan/scan";
import { type Brokers, brokersOf } from "./brokers";
import { Disks } from "./disks";
import { hasFailed } from "./log-dirs";
import { markLost, type Partition } from "./partitions";
import type { KafkaPlan } from "./plan";
import { movesOf, reassignmentOf, reassignWithinDisks } from "./reassign";
import { type ChangeRequest, checkReplication, chooseTopics } from "./request";
import { assignSizes } from "./sizes";
import { stagesOf } from "./staging";
import { assignRates, hotLeaders, trafficOf } from "./traffic";
import { changeProblems } from "./warnings";

export function planKafka(scan: Scan, partitions: Partition[], request: ChangeRequest): KafkaPlan {
  const { logDirs, drained, replication, rates, tolerance, throttle, destinations } = request;
  markLost(partitions, logDirs);
  const brokers = brokersOf(scan, partitions, request);
  if (destinations?.every(({ name }) => brokers.unusable.has(name))) {
    const message =
      "`to` must name a broker that can take replicas: one that is well, and not drained.";
    throw new TopoError("invalid-option", message);
  }
  const guessed = logDirs ? assignSizes(partitions, logDirs) : [];
  chooseTopics(partitions, request);
  checkReplication(scan, partitions, request);
  const unrated = rates ? assignRates(partitions, rates) : [];
  evictLost(partitions, request);
  const disks = new Disks(partitions, request);
  const balance = request.balance.filter((measure) => measure !== "disks");
  const hasAmounts = balance.includes("bytes") || balance.includes("traffic");
  const change = {
    drain: namesOf(drained),
    replication,
    balance,
    tolerance: request.balance.includes("disks") && !hasAmounts ? undefined : tolerance,
    to: destinations && namesOf(destinations),
    demote: namesOf(request.demoted),
    onlyEvicts: request.onlyDisks,
    ...(request.onlyDemotes && ({ policy: "rack-blind", upgradeDomains: 0 } as const)),
  };
  const plan = reassignWithinDisks(scan, partitions, brokers, disks, request, change);
  const problems = changeProblems(scan, request, brokers, partitions, plan, guessed);
  const obstacles = [...problems.obstacles, ...disks.obstacles()];
  const traffic = rates && trafficOf(plan, partitions, brokers, rates);
  const hot = traffic ? hotLeaders(traffic, partitions, request) : [];
  const warnings = [...problems.warnings, ...unrated, ...hot];
  const stages = stagesOf(plan, partitions, brokers, disks, request);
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
    drainedDisks: request.drainedDisks,
    ...disks.summary(),
    traffic,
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
    ...reassignmentOf(entriesOf(plan, partitions, disks)),
    stages,
    listed: {
      clusterId: request.clusterId,
      brokers: scan.targets
        .filter((broker) => broker.hostname !== undefined && !drained.includes(broker))
        .map(({ name, ownLocation }) => ({ id: name, location: ownLocation ?? "" })),
      aliases: drained.flatMap((broker) => {
        const names = aliasesOf(broker);
        return names ? { id: broker.name, names } : [];
      }),
      facts: brokers.facts,
      topics: total(scan.listings, "files"),
      topicIds: Object.fromEntries(topicIdsOf(partitions)),
      partitions: partitions.map(({ name, replicas, lagging }) => ({ name, replicas, lagging })),
    },
  };
}

/** A plan that copies between brokers restores what failed disks held; others only those named. */
function evictLost(partitions: readonly Partition[], request: ChangeRequest): void {
  const { onlyDemotes, onlyDisks, drainedDisks, logDirs = [] } = request;
  const isNamed = (name: string) =>
    drainedDisks.some((disk) => disk.broker === name && hasFailed(disk, logDirs));
  for (const partition of onlyDemotes ? [] : partitions.filter(({ lost }) => lost.length > 0))
    partition.evicted = onlyDisks ? partition.lost.filter(isNamed) : partition.lost;
}

/** The whole change at once: between brokers, and between their disks. */
function entriesOf({ changes }: MovePlan, partitions: readonly Partition[], disks: Disks) {
  const entries = changes.map(({ index, hosts }) => disks.entryOf(index, mapFew(hosts, Number)));
  const staying = new Set(disks.moves.map(({ index }) => index));
  if (staying.size > 0) for (const { index } of changes) staying.delete(index);
  for (const index of staying)
    entries.push(disks.entryOf(index, partitions[index]!.replicas.map(Number)));
  return entries;
}

function topicIdsOf(partitions: readonly Partition[]): Map<string, string> {
  const ids = new Map<string, string>();
  for (const { topic, topicId } of partitions) if (topicId) ids.set(topic, topicId);
  return ids;
}

function crossRackOf({ changes }: MovePlan, partitions: readonly Partition[], { byName }: Brokers) {
  const crossRack = { moves: 0, bytes: 0 };
  changes.forEach(({ index, moves }) => {
    const { rack } = byName.get(partitions[index]!.leader!)!;
    for (let at = 0; at < moves.length; at++) {
      if (byName.get(moves[at]!.to)!.rack === rack) continue;
      crossRack.moves++;
      crossRack.bytes += moves[at]!.bytes;
    }
  });
  return crossRack;
}
