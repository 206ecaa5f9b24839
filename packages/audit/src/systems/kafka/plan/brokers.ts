import { type Host, namesOf } from "../../../model/host";
import type { Scan } from "../../../scan/scan";
import { isDown, type Partition } from "./partitions";
import type { ChangeRequest } from "./request";
import { type BrokerFacts, type MoveRule, moveRule } from "./safe-move";

export interface Brokers {
  readonly byName: ReadonlyMap<string, Host>;
  readonly hasRacks: boolean;
  /** The brokers that can take no replica, each with the reason. */
  readonly unusable: ReadonlyMap<string, string>;
  readonly facts: readonly (BrokerFacts & { readonly id: string })[];
  readonly harmIn: MoveRule<string>;
}

export function brokersOf(
  { cluster, targets }: Scan,
  partitions: readonly Partition[],
  { drained = [], retired = [], logDirs = [], replication }: Partial<ChangeRequest> = {},
): Brokers {
  const { hosts } = cluster;
  // An observer, or a replica that is being added, is out of sync on a healthy broker.
  const unwell = partitions.filter(({ outOfSync }) => outOfSync.length > 0);
  const behind = new Set(
    unwell
      .filter(({ obstacle }) => !obstacle || obstacle === "missing")
      .flatMap(({ outOfSync }) => outOfSync),
  );
  const failed = new Set(logDirs.flatMap(({ broker, failed }) => (failed[0] ? `${broker}` : [])));
  for (const { lost } of unwell) for (const name of lost) failed.add(name);
  const faultOf = (broker: Host) => {
    if (isDown(broker)) return "down or not answering";
    if (!targets.includes(broker)) return broker.rack ? "out of service" : "rack unknown";
    if (failed.has(broker.name)) return "a log directory has failed";
    // It may have died since the broker list was saved.
    return behind.has(broker.name) && !broker.serves ? "in sync for no partition" : undefined;
  };
  const unusable = new Map<string, string>();
  for (const broker of hosts) {
    const fault = faultOf(broker);
    if (fault) unusable.set(broker.name, fault);
  }
  const byName = new Map(hosts.map((broker) => [broker.name, broker]));
  const facts = hosts.map((broker) => {
    const { name: id, rack } = broker;
    return { id, rack: rack?.path, isDown: isDown(broker), isUsable: !unusable.has(id) };
  });
  const harmIn = moveRule({
    brokers: new Map(facts.map((broker) => [broker.id, broker])),
    drained: namesOf(drained),
    retired: namesOf(retired),
    replication,
  });
  return { byName, hasRacks: cluster.hasRacks(), unusable, facts, harmIn };
}
