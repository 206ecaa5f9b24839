import { counted, someOf } from "topo-internal";
import type { Scope } from "../../model/report";
import type { SystemWording } from "../../model/system";
import type { TopicsSummary } from "./topics/feed";

export function kafkaScope(listings: readonly TopicsSummary[]): Scope {
  const topics = listings.flatMap(({ topics = [] }) => topics).sort();
  return {
    clusterIds: listings.flatMap(({ topicIds = [] }) => topicIds).sort(),
    paths: [],
    topics,
    description: `in the ${counted(topics.length, "topic")} listed (${someOf(topics)})`,
  };
}

const doubts: SystemWording["doubts"] = {
  "below-min-isr": (hosts) =>
    `would have fewer in-sync replicas than min.insync.replicas, and refuse writes with acks=all. Keep more of these brokers running: ${hosts}.`,
  "unverified-replicas": () =>
    "may not be as listed, since a broker that holds no replica is among those in sync. Elect another leader or restart the present one, then save the topics again.",
  "unknown-min-isr": () =>
    "may fall below min.insync.replicas, which the listing does not show. Give the brokers' setting with `minIsr`; Kafka's default is 1.",
};

const stopObstacles: SystemWording["stopObstacles"] = {
  "unverified-replicas": [
    "holds a partition whose in-sync replicas name a broker that holds no replica",
    "Elect another leader for it, then take a new listing.",
  ],
  "min-isr-too-high": [
    "holds a partition whose min.insync.replicas is as high as its replication factor",
    "Raise the topic's replication factor with topo plan, or lower its min.insync.replicas.",
  ],
  "below-min-isr": [
    "holds a partition that would have fewer in-sync replicas than min.insync.replicas",
    "Start the brokers that are down, wait until the replicas are in sync, then take a new listing.",
  ],
  "unknown-min-isr": [
    "holds a partition whose min.insync.replicas the listing does not state",
    "Give the brokers' value with `minIsr`; Kafka's default is 1.",
  ],
};

export const KAFKA_WORDING: SystemWording = {
  doubts,
  stopObstacles,
  quorumCode: "controller-quorum",
};
