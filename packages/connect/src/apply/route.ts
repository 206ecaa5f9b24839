import type { StoredPlan } from "@topo/audit";
import { partitionName, remembered } from "topo-internal";
import type { PartitionName } from "../kafka/cluster";

interface Part extends PartitionName {
  readonly name: string;
  /** As the plan numbers it, from 1. */
  readonly stage: number;
}

/** One partition's part of a stage, in the direction of the run. `replicas` is where it goes. */
export interface Step extends Part {
  readonly from: readonly number[];
  readonly replicas: readonly number[];
}

/** The log directory in which one replica is to be, from its stage on. */
export interface DiskMove extends Part {
  readonly broker: number;
  readonly dir: string;
}

/** A plan, or its undoing, as the way that each partition takes. */
export interface Route {
  readonly plan: StoredPlan;
  readonly rollback: boolean;
  readonly listed: ReadonlyMap<string, StoredPlan["partitions"][number]>;
  readonly topicIds: ReadonlyMap<string, string>;
  /** Each partition's steps, in the order of the run. */
  readonly paths: ReadonlyMap<string, readonly Step[]>;
  /** The last for each replica, by `replicaName`. */
  readonly diskMoves: ReadonlyMap<string, DiskMove>;
}

export const replicaName = (name: string, broker: number) => `${name} on broker ${broker}`;

export function routeOf(plan: StoredPlan, rollback: boolean): Route {
  const listed = new Map(plan.partitions.map((each) => [each.name, each]));
  const paths = new Map<string, Step[]>();
  const diskMoves = new Map<string, DiskMove>();
  const held = new Map<string, readonly number[]>();
  for (const [at, entries] of plan.stages.entries()) {
    for (const { topic, partition, replicas: after, logDirs, oldLogDirs } of entries) {
      const name = partitionName(topic, partition);
      const part = { name, topic, partition, stage: at + 1 };
      const before = held.get(name) ?? listed.get(name)!.replicas;
      held.set(name, after);
      const path = remembered(paths, name, () => []);
      if (rollback) path.unshift({ ...part, from: after, replicas: before });
      else path.push({ ...part, from: before, replicas: after });
      for (const [broker, dir] of (rollback ? oldLogDirs : logDirs) ?? []) {
        const replica = replicaName(name, broker);
        if (!(rollback && diskMoves.has(replica))) diskMoves.set(replica, { ...part, broker, dir });
      }
    }
  }
  const topicIds = new Map(plan.topics?.map(({ name, id }) => [name, id]));
  return { plan, rollback, listed, topicIds, paths, diskMoves };
}
