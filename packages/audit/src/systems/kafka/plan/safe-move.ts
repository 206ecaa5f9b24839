import { mostInOneRack } from "@topo/placement";
import { groupBy, NOTHING } from "topo-internal";

/** Why a partition must not be moved. `lagging` names the brokers that are down or behind. */
export const HARMS = {
  missing: () =>
    "With no leader there is nothing to copy from. Start the brokers that were last in sync, then plan again.",
  "fewer-replicas": () =>
    "They would have fewer replicas than the plan was made for. Make a new plan, with the `replication` that you want.",
  "onto-drained": () => "A new replica would go to a broker that the plan drains. Make a new plan.",
  "min-isr": () =>
    "They would have fewer replicas than min.insync.replicas, so producers with acks=all could not write, or would be less safe. Lower that setting first.",
  "min-isr-capped": () =>
    "Their min.insync.replicas is above their replication factor, so Kafka would refuse writes with acks=all until a new replica has caught up. Lower that setting on their topics first.",
  "min-isr-unknown": () =>
    "The listing does not give min.insync.replicas, so fewer replicas might stop producers. Give the brokers' setting with `minIsr`; Kafka's default is 1.",
  "broker-down": (lagging: string) =>
    `Kafka refuses a reassignment that keeps a broker that is down. Start or \`drain\` broker ${lagging}.`,
  lagging: (lagging: string) =>
    `An in-sync replica would be removed while an out-of-sync one stays. Wait for broker ${lagging} to catch up, then plan again.`,
  "unknown-rack": () =>
    "A replica would leave a broker of unknown rack, which may be its only one in that rack. Start the brokers that are down, and set broker.rack on all.",
  "rack-down": () =>
    "The racks that they lack have no broker that can take replicas now. Bring those brokers back, then plan again.",
  "stops-writes": () =>
    "One rack or data centre would hold so many of their replicas that its failure would stop writes. Add a broker to another one first, or lower the replication factor or min.insync.replicas.",
  "fewer-racks": () =>
    "They would end on fewer racks or data centres than they have now. Add a broker there first or, to retire one, give its path to `drain`.",
};

export type Harm = keyof typeof HARMS;

export interface BrokerFacts {
  /** The path of its rack. Absent when that is unknown. */
  readonly rack?: string;
  readonly isDown?: boolean;
  /** It can take new replicas. Default true, unless it is down. */
  readonly isUsable?: boolean;
}

/** The brokers, and the change that was asked for. A broker that is not among them is down. */
export interface MoveSetting<Id> {
  readonly brokers: ReadonlyMap<Id, BrokerFacts>;
  readonly drained?: readonly Id[];
  /** Those of `drained` that were named by their rack. Leaving such a rack is no harm. */
  readonly retired?: readonly Id[];
  readonly replication?: number;
}

export interface MovingPartition<Id> {
  readonly replicas: readonly Id[];
  readonly outOfSync: readonly Id[];
  readonly leader: Id | undefined;
  readonly minIsr: number | undefined;
  /** No write takes more replicas than exist, as from Kafka 3.7 on. */
  readonly capsMinIsr?: boolean;
}

/** Why a partition must not go to these replicas, if there is a reason. */
export type MoveRule<Id> = (
  partition: MovingPartition<Id>,
  after: readonly Id[],
) => Harm | undefined;

/** Kafka's one rule for a safe move. It judges a plan, each of its stages, and each as it runs. */
export function moveRule<Id>(setting: MoveSetting<Id>): MoveRule<Id> {
  const { brokers, drained = NOTHING, replication = Infinity } = setting;
  const isDown = (id: Id) => brokers.get(id)?.isDown ?? !brokers.has(id);
  const levels = levelsOf(setting);
  return ({ replicas, outOfSync, leader, minIsr, capsMinIsr }, after) => {
    const leaving = replicas.filter((id) => !after.includes(id));
    const copies = after.length + leaving.length > replicas.length;
    if (leaving.length === 0 && !copies) return after.some(isDown) ? "broker-down" : undefined;
    if (leader === undefined) return "missing";
    if (after.some((id) => drained.includes(id) && !replicas.includes(id))) return "onto-drained";
    if (after.length < replicas.length) {
      // Dropping only replicas that lag is no exception: they may catch up before the move is made.
      if (minIsr === undefined) return "min-isr-unknown";
      if (after.length < minIsr) return "min-isr";
      if (after.length < replication) return "fewer-replicas";
    }
    const quorum = minIsr ?? 1;
    // A new replica raises the cap on the minimum before it is in sync.
    if (copies && capsMinIsr && quorum > replicas.length) return "min-isr-capped";
    if (after.some(isDown)) return "broker-down";
    const keepsLaggard = outOfSync.some((id) => after.includes(id));
    if (keepsLaggard && leaving.some((id) => !outOfSync.includes(id))) return "lagging";
    const unplaced = leaving.filter((id) => !brokers.get(id)?.rack && !drained.includes(id)).length;
    for (const { spanOf, survivorsOf, sizes, count, isRacks } of levels) {
      const kept = spanOf(after);
      if (kept === after.length) return undefined;
      const had = spanOf(replicas);
      if (kept < had) return "fewer-racks";
      // The planner asks only for the racks that can take replicas now, but the audit for all.
      const lacksMore =
        Math.min(after.length, count) - kept > Math.min(replicas.length, count) - had;
      if (isRacks && count > sizes.length && lacksMore) return "rack-down";
      const left = survivorsOf(after);
      const most = mostInOneRack(after.length, quorum, sizes);
      if (left < survivorsOf(replicas) && after.length - left > most) return "stops-writes";
      if (isRacks && kept < had + unplaced) return "unknown-rack";
    }
    return undefined;
  };
}

/** Each level of failure domains, from the widest down to the racks. */
export function levelsOf<Id>({ brokers, retired = NOTHING }: MoveSetting<Id>) {
  const placed = [...brokers].flatMap(([id, { rack, isDown, isUsable = !isDown }]) =>
    rack ? { id, names: rack.split("/").slice(1), isUsable, stays: !retired.includes(id) } : [],
  );
  const depth = Math.max(0, ...placed.map(({ names }) => names.length));
  return Array.from({ length: depth }, (_, level) => {
    const domains = [
      ...groupBy(placed, ({ names }) => names.slice(0, level + 1).join("/")).values(),
    ];
    const numbers = (only: (broker: (typeof placed)[number]) => boolean) =>
      new Map(domains.flatMap((all, at) => all.filter(only).map(({ id }) => [id, at])));
    const [domainOf, stayingDomainOf] = [numbers(() => true), numbers(({ stays }) => stays)];
    const usable = domains.map((all) => all.filter((each) => each.isUsable && each.stays).length);
    return {
      isRacks: level === depth - 1,
      count: new Set(stayingDomainOf.values()).size,
      /** The brokers that can take replicas today, in each domain that has any. */
      sizes: usable.filter((size) => size > 0),
      /** The known domains of some brokers, but for those to retire. */
      spanOf(ids: readonly Id[]): number {
        const spanned = ids.map((id) => stayingDomainOf.get(id));
        return spanned.filter((own, at) => own !== undefined && spanned.indexOf(own) === at).length;
      },
      /** How many of them are left when the domain with most of them fails. */
      survivorsOf(ids: readonly Id[]): number {
        const spanned = ids.map((id) => domainOf.get(id));
        const sharing = (own: number | undefined) =>
          own === undefined ? 0 : spanned.filter((other) => other === own).length;
        return ids.length - Math.max(...spanned.map(sharing));
      },
    };
  });
}
