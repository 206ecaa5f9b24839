import { createInventory, type Inventory, refuseErrors } from "@topo/inventory";
import type { Source } from "../../../model/system";
import type { PlanningSystem } from "../../../plan/planner";
import { brokerIdentities } from "../hosts";
import type { BrokerLogs } from "../plan/log-dirs";
import { kafka } from "../system";
import { ADDING, IN_SYNC, REMOVING, TopicFeed } from "../topics/feed";
import { lostMajority, type Voter } from "./controllers";
import type { BrokerState, KafkaSnapshot } from "./snapshot";

interface Surroundings {
  readonly logDirs?: readonly BrokerLogs[];
  readonly voters?: readonly Voter[];
}

/** A live cluster, as the input of an audit, a plan or a restart. */
export function kafkaSource(
  { brokers, topics, doubts }: KafkaSnapshot,
  { logDirs = [], voters = [] }: Surroundings = {},
): Source<PlanningSystem> {
  const space = new Map(
    logDirs.flatMap(({ broker, capacity, free = 0 }) =>
      capacity ? [[`${broker}`, { capacity, used: capacity - free, remaining: free }]] : [],
    ),
  );
  return {
    system: {
      ...kafka,
      identities: (inputs) => brokerIdentities({ ...inputs, space }),
      stopDoubts: (hosts, stops) => lostMajority(voters, brokers, hosts, stops),
    },
    async read(reading) {
      const feed = new TopicFeed(reading);
      for (const topic of topics) {
        feed.topic(topic);
        for (const { partition, leader, replicas, isr, adding, removing } of topic.partitions) {
          const roles = replicas.map(
            (id) =>
              (isr.includes(id) ? IN_SYNC : 0) |
              (adding.includes(id) ? ADDING : 0) |
              (removing.includes(id) ? REMOVING : 0),
          );
          const hasStray = isr.some((id) => !replicas.includes(id));
          feed.partition({ partition, leader, replicas, roles, hasStray });
        }
      }
      return [feed.summary(undefined, doubts)];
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
