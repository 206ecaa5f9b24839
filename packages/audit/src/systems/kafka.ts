import type { HostRecord } from "@topo/inventory";
import { counted, someOf } from "topo-internal";
import { type Identity, isForeign, listedIn, unrelated } from "../cluster/member";
import type { Inputs, System } from "./system";

export function kafka({ inventory, brokers: list = inventory, minIsr }: Inputs): System {
  const brokers = new Map<string, HostRecord>();
  for (const record of list?.hosts ?? []) {
    if (record.brokerId !== undefined) brokers.set(String(record.brokerId), record);
  }
  const table = inventory === list ? undefined : inventory;

  function identify(id: string): Identity {
    const broker = brokers.get(id);
    // The list holds only the brokers that are up, and marks those that did not answer.
    const isUp = brokers.size === 0 || (broker !== undefined && broker.inService !== false);
    return {
      name: id,
      hostname: broker?.name,
      record: table ? broker && table.find(broker.name) : broker,
      ownLocation: broker?.location,
      knownLocation: table ? broker && table.locate(broker.name) : broker?.location,
      state: isUp ? "live" : "stale",
    };
  }

  const racksWithList = table
    ? "Give each a rack in the table, and start those that are down."
    : "Set broker.rack on each, start those that are down, and save the broker list again.";

  return {
    name: "kafka",
    words: { block: "partition", file: "topic", host: "broker", directory: "topic" },
    hasSizes: false,
    hasLeaders: true,
    policy: "rack-fault-tolerant",
    lagsCatchUp: true,
    ignores: ["status"],
    advice: {
      racks:
        brokers.size > 0
          ? racksWithList
          : "Add `brokers`, with the output of kafka-broker-api-versions.sh.",
      liveness: "Wait until they answer, then save the broker list and the topics again.",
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
      if (brokers.size === 0) for (const host of listed) if (!host.serves) host.state = "stale";
      return [...brokers.keys()].map(identify);
    },
    writeQuorum: (block) => block.writeQuorum || minIsr,
    isMovable: ({ missing, constrained }) => !missing && !constrained,
    spell: ({ file, block }) => `${file}-${block}`,
    scope(listings) {
      const topics = listings.flatMap(({ topics = [] }) => topics).sort();
      return {
        clusterIds: listings.flatMap(({ topicIds = [] }) => topicIds).sort(),
        paths: [],
        topics,
        description: `in the ${counted(topics.length, "topic")} listed (${someOf(topics)})`,
      };
    },
  };
}
