import { type MovePlan, type PlanRequest, planMoves } from "@topo/placement";
import { flatMap } from "topo-internal";
import type { Move } from "../../../plan/plan";
import { treeOf } from "../../../plan/tree";
import type { Scan } from "../../../scan/scan";
import type { Brokers } from "./brokers";
import type { Partition } from "./partitions";
import type { Reassignment } from "./plan";

export type PartitionChange = MovePlan["changes"][number];

/**
 * Asks the engine for a plan. Where it would do harm by Kafka's own rules, the partition is put on
 * hold and the engine is asked again, so that the balance is that of the moves that are really made.
 */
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
  for (;;) {
    const sets = partitions.map(({ name, replicas, size, topic, obstacle, lagging, minIsr }) => ({
      id: name,
      hosts: replicas,
      size,
      group: topic,
      fixed: obstacle !== undefined,
      lagging,
      quorum: change.policy ? undefined : minIsr,
    }));
    const plan = planMoves(tree, { ...options, policy, ...change, sets });
    let isHarmless = true;
    for (const { index, hosts } of plan.changes) {
      const partition = partitions[index]!;
      partition.obstacle = brokers.harmIn(partition, hosts);
      isHarmless &&= partition.obstacle === undefined;
    }
    if (isHarmless) return plan;
    // Or the next round would try the others that keep a broker that is down, a few at a time.
    const changed = new Set(plan.changes.map(({ index }) => index));
    for (const [index, partition] of partitions.entries()) {
      if (!changed.has(index)) partition.obstacle ??= brokers.harmIn(partition, partition.replicas);
    }
  }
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
