import { type MovePlan, type PlanRequest, planMoves } from "@topo/placement";
import type { Move } from "../../../plan/plan";
import { treeOf } from "../../../plan/tree";
import type { Scan } from "../../../scan/scan";
import type { Brokers } from "./brokers";
import type { Disks } from "./disks";
import type { Partition } from "./partitions";
import type { Reassignment, ReassignmentEntry } from "./plan";
import type { ChangeRequest } from "./request";
import { diskLimits } from "./sizes";

export type PartitionChange = MovePlan["changes"][number];

type Change = Omit<PlanRequest, "sets"> & { onlyEvicts?: boolean };

/** Asks the engine for a plan. A partition whose change Kafka's own rule refuses is put on hold. */
function reassign(
  scan: Scan,
  partitions: readonly Partition[],
  brokers: Brokers,
  { onlyEvicts, ...change }: Change,
): MovePlan {
  const { name: policy, options } = scan.rules.policyFor(false);
  const tree = treeOf(
    scan,
    scan.targets.filter(({ name }) => !brokers.unusable.has(name)),
  );
  const sets = partitions.map((partition) => ({
    id: partition.name,
    hosts: partition.replicas,
    size: partition.size,
    rate: partition.rate,
    group: partition.topic,
    fixed: partition.obstacle !== undefined || (onlyEvicts && partition.evicted.length === 0),
    lagging: partition.lagging,
    evict: partition.evicted,
    quorum: change.policy ? undefined : partition.minIsr,
  }));
  const reorders = change.balance?.some(
    (measure) => measure === "leaders" || measure === "traffic",
  );
  const demoted = new Set(change.demote);
  function allows(index: number, hosts: readonly string[]): boolean {
    const partition = partitions[index]!;
    const { replicas, evicted, lost } = partition;
    const stays = hosts.length === replicas.length && hosts.every((id, at) => id === replicas[at]);
    if (stays && evicted.length === 0 && !reorders && !demoted.has(replicas[0]!)) return true;
    const harm = brokers.harmIn(partition, hosts);
    const isStuck = evicted.length > 0 && (harm || evicted.some((id) => hosts.includes(id)));
    const isUnwell = harm === "broker-down" || harm === "lagging";
    partition.obstacle = isStuck && !isUnwell ? (lost[0] ? "failed-disk" : "disk-full") : harm;
    return partition.obstacle === undefined;
  }
  return planMoves(tree, { ...options, policy, ...change, sets, allows });
}

/** A plan that keeps within each broker's room, with its new replicas laid out on `disks`. */
export function reassignWithinDisks(
  scan: Scan,
  partitions: readonly Partition[],
  brokers: Brokers,
  disks: Disks,
  request: ChangeRequest,
  change: Change = {},
): MovePlan {
  const limits = diskLimits(brokers, request, (broker) => disks.roomOf(broker));
  let plan: MovePlan;
  do plan = reassign(scan, partitions, brokers, { ...change, ...limits });
  while (!disks.arrange(plan));
  return plan;
}

export function movesOf(
  changes: readonly PartitionChange[],
  partitions: readonly Partition[],
  { byName }: Brokers,
): Move[] {
  const all: Move[] = [];
  changes.forEach(({ index, moves }) => {
    const { topic: file, partition } = partitions[index]!;
    for (let at = 0; at < moves.length; at++) {
      const { from, to, bytes } = moves[at]!;
      const kind = from === undefined ? "copy" : "move";
      const toLocation = byName.get(to)!.location;
      all.push({ file, block: String(partition), kind, from, to, toLocation, bytes });
    }
  });
  return all;
}

export function reassignmentOf(entries: readonly ReassignmentEntry[]): {
  reassignment?: Reassignment;
} {
  return entries.length === 0 ? {} : { reassignment: { version: 1, partitions: entries } };
}
