import type { StorageType } from "@topo/core";
import type { PolicyName } from "@topo/placement";
import type {
  ChangePlan,
  PlanOptions,
  RepairOptions,
  RepairPlan,
  StageOptions,
} from "../../../plan/plan";
import type { HdfsInputs } from "../hosts";

export const REPAIR_METHODS = ["replicate", "setrep"] as const;

/** `replicate` needs `fsck -replicate`, which came with Hadoop 3.3. `setrep` works on any release. */
export type RepairMethod = (typeof REPAIR_METHODS)[number];

export interface HdfsRepairOptions extends RepairOptions, HdfsInputs {
  /** Default `replicate` where the release has it, otherwise `setrep`. */
  readonly method?: RepairMethod;
}

/** One piece of work for the NameNode: an fsck of a path, or a higher replication for a while. */
export type RepairStep =
  | { readonly method: "replicate"; readonly path: string; readonly openFiles: boolean }
  | {
      readonly method: "setrep";
      readonly files: readonly string[];
      readonly replication: number;
      readonly raised: number;
    };

export interface HdfsRepairPlan extends RepairPlan {
  /** What has the NameNode re-replicate the misplaced blocks. */
  readonly steps: readonly RepairStep[];
  /** Erasure-coded files that only writing them again will spread. No step does that. */
  readonly rewrite: readonly string[];
  /** Each step as a shell command. The script of `repairFile` is safer to interrupt. */
  readonly commands: readonly string[];
}

/** What a live NameNode tells beyond its report. */
export interface NameNodeFacts {
  /** Its configuration, where that was read. */
  readonly settings?: Readonly<Record<string, string>>;
  /** The bytes in use and free, and the hosts in service that have the type. */
  readonly storageTypes?: Readonly<
    Partial<Record<StorageType, Readonly<Record<"used" | "free" | "hosts", number>>>>
  >;
}

export interface HdfsOptions extends PlanOptions, StageOptions, HdfsInputs {
  /** The most hosts to decommission in one stage. Default 100, as many as the NameNode tracks. */
  readonly batchHosts?: number;
  /** Hosts and domains to stop for a while, named as for `drain`. */
  readonly maintain?: readonly string[];
  /** How long they may stay down. */
  readonly maintenanceSeconds?: number;
  /** The size of each host that only the table lists. Default: that of its peers. */
  readonly capacity?: number;
  /** One for each name service. Without them, Hadoop's defaults are assumed. */
  readonly nameNodes?: readonly NameNodeFacts[];
}

/** A host or a rack, and the blocks that only maintenance lets its failure make unreadable. */
export interface FurtherFailure {
  readonly name: string;
  readonly blocks: number;
}

export interface Maintenance {
  readonly hosts: readonly string[];
  readonly seconds: number;
  /** `dfs.namenode.maintenance.replication.min`. */
  readonly leastLive: number;
  readonly worstHost?: FurtherFailure;
  readonly worstRack?: FurtherFailure;
}

/** The cluster that a plan was made for, and the options that it was judged by. */
export interface ListedCluster {
  blockPools: string[];
  hosts: {
    address: string;
    hostname?: string;
    aliases?: string[];
    location: string;
    leftBefore?: true;
  }[];
  rules: { policy?: PolicyName; spreadDepth?: number; nodeGroups?: boolean; default?: string };
}

/** Hosts to decommission together. */
export interface DecommissionStage {
  readonly hosts: readonly string[];
  readonly replicas: number;
  /** This includes what earlier stages are expected to copy onto these hosts. */
  readonly bytes: number;
  readonly seconds?: number;
}

/** What the balancer does to one rack. Negative bytes leave it. */
export interface Arrival {
  readonly rack: string;
  readonly bytes: number;
  /** What would have to arrive as well, but cannot without putting some block on fewer racks. */
  readonly heldBack: number;
}

export interface BalancerRun {
  readonly command: string;
  /** The hosts end within this many percentage points of the cluster's fullness. */
  readonly threshold: number;
  /** Fullness here includes non-DFS use, unlike that of `hosts` and `racks`. */
  readonly countsOtherUse: boolean;
  /** Each data centre is evened out apart, so that the cluster still outlasts any one. */
  readonly byDataCentre: boolean;
  readonly arrivals: readonly Arrival[];
  /** The listing may lack erasure-coded groups, so the command stays within each rack. */
  readonly isUnsure?: boolean;
}

/** HDFS picks its own targets, so a plan has no moves, and the loads afterwards are a forecast. */
export interface HdfsPlan extends ChangePlan {
  readonly system: "hdfs";
  /** To copy. */
  readonly replicas: number;
  /** False when no report gives every host's free space. */
  readonly spaceJudged: boolean;
  /** The names of the hosts that `drain` matched. */
  readonly drained: readonly string[];
  /** Those of them that are decommissioned already. */
  readonly decommissioned?: readonly string[];
  /** Hosts that only the table lists, where the plan counts on them, and the size that it assumes. */
  readonly newcomers?: readonly { readonly name: string; readonly capacity?: number }[];
  /** Hosts that are leaving or have left already, and must stay in the exclude file. */
  readonly excluded: readonly string[];
  /** Those of the named hosts whose machines must stay on, for a JournalNode or a NameNode. */
  readonly keepOn?: readonly string[];
  readonly stages: readonly DecommissionStage[];
  /** With `maintain`. Its hosts are the one stage. */
  readonly maintenance?: Maintenance;
  /** With neither `drain` nor `maintain`. */
  readonly balancer?: BalancerRun;
  /** For the plan's folder. Absent where the inputs may not show all the DataNodes of a named rack. */
  readonly listed?: ListedCluster;
}
