import type { HostRecord, Inventory } from "@topo/inventory";
import {
  type HostIdentity,
  isForeign,
  listedIn,
  type ReportedStatus,
  unrelated,
} from "../../model/host";
import type { ClusterOptions, Identities } from "../../model/system";

export interface KafkaInputs extends ClusterOptions {
  /** Kafka's broker list. Default: `inventory`, if that is one. */
  readonly brokers?: Inventory;
  /** `min.insync.replicas`, for the topics whose listing does not state it. */
  readonly minIsr?: number;
  /** By broker id, the disk space that a live cluster reports. */
  readonly space?: ReadonlyMap<
    string,
    Pick<ReportedStatus, "capacity" | "used" | "remaining" | "disks">
  >;
}

/** A broker is known by its id. */
export function brokerIdentities({
  inventory,
  brokers: list = inventory,
  space,
}: KafkaInputs): Identities {
  const brokers = new Map<string, HostRecord>();
  for (const record of list?.hosts ?? []) {
    if (record.brokerId !== undefined) brokers.set(String(record.brokerId), record);
  }
  const table = inventory === list ? undefined : inventory;

  function identify(id: string): HostIdentity {
    const broker = brokers.get(id);
    // The list holds only the brokers that are up, and marks those that did not answer.
    const isUp = brokers.size === 0 || (broker !== undefined && broker.inService !== false);
    const state = isUp ? "live" : "stale";
    return {
      name: id,
      hostname: broker?.name,
      record: table ? broker && table.find(broker.name) : broker,
      ownLocation: broker?.location,
      knownLocation: table ? broker && table.locate(broker.name) : broker?.location,
      status: space?.has(id) ? { ...space.get(id), state } : undefined,
      state,
    };
  }

  const racksWithList = table
    ? "Give each a rack in the table."
    : "Set broker.rack on each that lacks it, and read the brokers again.";

  return {
    fallback: list?.fallback,
    advice: {
      racks:
        brokers.size > 0
          ? racksWithList
          : "Add `brokers`, with the output of kafka-broker-api-versions.sh.",
      liveness: "Start those that are down, then read the cluster again.",
      quorum: "Give the brokers' setting with `minIsr`; Kafka's default is 1.",
      election:
        "Run: kafka-leader-election.sh --bootstrap-server HOST:PORT --election-type preferred --all-topic-partitions",
      hostNames: "Add `brokers`, saved while every broker is up.",
    },
    identify,
    knownHosts(listed, file) {
      if (brokers.size > 0 && !listedIn(listed, "hostname")) {
        throw unrelated(listed, "the broker list. Give the list of the same cluster.", file);
      }
      if (brokers.size > 0 && isForeign(table, listed)) {
        throw unrelated(listed, "the table. Put the brokers' host names in it.", file);
      }
      // With no broker list, only a replica in sync shows that a broker is up.
      if (brokers.size === 0) {
        return listed.flatMap((host) =>
          host.serves ? [] : { ...host, state: host.onlyStandsBy ? "stale" : "dead" },
        );
      }
      // Until now a stopped broker was only in doubt, so that a replica that the topics still have
      // in sync on it was neither counted on nor given up.
      const stopped = listed.filter(
        ({ name, state, serves }) => state === "stale" && !(serves && brokers.has(name)),
      );
      const dead = stopped.map((host) => ({ ...host, state: "dead" as const }));
      return [...brokers.keys()].map(identify).concat(dead);
    },
  };
}
