import {
  alterPartitionReassignmentsV0,
  alterReplicaLogDirsV2,
  describeClusterV0,
  describeLogDirsV2,
  describeLogDirsV4,
  describeQuorumV2,
  incrementalAlterConfigsV1,
  metadataV10,
} from "@platformatic/kafka";
import type { BrokerState, KafkaSnapshot } from "@topo/audit";
import { TopoError } from "@topo/core";
import { groupBy, partitionName, someOf } from "topo-internal";
import type {
  Assignment,
  BrokerDisks,
  Changes,
  Controllers,
  KafkaCluster,
  Offsets,
  PartitionName,
  ThrottleOwner,
  Throttles,
} from "../cluster";
import { type Action, CLUSTER, lacks, notAllowed, type Right } from "../rights";
import type { Security } from "../settings/settings";
import { DEFAULT_TIMEOUT, inParts, throttleKeysOf, tryAll, votersOf } from "../shared";
import { Brokers, RESOURCE_TYPES } from "./brokers";
import { check, GONE } from "./causes";
import { type Link, Links } from "./links";
import { offsetsOf } from "./offsets";
import { describeQuorumV1, electLeadersV2 } from "./requests";
import { snapshotOf } from "./snapshot";

/** The source of a value that is set on the topic or broker itself. */
const OWN_SOURCES = { topic: 1, broker: 2 } as const;
const [SET, DELETE] = [0, 1] as const;

/** The built-in client, or undefined for brokers before Kafka 2.8, whose requests it lacks. */
export async function openClient(seeds: readonly string[], security: Security, timeout?: number) {
  const links = new Links(seeds, security, timeout ?? DEFAULT_TIMEOUT, timeout);
  let client: Client | undefined;
  try {
    const link = await links.any();
    const newest = link.versions.get(metadataV10.api.key);
    if (newest === undefined) {
      const message = `${link.address} is a controller's port. Give a broker's, such as 9092.`;
      throw new TopoError("cannot-read", message);
    }
    if (newest >= metadataV10.api.version) client = new Client(links);
    return client;
  } finally {
    if (!client) links.close();
  }
}

class Client implements KafkaCluster {
  readonly #links: Links;
  readonly #brokers: Brokers;

  constructor(links: Links) {
    this.#links = links;
    this.#brokers = new Brokers(links);
  }

  async brokers(): Promise<BrokerState[]> {
    return this.#brokers.greeted((await this.#brokers.metadata([])).brokers);
  }

