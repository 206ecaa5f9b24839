import { TopoError } from "@topo/core";
import { NOTHING, someOf } from "topo-internal";
import { matches } from "../../../model/except";
import type { Host } from "../../../model/host";
import { Selection, selectHosts } from "../../../model/selection";
import type { Scan } from "../../../scan/scan";
import type { Partition } from "./partitions";
import type { DrainedDisk, KafkaMeasure, KafkaOptions } from "./plan";

/** Bytes a second: well within one disk and a gigabit link. */
const USUAL_THROTTLE = 50_000_000;

/** The options of a change, checked, with their defaults. */
export interface ChangeRequest extends Omit<KafkaOptions, "balance"> {
  readonly balance: readonly KafkaMeasure[];
  readonly drainedDisks: readonly DrainedDisk[];
  /** Nothing is copied between brokers, but what a disk to empty cannot leave to its neighbours. */
  readonly onlyDisks: boolean;
  readonly draining: Selection;
  readonly drained: readonly Host[];
  readonly demoted: readonly Host[];
  readonly destinations: readonly Host[] | undefined;
  /** Nothing is copied, not even to repair racks. */
  readonly onlyDemotes: boolean;
  /** Those of `drained` that were named by their rack. */
  readonly retired: readonly Host[];
}

/** `4:/data2`, with a path of Unix or of Windows. */
const DISK = /^([^/]+?):(\/.*|[a-z]:[\\/].*)$/i;
const LOG_DIRS = "kafka-log-dirs.sh --bootstrap-server HOST:PORT --describe";

export function requestOf({ cluster }: Scan, options: KafkaOptions): ChangeRequest {
  const drain = options.drain?.filter((text) => !DISK.test(text.trim())) ?? [];
  const disks =
    options.drain
      ?.flatMap((text) => [DISK.exec(text.trim()) ?? NOTHING])
      .filter((found) => found[0]) ?? [];
  const {
    demote = [],
    to,
    throttle = USUAL_THROTTLE,
    replication,
    logDirs,
    brokers,
    inventory,
  } = options;
  const isPlain = drain.length === 0 && replication === undefined;
  const balance: readonly KafkaMeasure[] =
    options.balance ??
    (isPlain && disks.length === 0 && (demote.length === 0 || to) ? ["replicas", "leaders"] : []);
  const needsSizes = [
    balance.includes("bytes") && "To `balance` bytes",
    balance.includes("disks") && "To `balance` disks",
    disks.length > 0 && "To `drain` a disk",
    options.batchSize !== undefined && "For `batchSize`",
    options.capacity !== undefined && "For `capacity`",
  ].find(Boolean);
  if (needsSizes && !logDirs) {
    const message = `${needsSizes}, add \`logDirs\`, with the output of: ${LOG_DIRS}`;
    throw new TopoError("invalid-option", message);
  }
  if (balance.includes("traffic") && !options.rates?.rates.length) {
    const message =
      "To `balance` traffic, write rates are needed, and none is known. Give them with `rates`, or read a live cluster with an account that may describe it.";
    throw new TopoError("invalid-option", message);
  }
  const drainedDisks = disks.flatMap(([, broker, path]) =>
    selectHosts(cluster, [broker!]).map(({ name }) => diskOf(name, path!, options)),
  );
  for (const { broker, disks = [] } of logDirs ?? []) {
    const isDrained = ({ path }: { path: string }) =>
      drainedDisks.some((disk) => disk.broker === `${broker}` && disk.path === path);
    if (disks.length === 0 || !disks.every(isDrained)) continue;
    const message = `Broker ${broker} would have no log directory left. To empty all of it, give \`drain\` its id alone.`;
    throw new TopoError("invalid-option", message);
  }
  const copies =
    !isPlain || disks.length > 0 || balance.some((one) => one !== "leaders" && one !== "disks");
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
    drainedDisks,
    onlyDemotes,
    onlyDisks:
      isPlain &&
      demote.length === 0 &&
      disks.length + balance.length > 0 &&
      balance.every((measure) => measure === "disks"),
    throttle: throttle < Infinity ? throttle : undefined,
  };
}

function diskOf(broker: string, given: string, { logDirs }: KafkaOptions): DrainedDisk {
  const report = logDirs!.find((each) => `${each.broker}` === broker);
  const paths = [...(report?.disks ?? []).map(({ path }) => path), ...(report?.failed ?? [])];
  const bare = (path: string) => path.replace(/[\\/]+$/, "");
  const path = paths.find((each) => bare(each) === bare(given));
  if (path !== undefined) return { broker, path };
  const known = paths.length > 0 ? `It has ${someOf(paths, 12)}.` : "It does not say which it has.";
  throw new TopoError("invalid-option", `Broker ${broker} has no log directory ${given}. ${known}`);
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

/**
 * A pattern that matches nothing is probably a typo. In `except`, it would move topics that were
 * meant to stay.
 */
function matching(
  patterns: readonly string[],
  all: readonly string[],
  option: string,
): Set<string> {
  return new Set(
    patterns.flatMap((pattern) => {
      const found = all.filter((topic) => matches(pattern.trim(), topic));
      if (found.length > 0) return found;
      const message = `"${pattern}" in \`${option}\` matches no topic. The listing has ${someOf(all)}.`;
      throw new TopoError("invalid-option", message);
    }),
  );
}

/** Puts the partitions of the topics that were not chosen on hold. */
export function chooseTopics(partitions: readonly Partition[], { topics, except }: ChangeRequest) {
  if (!topics && !except) return;
  const all = [...new Set(partitions.map(({ topic }) => topic))];
  const chosen = topics ? matching(topics, all, "topics") : new Set(all);
  for (const topic of matching(except ?? [], all, "except")) chosen.delete(topic);
  for (const partition of partitions)
    if (!chosen.has(partition.topic)) partition.obstacle = "excluded";
}
