import { TopoError } from "@topo/core";
import type { Measure } from "@topo/placement";
import type { Host } from "../../../model/host";
import { Selection, selectHosts } from "../../../model/selection";
import type { Scan } from "../../../scan/scan";
import type { Partition } from "./partitions";
import type { KafkaOptions } from "./plan";

/** Bytes a second: well within one disk and a gigabit link. */
const USUAL_THROTTLE = 50_000_000;

/** The options of a change, checked, with their defaults. */
export interface ChangeRequest extends KafkaOptions {
  readonly balance: readonly Measure[];
  readonly draining: Selection;
  readonly drained: readonly Host[];
  readonly demoted: readonly Host[];
  readonly destinations: readonly Host[] | undefined;
  /** Nothing is copied, not even to repair racks. */
  readonly onlyDemotes: boolean;
  /** Those of `drained` that were named by their rack. */
  readonly retired: readonly Host[];
}

export function requestOf({ cluster }: Scan, options: KafkaOptions): ChangeRequest {
  const {
    drain = [],
    demote = [],
    to,
    throttle = USUAL_THROTTLE,
    replication,
    logDirs,
    brokers,
    inventory,
  } = options;
  const isPlain = drain.length === 0 && replication === undefined;
  const balance =
    options.balance ?? (isPlain && (demote.length === 0 || to) ? ["replicas", "leaders"] : []);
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
    const message = `The listing does not show the brokers' racks, nor brokers that are empty. ${cluster.advice.racks}`;
    throw new TopoError("no-racks", message);
  }
  const selection = new Selection(cluster, drain);
  const drained = selection.hosts();
  const retired = drained.filter((broker) => selection.inDomain(broker));
  const destinations = to && selectHosts(cluster, to).filter((broker) => !drained.includes(broker));
  const demoted = selectHosts(cluster, demote);
  const brokerSets = { draining: selection, drained, retired, demoted, destinations };
  const onlyDemotes = demoted.length > 0 && !copies;
  return {
    ...options,
    ...brokerSets,
    balance,
    onlyDemotes,
    throttle: throttle < Infinity ? throttle : undefined,
  };
}

/** Holds every partition, if there are too few brokers for the replication factor. */
export function checkReplication(
  { cluster }: Scan,
  partitions: readonly Partition[],
  { replication = 0, drained }: ChangeRequest,
): void {
  if (replication <= cluster.hosts.length - drained.length) return;
  for (const partition of partitions) partition.obstacle ??= "too-few-hosts";
}
