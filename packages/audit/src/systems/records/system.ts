import { TopoError } from "@topo/core";
import { COUNT, kind, type OptionKinds, optionFault, TEXT } from "topo-internal";
import * as v from "valibot";
import type { HostIdentity } from "../../model/host";
import type { ListingSummary } from "../../model/listing";
import type { Words } from "../../model/report";
import type { ClusterOptions, Identities, Source } from "../../model/system";
import type { PlanFile, RepairOptions } from "../../plan/plan";
import type { PlanningSystem } from "../../plan/planner";
import {
  changeRecords,
  type RecordsOptions,
  type RecordsPlan,
  recordsSummary,
  repairRecords,
} from "./plan";
import { type ReplicaRecord, recordsReader } from "./read";

/** The hosts are those of the table, and are up unless the table says not. */
function tableHosts({ inventory }: ClusterOptions): Identities {
  function identify(name: string): HostIdentity {
    const record = inventory?.find(name);
    const knownLocation = record?.location ?? inventory?.locate(name);
    return { name: record?.name ?? name, record, knownLocation, state: "live" };
  }

  return {
    advice: {
      racks: "Give each a rack in `inventory`.",
      liveness: "Put them back in service, or copy their replicas elsewhere.",
      hostNames: "To use other names, add `inventory`.",
    },
    identify,
    knownHosts: () => (inventory?.hosts ?? []).map(({ name }) => identify(name)),
  };
}

/** A program's own store. */
export const records: PlanningSystem<RecordsOptions & RepairOptions, ListingSummary, RecordsPlan> =
  {
    name: "records",
    words: { block: "record", file: "group", host: "host", directory: "group" },
    hasSizes: true,
    hasLeaders: false,
    policy: "rack-fault-tolerant",
    lagsCatchUp: false,
    identities: tableHosts,
    spell: ({ file, block }) => (file ? `${file}/${block}` : block),
    scope: () => ({ clusterIds: [], paths: [], description: "among those given" }),
    options: { inputs: {}, change: { replication: COUNT }, repair: {} },
    change: changeRecords,
    repair: repairRecords,
    output: {
      summary: recordsSummary,
      view: (plan) => ({ table: [], lines: recordsSummary(plan) }),
      files: ({ moves, dropped }) =>
        moves.length + dropped.length > 0 ? [movesFile({ moves, dropped })] : [],
      repairFile: ({ moves }) => (moves.length > 0 ? movesFile({ moves }) : undefined),
    },
  };

function movesFile(work: object): PlanFile {
  return { name: "moves.json", text: `${JSON.stringify(work, undefined, 2)}\n` };
}

/** Who a store is. Reports carry this, so that a baseline of another store is refused. */
export interface Store {
  /** The kind of store, such as `elasticsearch`. Default `records`. */
  readonly name?: string;
  /** What tells this cluster from others of the kind. */
  readonly clusterId?: string;
  /** What it calls things, in the singular, such as `{ block: "shard", host: "node" }`. */
  readonly words?: Partial<Words>;
}

const STORE: OptionKinds<Store> = {
  name: kind(
    "a name other than hdfs and kafka",
    v.pipe(v.string(), v.notValues(["hdfs", "kafka"])),
  ),
  clusterId: TEXT,
  words: kind("an object of strings", v.record(v.string(), v.string())),
};

/** Records of a store that says who it is, as the input of an audit, a plan or a restart. */
export function recordsSource(
  all: Iterable<ReplicaRecord>,
  store: Store = {},
): Source<PlanningSystem> {
  const fault = optionFault(store, STORE);
  if (fault) throw new TopoError("invalid-option", fault);
  const { name = records.name, clusterId, words } = store;
  const scope = { ...records.scope([]), clusterIds: clusterId === undefined ? [] : [clusterId] };
  return {
    system: { ...records, name, words: { ...records.words, ...words }, scope: () => scope },
    read: recordsReader(all, name),
  };
}
