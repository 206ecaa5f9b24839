import { TopoError } from "@topo/core";
import { groupBy } from "topo-internal";
import type { Fleet } from "../cluster/fleet";
import { Block, type BlockSink, type ListingSummary, MAX_REPLICAS } from "../listing/block";
import { phrase } from "../listing/bytes";

/** One replicated thing in a program's own store: a shard, an object, a volume. */
export interface ReplicaRecord {
  readonly id: string | number;
  /** The hosts that hold a good copy now, in any spelling that the inventory knows. */
  readonly hosts: readonly string[];
  /** The copies that it should have. Default: as many as it has. */
  readonly replication?: number;
  /** The bytes of one copy. */
  readonly size?: number;
  /** Losses are also added up by this: a table, a bucket, a customer. */
  readonly group?: string;
}

function faultIn({
  id,
  hosts,
  replication = 1,
  size = 0,
  group = "",
}: ReplicaRecord): string | undefined {
  if (id === undefined) return "It has no id.";
  const isList =
    Array.isArray(hosts) && hosts.every((host) => typeof host === "string" && host !== "");
  if (!isList || hosts.length > MAX_REPLICAS)
    return `Its hosts must be a list of at most ${MAX_REPLICAS} names.`;
  if (!Number.isInteger(replication) || replication < 1 || replication > MAX_REPLICAS) {
    return `Its replication must be a whole number from 1 to ${MAX_REPLICAS}.`;
  }
  if (typeof group !== "string") return "Its group must be a string.";
  return Number.isFinite(size) && size >= 0 ? undefined : "Its size must be a number of bytes.";
}

function fill(block: Block, record: ReplicaRecord, fleet: Fleet): void {
  const fault = faultIn(record);
  if (fault) throw new TopoError("damaged-listing", `Cannot audit record ${record.id}. ${fault}`);
  // A host that is named twice, in whatever spelling, holds one copy.
  const hosts = new Set(record.hosts.map((name) => fleet.host(name)));
  block.count = 0;
  for (const host of hosts) {
    block.hosts[block.count] = host;
    block.states[block.count++] = fleet.replicaStates[host]!;
  }
  block.target = record.replication ?? record.hosts.length;
  block.bytes = record.size ?? 0;
}

/** Passes records to a sink as a reader passes blocks, with each group as a file. */
export function readRecords(
  records: Iterable<ReplicaRecord>,
  fleet: Fleet,
  sink: BlockSink,
): ListingSummary[] {
  const groups = groupBy(records, ({ group = "" }) => group);
  let current: ReplicaRecord;
  let blocks = 0;
  const block = new Block(() => String(current.id));
  sink.begin?.("records");
  for (const [group, members] of groups) {
    const { view, length } = phrase(group);
    sink.file({ view, start: 0, directoryEnd: length, end: length });
    for (current of members) {
      fill(block, current, fleet);
      sink.block(block);
      blocks++;
    }
  }
  return [{ system: "records", files: groups.size, blocks, doubts: [] }];
}
