import { createInventory, type Inventory, refuseErrors } from "@topo/inventory";
import { partitionName } from "topo-internal";
import type { Quorum } from "../../../model/quorum";
import type { Source } from "../../../model/system";
import type { PlanningSystem } from "../../../plan/planner";
import { brokerIdentities } from "../hosts";
import { type BrokerLogs, survivorsOn } from "../plan/log-dirs";
import { kafka } from "../system";
import { ADDING, IN_SYNC, OFFLINE, REMOVING, TopicFeed } from "../topics/feed";
import type { BrokerState, KafkaSnapshot } from "./snapshot";

interface Surroundings {
  readonly logDirs?: readonly BrokerLogs[];
  readonly quorums?: readonly Quorum[];
}

function spaceOf({ capacity = 0, free = 0, disks = [] }: BrokerLogs) {
  const measured = disks.flatMap(({ path, total, usable = 0 }) =>
    total ? { path, capacity: total, used: total - usable } : [],
  );
  return { capacity, used: capacity - free, remaining: free, disks: measured };
}

/** A live cluster, as the input of an audit, a plan or a restart. */
export function kafkaSource(
  { topics, doubts }: KafkaSnapshot,
  { logDirs = [], quorums }: Surroundings = {},
): Source<PlanningSystem> {
  const space = new Map(
    logDirs.flatMap((one) => (one.capacity ? [[`${one.broker}`, spaceOf(one)]] : [])),
  );
  const survivors = new Map(logDirs.map((one) => [one.broker, survivorsOn(one)]));
  return {
    system: { ...kafka, identities: (inputs) => brokerIdentities({ ...inputs, space }) },
    async read(reading) {
      const feed = new TopicFeed(reading);
      for (const topic of topics) {
        feed.topic(topic);
        for (const { partition, leader, replicas, isr, adding, removing } of topic.partitions) {
          const roles = replicas.map(
            (id) =>
              (isr.includes(id) ? IN_SYNC : 0) |
              (survivors.get(id)?.has(partitionName(topic.name, partition)) === false
                ? OFFLINE
                : 0) |
              (adding.includes(id) ? ADDING : 0) |
              (removing.includes(id) ? REMOVING : 0),
          );
          const hasStray = isr.some((id) => !replicas.includes(id));
          feed.partition({ partition, leader, replicas, roles, hasStray });
        }
      }
      return [{ ...feed.summary(undefined, doubts), quorums }];
    },
  };
}

/** A live cluster's brokers, as the option `brokers` takes them. */
export function brokerList(
  brokers: readonly BrokerState[],
  { prefix }: { prefix?: string } = {},
): Inventory {
  const listOf = (some: readonly BrokerState[], fallback = "") =>
    createInventory(
      some.map(({ id: brokerId, host: name, port, rack: location = fallback, fault }) => {
        return { name, port, brokerId, location, ...(fault && { inService: false }) };
      }),
      { from: "kafka", file: "the cluster's brokers", prefix },
    );
  // A broker with no rack stands at a placeholder as deep as the others' racks.
  const list = listOf(brokers, listOf(brokers.filter(({ rack }) => rack)).fallback);
  refuseErrors(list.findings);
  return list;
}
