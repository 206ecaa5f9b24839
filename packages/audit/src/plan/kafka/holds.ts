import { groupBy, someOf } from "topo-internal";
import type { Member } from "../../cluster/member";
import type { Brokers } from "./brokers";
import { type Hold, isDown, type Partition } from "./partitions";

const REASONS: Readonly<Record<Hold, (lagging: string) => string>> = {
  missing: () =>
    "With no leader there is nothing to copy from. Start the brokers that were last in sync, then plan again.",
  constrained: () =>
    "Confluent's placement constraints decide where these replicas go. Move them with Confluent's own tools.",
  reassigning: () => "A reassignment is under way. Wait for it or cancel it, then plan again.",
  excluded: () => "The choice of `topics` and `except` leaves them out.",
  "too-few-hosts": () =>
    "The replication factor is higher than the number of brokers that can take replicas. Add brokers, or lower `replication`.",
  "min-isr": () =>
    "They would have fewer replicas than min.insync.replicas, so producers with acks=all could not write. Lower that setting first.",
  "min-isr-unknown": () =>
    "The listing does not give min.insync.replicas, so fewer replicas might stop producers. Give the brokers' setting with `minIsr`; Kafka's default is 1.",
  "broker-down": (lagging) =>
    `Kafka refuses a reassignment that keeps a broker that is down. Start or \`drain\` broker ${lagging}.`,
  lagging: (lagging) =>
    `An in-sync replica would be removed while an out-of-sync one stays. Wait for broker ${lagging} to catch up, then plan again.`,
  "unknown-rack": () =>
    "A replica would leave a broker of unknown rack, which may be its only one in that rack. Start the brokers that are down, and set broker.rack on all.",
  "fewer-racks": () =>
    "They would end on fewer racks than they have now. Add a broker to the rack first or, to retire the rack, give its path to `drain`.",
};

/** Partitions that stay as they are for one reason. */
export interface Held {
  readonly code: Hold;
  readonly reason: string;
  readonly partitions: readonly Partition[];
}

export function heldByReason(partitions: readonly Partition[]): Held[] {
  const held = partitions.filter(({ hold }) => hold !== undefined);
  return [...groupBy(held, ({ hold }) => hold!)].map(([code, partitions]) => {
    const lagging = new Set(partitions.flatMap(({ lagging }) => lagging));
    return { code, reason: REASONS[code](someOf([...lagging])), partitions };
  });
}

/** Why a partition must not go to these replicas, if there is a reason. */
export function harmIn(
  { replicas, outOfSync, lagging }: Partition,
  after: readonly string[],
  { byName, hasRacks, drained, retired }: Brokers,
): Hold | undefined {
  const laggards = lagging.filter((name) => after.includes(name));
  if (laggards.some((name) => isDown(byName.get(name)!))) return "broker-down";
  const leaving = replicas.filter((name) => !after.includes(name));
  if (leaving.length === 0) return undefined;
  if (laggards.length > 0 && leaving.some((name) => !outOfSync.includes(name))) return "lagging";
  if (!hasRacks) return undefined;
  const racksOf = (names: readonly string[]) => {
    const racks = new Set<Member["rack"]>();
    for (const name of names) {
      const broker = byName.get(name)!;
      if (broker.rack && !retired.has(broker)) racks.add(broker.rack);
    }
    return racks.size;
  };
  const kept = racksOf(after);
  if (kept === after.length) return undefined;
  const had = racksOf(replicas);
  if (kept < had) return "fewer-racks";
  const unplaced = leaving
    .map((name) => byName.get(name)!)
    .filter((broker) => !broker.rack && !drained.includes(broker));
  return kept < had + unplaced.length ? "unknown-rack" : undefined;
}
