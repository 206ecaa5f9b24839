import { type MovePlan, type PlanRequest, planMoves } from "@topo/placement";
import { flatMap } from "topo-internal";
import type { Move } from "../../../plan/plan";
import { treeOf } from "../../../plan/tree";
import type { Scan } from "../../../scan/scan";
import type { Brokers } from "./brokers";
import type { Partition } from "./partitions";
import type { Reassignment } from "./plan";

export type PartitionChange = MovePlan["changes"][number];

/** Asks the engine for a plan. A partition whose change Kafka's own rule refuses is put on hold. */
export function reassign(
  scan: Scan,
  partitions: readonly Partition[],
  brokers: Brokers,
  change: Omit<PlanRequest, "sets"> = {},
): MovePlan {
  const { name: policy, options } = scan.rules.policyFor(false);
  const tree = treeOf(
    scan,
    scan.targets.filter(({ name }) => !brokers.unusable.has(name)),
  );
  const sets = partitions.map(({ name, replicas, size, topic, obstacle, lagging, minIsr }) => ({
    id: name,
    hosts: replicas,
    size,
    group: topic,
    fixed: obstacle !== undefined,
    lagging,
    quorum: change.policy ? undefined : minIsr,
  }));
  const demoted = new Set(change.demote);
  function allows(index: number, hosts: readonly string[]): boolean {
    const partition = partitions[index]!;
    const { replicas } = partition;
    const stays = hosts.length === replicas.length && hosts.every((id, at) => id === replicas[at]);
    const mayReorder = change.balance?.includes("leaders") || demoted.has(replicas[0]!);
    if (stays && !mayReorder) return true;
    partition.obstacle = brokers.harmIn(partition, hosts);
    return partition.obstacle === undefined;
  }
  return planMoves(tree, { ...options, policy, ...change, sets, allows });
}

export function movesOf(
  changes: readonly PartitionChange[],
  partitions: readonly Partition[],
  { byName }: Brokers,
): Move[] {
  return flatMap(changes, ({ index, moves }) => {
    const { topic: file, partition } = partitions[index]!;
    return moves.map(({ from, to, bytes }): Move => {
      const kind = from === undefined ? "copy" : "move";
      const toLocation = byName.get(to)!.location;
      return { file, block: String(partition), kind, from, to, toLocation, bytes };
    });
  });
}

export function reassignmentOf(
  changes: readonly PartitionChange[],
  partitions: readonly Partition[],
): { reassignment?: Reassignment } {
  const entries = changes.map(({ index, hosts }) => {
    const { topic, partition } = partitions[index]!;
    return { topic, partition, replicas: hosts.map(Number) };
  });
  return entries.length === 0 ? {} : { reassignment: { version: 1, partitions: entries } };
}
