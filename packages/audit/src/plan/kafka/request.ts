import { TopoError } from "@topo/core";
import type { Measure } from "@topo/placement";
import type { Survey } from "../../audit/survey";
import type { Member } from "../../cluster/member";
import { selectHosts } from "../../cluster/selection";
import type { Partition } from "./partitions";
import type { KafkaOptions } from "./plan";

/** The options of a change, checked, with their defaults. */
export interface Request extends KafkaOptions {
  readonly balance: readonly Measure[];
  readonly drained: readonly Member[];
  /** Those of `drained` that were named by a path. */
  readonly retired: ReadonlySet<Member>;
}

export function requestOf({ fleet, system }: Survey, options: KafkaOptions): Request {
  if ("batchHosts" in options && options.batchHosts !== undefined) {
    const message = "`batchHosts` is for HDFS. For Kafka, set `batchMoves` or `batchSize`.";
    throw new TopoError("invalid-option", message);
  }
  const { drain = [], replication, logDirs, brokers, inventory } = options;
  const isPlain = drain.length === 0 && replication === undefined;
  const balance = options.balance ?? (isPlain ? ["replicas", "leaders"] : []);
  const needsSizes = [
    balance.includes("bytes") && "To `balance` bytes",
    options.batchSize !== undefined && "For `batchSize`",
    options.capacity !== undefined && "For `capacity`",
  ].find(Boolean);
  if (needsSizes && !logDirs) {
    const message = `${needsSizes}, add \`logDirs\`, with the output of: kafka-log-dirs.sh --bootstrap-server HOST:PORT --describe`;
    throw new TopoError("invalid-option", message);
  }
  const copies = !isPlain || balance.some((measure) => measure !== "leaders");
  const hasList = (brokers ?? inventory)?.hosts.some(({ brokerId }) => brokerId !== undefined);
  if (copies && !hasList) {
    const message = `The listing does not show the brokers' racks, nor brokers that are empty. ${system.advice.racks}`;
    throw new TopoError("no-racks", message);
  }
  const paths = drain.filter((name) => name.trim().startsWith("/"));
  const retired = new Set(selectHosts(fleet, paths));
  return { ...options, balance, drained: selectHosts(fleet, drain), retired };
}

/**
 * Holds the partitions that cannot reach the replication factor, or might be unwritable with it.
 * Dropping only replicas that lag is no exception: they may have caught up when the plan is run.
 */
export function checkReplication(
  { fleet }: Survey,
  partitions: readonly Partition[],
  { replication, drained }: Request,
): void {
  if (replication === undefined) return;
  const isOutOfReach = replication > fleet.members.length - drained.length;
  for (const partition of partitions) {
    const { replicas, quorum } = partition;
    if (isOutOfReach) partition.hold ??= "too-few-hosts";
    else if (replicas.length <= replication) continue;
    else if (quorum === undefined) partition.hold ??= "min-isr-unknown";
    else if (quorum > replication) partition.hold ??= "min-isr";
  }
}