  snapshot(): Promise<KafkaSnapshot> {
    return snapshotOf(this.#brokers);
  }

  async logDirs(ids: readonly number[]): Promise<BrokerDisks[]> {
    const { brokers } = await this.#brokers.metadata([]);
    const asked = brokers.filter(({ nodeId }) => ids.includes(nodeId));
    const answers = await Promise.allSettled(
      asked.map(async (member) => {
        const link = this.#brokers.to(member);
        const { results } = await link.exchange((send) => {
          const hasSpace = link.knows(describeLogDirsV4.api);
          return send((hasSpace ? describeLogDirsV4 : describeLogDirsV2).api, null as never);
        });
        // An account that may not ask is told of no directory at all.
        if (results.length === 0) return [];
        results.sort((a, b) => (a.logDir < b.logDir ? -1 : 1));
        const logs = results.flatMap(({ logDir: dir, topics }) =>
          topics.flatMap(({ name, partitions }) =>
            partitions.map(({ partitionIndex, partitionSize, isFutureKey: isFuture }) => {
              const partition = partitionName(name, partitionIndex);
              return { partition, size: Number(partitionSize), dir, isFuture };
            }),
          ),
        );
        const failed = results.flatMap(({ logDir, errorCode }) => (errorCode ? logDir : []));
        const disks = results
          .filter(({ errorCode }) => errorCode === 0)
          .map(({ logDir: path, totalBytes, usableBytes }) =>
            totalBytes > 0 && usableBytes >= 0
              ? { path, total: Number(totalBytes), usable: Number(usableBytes) }
              : { path },
          );
        return { broker: member.nodeId, logs, failed, disks };
      }),
    );
    return answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  }

  offsets(): Promise<Map<string, Offsets>> {
    return offsetsOf(this.#brokers);
  }

  forbidden(names: readonly string[]): Promise<string[]> {
    return this.#brokers.forbidden(names);
  }

  async controllers(): Promise<Controllers | undefined> {
    const asked = [{ topicName: "__cluster_metadata", partitions: [{ partitionIndex: 0 }] }];
    const link = await this.#links.any();
    const newest = link.versions.get(describeQuorumV1.key);
    if (newest === undefined)
      return { leader: (await this.#brokers.metadata([])).controllerId, voters: [] };
    if (newest === 0) return undefined;
    const api = newest === 1 ? describeQuorumV1 : describeQuorumV2.api;
    const answer = await link.exchange((send) => send(api as typeof describeQuorumV1, asked));
    const quorums = answer.topics.flatMap(({ partitions }) => partitions);
    check("describe the cluster", [answer, ...quorums]);
    const { leaderId: leader, currentVoters } = quorums[0]!;
    const { nodes = [] } = answer as Partial<describeQuorumV2.DescribeQuorumResponse>;
    const hosts = new Map(nodes.map(({ nodeId, listeners }) => [nodeId, listeners[0]?.host]));
    const caughtUp = currentVoters.map(
      ({ replicaId, lastCaughtUpTimestamp }) => [replicaId, Number(lastCaughtUpTimestamp)] as const,
    );
    return { leader, voters: votersOf(leader, new Map(caughtUp), hosts) };
  }

  async throttles(owner: ThrottleOwner, names: readonly string[]) {
    const answers = await this.#forOwners(owner, names, (link, some) =>
      this.#brokers.configs(link, owner, some, throttleKeysOf(owner)),
    );
    check("describe the settings", answers.flat(), GONE);
    return new Map<string, Throttles>(
      answers.flat().map(({ resourceName, configs }) => {
        const own = configs.filter(({ configSource }) => configSource === OWN_SOURCES[owner]);
        return [
          resourceName,
          Object.fromEntries(own.map(({ name, value }) => [name, value ?? null])),
        ];
      }),
    );
  }

  async checkRights({ alter, throttles }: Changes): Promise<void> {
    const link = await this.#links.any();
    const answer = await link.exchange((send) => send(describeClusterV0.api, true, 1));
    check("describe the cluster", [answer]);
    const granted = answer.clusterAuthorizedOperations;
    // An account that may not describe the cluster is told nothing of its other rights.
    if (lacks(granted, "describe the cluster")) throw notAllowed(["describe the cluster", CLUSTER]);
    const needed: Action[] = alter ? ["start a reassignment"] : [];
    if (throttles) needed.push("change the throttles");
    const missing = needed.flatMap((action): Right[] =>
      lacks(granted, action) ? [[action, CLUSTER]] : [],
    );
    const { topics } = await this.#brokers.metadata(throttles ?? [], { withRights: true });
    const barred = topics.flatMap(({ name, errorCode, topicAuthorizedOperations }) =>
      errorCode === 0 && lacks(topicAuthorizedOperations, "change the throttles") ? name! : [],
    );
    if (barred.length > 0) missing.push(["change the throttles", `topic ${someOf(barred)}`]);
    if (missing.length > 0) throw notAllowed(...missing);
  }

  async setThrottles(...[owner, changes]: Parameters<KafkaCluster["setThrottles"]>) {
    await this.#forOwners(owner, [...changes.keys()], async (link, names) => {
      const resources = names.map((resourceName) => ({
        resourceType: RESOURCE_TYPES[owner],
        resourceName,
        configs: Object.entries(changes.get(resourceName)!).map(([name, value]) =>
          value === undefined
            ? { name, configOperation: DELETE }
            : { name, configOperation: SET, value },
        ),
      }));
      const answer = await link.exchange((send) =>
        send(incrementalAlterConfigsV1.api, resources, false),
      );
      check("change the throttles", answer.responses, GONE);
    });
  }

  async reassign(partitions: readonly Assignment[]): Promise<void> {
    // A broker remembers the directory of a replica that it lacks, and makes the replica there.
    await this.#chooseDirs(partitions);
    await this.#alter("start a reassignment", partitions, ({ replicas }) => [...replicas]);
  }

  cancel(partitions: readonly Assignment[]): Promise<void> {
    const harmless = ["NO_REASSIGNMENT_IN_PROGRESS", GONE];
    return this.#alter("cancel a reassignment", partitions, () => null as never, harmless);
  }

  async electLeaders(partitions: readonly PartitionName[]): Promise<void> {
    await inParts(partitions, async (some) => {
      const topics = byTopic(some, ({ partition }) => partition);
      const answers = await this.#brokers.toController(async (send) => {
        const answer = await send(electLeadersV2, topics, this.#links.timeout);
        return [answer, ...answer.topics.flatMap(({ partitions }) => partitions)];
      });
      check("elect the preferred leaders", answers, "ELECTION_NOT_NEEDED");
    });
  }

