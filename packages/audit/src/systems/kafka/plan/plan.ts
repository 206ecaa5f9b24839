import type { Measure } from "@topo/placement";
import { kind } from "topo-internal";
import * as v from "valibot";
import type { Problem } from "../../../model/problem";
import type {
  ChangePlan,
  LoadChange,
  Move,
  PlanOptions,
  RepairPlan,
  StageOptions,
} from "../../../plan/plan";
import type { KafkaInputs } from "../hosts";
import type { WriteRates } from "../rates/rates";
import type { BrokerLogs } from "./log-dirs";
import type { BrokerFacts } from "./safe-move";

export type KafkaMeasure = Measure | "disks";

const RATE = v.object({
  topic: v.string(),
  bytesPerSecond: v.pipe(v.number(), v.finite(), v.minValue(0)),
});

export const RATES = kind("the result of readRates", v.object({ rates: v.array(RATE) }));

export interface ReassignmentEntry {
  topic: string;
  partition: number;
  replicas: number[];
  /** For each replica, a path or "any". Absent where the plan chooses no disk. */
  log_dirs?: string[];
}

/** The input of `kafka-reassign-partitions --execute`. */
export interface Reassignment {
  readonly version: 1;
  readonly partitions: readonly ReassignmentEntry[];
}

export interface KafkaRepairPlan extends RepairPlan {
  /** Absent when nothing moves, since Kafka refuses an empty one. */
  readonly reassignment?: Reassignment;
}

/**
 * With no `drain`, `demote` or `replication`, the default `balance` is replicas and leaders.
 * `drain` takes disks too, as `4:/data2`.
 */
export interface KafkaOptions extends PlanOptions, StageOptions, KafkaInputs {
  /** From `readRates`, or measured: how fast each partition is written. */
  readonly rates?: WriteRates;
  /** The replication factor that the chosen topics should have. */
  readonly replication?: number;
  /** The only brokers and racks that get new replicas. */
  readonly to?: readonly string[];
  /** Brokers and racks that are to lead nothing. They keep their replicas. */
  readonly demote?: readonly string[];
  /** Of a live cluster, so that the plan is applied to no other. */
  readonly clusterId?: string;
  /** Change only these topics. `*` stands for any text. Each must match something. */
  readonly topics?: readonly string[];
  /** Leave these topics as they are. */
  readonly except?: readonly string[];
  /** From `readLogDirs`: the size of each partition. */
  readonly logDirs?: readonly BrokerLogs[];
  /** The most bytes that a broker may hold, at any time. It needs `logDirs`. */
  readonly capacity?: number;
}

export interface DrainedDisk {
  readonly broker: string;
  readonly path: string;
}

interface Change<Value> {
  readonly before: Value;
  readonly after: Value;
}

/** In bytes a second, with each partition led by its preferred leader. */
export interface Traffic {
  /** When the rates were measured. */
  readonly period?: string;
  /** `in` is all that a broker takes in, from producers and from leaders; `led` is from producers. */
  readonly hosts: readonly ({ readonly name: string } & Change<{ in: number; led: number }>)[];
  /** What followers fetch from a leader in another rack, and in another data centre. */
  readonly crossRack: Change<number>;
  readonly crossCentre?: Change<number>;
}

/** One run of `kafka-reassign-partitions --execute`. */
export interface Stage {
  /** New replicas. 0 in a stage that only drops replicas or changes leaders. */
  readonly moves: number;
  /** Replicas that go to another disk of their broker. Such a stage does nothing else. */
  readonly diskMoves?: number;
  readonly bytes: number;
  /** With `throttle` and `logDirs`: how long its busiest broker takes, with the writes in `rates`. */
  readonly seconds?: number;
  readonly reassignment: Reassignment;
  /** Puts the same partitions back as they were before this stage. */
  readonly rollback: Reassignment;
}

export interface KafkaPlan extends ChangePlan {
  readonly system: "kafka";
  /** `unproven` marks one that the search did not get round, though a plan may exist. */
  readonly obstacles: readonly (Problem & { readonly unproven?: boolean })[];
  /** False without `logDirs`; every count of bytes is then 0. */
  readonly hasSizes: boolean;
  readonly moves: readonly Move[];
  /** No plan for this change copies fewer bytes. */
  readonly lowerBoundBytes: number;
  /** The moves that are made only to restore the spread over racks. */
  readonly repairs: number;
  /** Replicas deleted with no replacement, for a lower replication factor. */
  readonly dropped: number;
  /** Partitions that get another preferred leader. */
  readonly leaderChanges: number;
  /** The copies that go from one rack to another. Kafka copies from the leader. */
  readonly crossRack: { readonly moves: number; readonly bytes: number };
  /** The ids of the brokers to drain. */
  readonly drained: readonly string[];
  /** Those of them that were named by their rack. */
  readonly retired: readonly string[];
  readonly drainedDisks: readonly DrainedDisk[];
  /** The moves between the disks of one broker, which `moves` and `bytes` leave out. */
  readonly diskMoves: {
    readonly count: number;
    readonly bytes: number;
    readonly lowerBoundBytes: number;
  };
  /** The log directories of the brokers that have several. */
  readonly disks: readonly (DrainedDisk & LoadChange)[];
  /** With `rates`. */
  readonly traffic?: Traffic;
  /** The replication factor that was asked for, if any was. */
  readonly replication?: number;
  /** Absent for no limit. */
  readonly throttle?: number;
  /** The whole change at once. Absent when nothing changes, since Kafka refuses an empty one. */
  readonly reassignment?: Reassignment;
  readonly stages: readonly Stage[];
  /** The cluster that was planned from. `topo apply` compares it with the real one. */
  readonly listed: {
    /** Known only of a live cluster. */
    readonly clusterId?: string;
    /** The brokers that must be up, each with the location that it gave for itself. */
    readonly brokers: readonly { id: string; location: string }[];
    /** Of the drained brokers, the other names that the table has for each one's machine. */
    readonly aliases: readonly { id: string; names: readonly string[] }[];
    /** Every broker, as the rule for a safe move was told of it. */
    readonly facts: readonly (BrokerFacts & { readonly id: string })[];
    readonly topics: number;
    /** By topic, where the listing tells. */
    readonly topicIds: Readonly<Record<string, string>>;
    readonly partitions: readonly {
      name: string;
      replicas: readonly string[];
      lagging: readonly string[];
    }[];
  };
}