  async close(): Promise<void> {
    this.#links.close();
  }

  async #alter(
    action: Action,
    partitions: readonly Assignment[],
    targetOf: (assignment: Assignment) => number[],
    harmless: string[] = [],
  ): Promise<void> {
    await inParts(partitions, async (some) => {
      const topics = byTopic(some, (each) => ({
        partitionIndex: each.partition,
        replicas: targetOf(each),
      }));
      const { timeout } = this.#links;
      const answers = await this.#brokers.toController(async (send) => {
        const answer = await send(alterPartitionReassignmentsV0.api, timeout, true, topics);
        return [answer, ...answer.responses.flatMap(({ partitions }) => partitions)];
      });
      check(action, answers, ...harmless);
    });
  }

  async #chooseDirs(partitions: readonly Assignment[]): Promise<void> {
    const moves = partitions.flatMap(({ topic, partition, replicas, logDirs = [] }) =>
      logDirs.flatMap((path, at) =>
        path === "any" ? [] : { topic, partition, path, broker: replicas[at]! },
      ),
    );
    await tryAll([...groupBy(moves, ({ broker }) => broker)], async ([id, own]) => {
      const dirs = Array.from(
        groupBy(own, ({ path }) => path),
        ([path, some]) => ({ path, topics: byTopic(some, ({ partition }) => partition) }),
      );
      const link = await this.#brokers.withId(id);
      const { results } = await link.exchange((send) => send(alterReplicaLogDirsV2.api, dirs));
      const paths = someOf(dirs.map(({ path }) => path));
      const errorMessage = `Check that broker ${id} has the log directory ${paths}, and that it works.`;
      const answers = results.flatMap(({ partitions }) => partitions);
      const explained = answers.map(({ errorCode }) => ({ errorCode, errorMessage }));
      check("move a replica between disks", explained, "REPLICA_NOT_AVAILABLE");
    });
  }

  /** A broker's settings can be read and changed only at that broker. */
  #forOwners<Result>(
    owner: ThrottleOwner,
    names: readonly string[],
    work: (link: Link, names: readonly string[]) => Promise<Result>,
  ): Promise<Result[]> {
    return owner === "topic"
      ? inParts(names, async (some) => work(await this.#links.any(), some))
      : tryAll(names, async (id) => work(await this.#brokers.withId(id), [id]));
  }
}

function byTopic<Item extends PartitionName, Entry>(
  items: readonly Item[],
  entryOf: (item: Item) => Entry,
) {
  const topics = groupBy(items, ({ topic }) => topic);
  return Array.from(topics, ([name, inTopic]) => ({ name, partitions: inTopic.map(entryOf) }));
}
