import {
  alterPartitionReassignmentsV0,
  describeConfigsV4,
  describeLogDirsV2,
  describeLogDirsV4,
  describeQuorumV2,
  incrementalAlterConfigsV1,
  listPartitionReassignmentsV0,
  metadataV10,
} from "@platformatic/kafka";
import type { BrokerState, KafkaSnapshot, Problem } from "@topo/audit";
import { TopoError } from "@topo/core";
import { groupBy, partitionName, someOf, withPort } from "topo-internal";
import { type Answered, check, errorOf } from "./causes";
import {
  type Assignment,
  type BrokerDisks,
  type Controllers,
  type KafkaCluster,
  type PartitionName,
  THROTTLE_KEYS,
  type ThrottleOwner,
  type Throttles,
} from "./cluster";
import { Links, type Send } from "./links";
import { describeQuorumV1, electLeadersV2 } from "./requests";
import type { Security } from "./settings";
import { DEFAULT_TIMEOUT, tryAll, votersOf } from "./shared";

const RESOURCE_TYPES = { topic: 2, broker: 4 } as const;
/** The source of a value that is set on the topic or broker itself. */
const OWN_SOURCES = { topic: 1, broker: 2 } as const;
const [SET, DELETE] = [0, 1] as const;
const MIN_ISR = "min.insync.replicas";
const CONSTRAINTS = "confluent.placement.constraints";
/** The key of a request that came with Kafka 3.8. */
const DESCRIBE_TOPIC_PARTITIONS = 75;
const NO_TOPIC = "topo.no-such-topic";
const GONE = "UNKNOWN_TOPIC_OR_PARTITION";
const FORBIDDEN = "TOPIC_AUTHORIZATION_FAILED";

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

  constructor(links: Links) {
    this.#links = links;
  }

  async brokers(): Promise<BrokerState[]> {
    return this.#greeted((await this.#metadata([])).brokers);
  }

  async snapshot(): Promise<KafkaSnapshot> {
    // The controller is asked first, since a broker's metadata follows it.
    const [running] = await this.#toController(async (send) => [
      await send(listPartitionReassignmentsV0.api, this.#links.timeout, null as never),
    ]);
    check("list the running reassignments", [running!], "CLUSTER_AUTHORIZATION_FAILED");
    const moves = new Map(
      running!.topics.flatMap(({ name, partitions }) =>
        partitions.map((move) => [partitionName(name, move.partitionIndex), move] as const),
      ),
    );
    const metadata = await this.#metadata(null);
    for (const topic of metadata.topics) check(`describe topic ${topic.name}`, [topic]);
    const names = metadata.topics.map(({ name }) => name!);
    const configs = await this.#configs("topic", names, [MIN_ISR, CONSTRAINTS]);
    check("describe the topics' settings", configs, GONE, FORBIDDEN);
    const configsOf = new Map(configs.map(({ resourceName, configs }) => [resourceName, configs]));
    const brokers = await this.#greeted(metadata.brokers);
    // Releases are mixed during an upgrade, and any broker may come to lead.
    const capsMinIsr = brokers.every(
      ({ host, port, fault }) =>
        fault || this.#links.to(withPort(host, port)).versions.has(DESCRIBE_TOPIC_PARTITIONS),
    );
    const topics = metadata.topics.map(({ name, topicId, partitions }) => {
      const setting = (key: string) =>
        configsOf.get(name!)?.find(({ name }) => name === key)?.value;
      const id = Buffer.from(topicId.replaceAll("-", ""), "hex");
      return {
        name: name!,
        id: id.some(Boolean) ? id.toString("base64url") : undefined,
        minIsr: Number(setting(MIN_ISR)) || undefined,
        capsMinIsr,
        constrained: Boolean(setting(CONSTRAINTS)),
        partitions: partitions
          .map(({ partitionIndex, leaderId, replicaNodes, isrNodes, offlineReplicas }) => {
            const move = moves.get(partitionName(name!, partitionIndex));
            const held = (ids: number[] = []) => ids.filter((id) => replicaNodes.includes(id));
            return {
              partition: partitionIndex,
              leader: leaderId,
              replicas: replicaNodes,
              isr: isrNodes.filter((id) => leaderId < 0 || !offlineReplicas.includes(id)),
              adding: held(move?.addingReplicas),
              removing: held(move?.removingReplicas),
            };
          })
          .sort((a, b) => a.partition - b.partition),
      };
    });
    const doubts: Problem[] = [];
    if (running!.errorCode !== 0) {
      const message =
        "The account may not list running reassignments. Give it the Describe ACL on the cluster.";
      doubts.push({ code: "hidden-reassignments", message });
    }
    const unread = configs.flatMap((each) =>
      errorOf(each) === FORBIDDEN ? each.resourceName : [],
    );
    if (unread.length > 0) {
      const message = `The account may not read the ${MIN_ISR} of ${someOf(unread)}. Give it the DescribeConfigs ACL on every topic.`;
      doubts.push({ code: "hidden-settings", message });
    }
    // No log directory shows what a silent broker holds, so ask if any name at all is forbidden.
    if (brokers.some(({ fault }) => fault) && (await this.forbidden([NO_TOPIC])).length > 0) {
      const message =
        "A broker that does not answer may hold topics that the account cannot see. Give it the Describe ACL on every topic.";
      doubts.push({ code: "hidden-topics", message });
    }
    topics.sort((a, b) => (a.name < b.name ? -1 : 1));
    return { clusterId: metadata.clusterId ?? undefined, brokers, topics, doubts };
  }

  async logDirs(ids: readonly number[]): Promise<BrokerDisks[]> {
    const { brokers } = await this.#metadata([]);
    const asked = brokers.filter(({ nodeId }) => ids.includes(nodeId));
    const answers = await Promise.allSettled(
      asked.map(async ({ nodeId: broker, host, port }) => {
        const link = this.#links.to(withPort(host, port));
        const { results } = await link.exchange((send) => {
          const hasDisks = link.versions.get(describeLogDirsV4.api.key)! >= 4;
          return send((hasDisks ? describeLogDirsV4 : describeLogDirsV2).api, null as never);
        });
        // An account that may not ask is told of no directory at all.
        if (results.length === 0) return [];
        const logs = results.flatMap(({ topics }) =>
          topics.flatMap(({ name, partitions }) =>
            partitions.map(({ partitionIndex, partitionSize }) => ({
              partition: partitionName(name, partitionIndex),
              size: Number(partitionSize),
            })),
          ),
        );
        const failed = results.flatMap(({ logDir, errorCode }) => (errorCode ? logDir : []));
        const disks = results.flatMap(({ logDir: path, totalBytes, usableBytes }) =>
          totalBytes > 0 ? { path, total: Number(totalBytes), usable: Number(usableBytes) } : [],
        );
        return { broker, logs, failed, disks };
      }),
    );
    return answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  }

  async forbidden(names: readonly string[]): Promise<string[]> {
    const { topics } = await this.#metadata([...names]);
    return topics.flatMap((topic) => (errorOf(topic) === FORBIDDEN ? topic.name! : []));
  }

  async controllers(): Promise<Controllers | undefined> {
    const asked = [{ topicName: "__cluster_metadata", partitions: [{ partitionIndex: 0 }] }];
    const link = await this.#links.any();
    const newest = link.versions.get(describeQuorumV1.key);
    if (newest === undefined)
      return { leader: (await this.#metadata([])).controllerId, voters: [] };
    if (newest === 0) return undefined;
    const api = newest === 1 ? describeQuorumV1 : describeQuorumV2.api;
    const answer = await link.exchange((send) => send(api as typeof describeQuorumV1, asked));
    const quorums = answer.topics.flatMap(({ partitions }) => partitions);
    check("describe the controllers", [answer, ...quorums]);
    const { leaderId: leader, currentVoters } = quorums[0]!;
    const { nodes = [] } = answer as Partial<describeQuorumV2.DescribeQuorumResponse>;
    const hosts = new Map(nodes.map(({ nodeId, listeners }) => [nodeId, listeners[0]?.host]));
    const caughtUp = currentVoters.map(
      ({ replicaId, lastCaughtUpTimestamp }) => [replicaId, Number(lastCaughtUpTimestamp)] as const,
    );
    return { leader, voters: votersOf(leader, new Map(caughtUp), hosts) };
  }

  async throttles(owner: ThrottleOwner, names: readonly string[]) {
    const keys = THROTTLE_KEYS[owner];
    const answers = await tryAll(owner === "topic" ? [names] : names.map((id) => [id]), (some) =>
      this.#configs(owner, some, keys),
    );
    check("describe the throttles", answers.flat(), GONE);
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

  async setThrottles(...[owner, changes]: Parameters<KafkaCluster["setThrottles"]>) {
    const resources = Array.from(changes, ([resourceName, values]) => ({
      resourceType: RESOURCE_TYPES[owner],
      resourceName,
      configs: Object.entries(values).map(([name, value]) =>
        value === undefined
          ? { name, configOperation: DELETE }
          : { name, configOperation: SET, value },
      ),
    }));
    await tryAll(owner === "topic" ? [resources] : resources.map((one) => [one]), async (some) => {
      const link = await this.#linkFor(owner, some[0]?.resourceName);
      const answer = await link.exchange((send) =>
        send(incrementalAlterConfigsV1.api, some, false),
      );
      check("change the throttles", answer.responses, GONE);
    });
  }

  reassign(partitions: readonly Assignment[]): Promise<void> {
    return this.#alter("start the reassignment", partitions, ({ replicas }) => [...replicas]);
  }

  cancel(partitions: readonly Assignment[]): Promise<void> {
    const harmless = ["NO_REASSIGNMENT_IN_PROGRESS", GONE];
    return this.#alter("cancel the reassignment", partitions, () => null as never, harmless);
  }

  async electLeaders(partitions: readonly PartitionName[]): Promise<void> {
    const topics = byTopic(partitions, ({ partition }) => partition);
    const answers = await this.#toController(async (send) => {
      const answer = await send(electLeadersV2, topics, this.#links.timeout);
      return [answer, ...answer.topics.flatMap(({ partitions }) => partitions)];
    });
    check("elect the preferred leaders", answers, "ELECTION_NOT_NEEDED");
  }

  async close(): Promise<void> {
    this.#links.close();
  }

  async #alter(
    action: string,
    partitions: readonly Assignment[],
    targetOf: (assignment: Assignment) => number[],
    harmless: string[] = [],
  ): Promise<void> {
    const topics = byTopic(partitions, (each) => ({
      partitionIndex: each.partition,
      replicas: targetOf(each),
    }));
    const answers = await this.#toController(async (send) => {
      const answer = await send(
        alterPartitionReassignmentsV0.api,
        this.#links.timeout,
        true,
        topics,
      );
      return [answer, ...answer.responses.flatMap(({ partitions }) => partitions)];
    });
    check(action, answers, ...harmless);
  }

  /** With KRaft any broker passes a request on. With ZooKeeper only the controller takes it. */
  async #toController<Answer extends Answered>(talk: (send: Send) => Promise<Answer[]>) {
    const answers = await (await this.#links.any()).exchange(talk);
    if (!answers.some((answer) => errorOf(answer) === "NOT_CONTROLLER")) return answers;
    const { controllerId } = await this.#metadata([]);
    if (controllerId < 0) return answers;
    return (await this.#linkFor("broker", `${controllerId}`)).exchange(talk);
  }

  /** `null` asks for all topics. It never creates one. */
  async #metadata(topics: string[] | null) {
    return (await this.#links.any()).exchange((send) => send(metadataV10.api, topics, false));
  }

  /** A broker's settings can be read and changed only at that broker. */
  async #linkFor(owner: ThrottleOwner, name: string | undefined) {
    if (owner === "topic") return this.#links.any();
    const broker = (await this.#metadata([])).brokers.find(({ nodeId }) => `${nodeId}` === name);
    if (broker) return this.#links.to(withPort(broker.host, broker.port));
    throw new TopoError("cannot-read", `Broker ${name} is down. Start it, and try again.`);
  }

  async #configs(owner: ThrottleOwner, names: readonly string[], keys: readonly string[]) {
    const resources = names.map((resourceName) => ({
      resourceType: RESOURCE_TYPES[owner],
      resourceName,
      configurationKeys: [...keys],
    }));
    const link = await this.#linkFor(owner, names[0]);
    return (await link.exchange((send) => send(describeConfigsV4.api, resources, false, false)))
      .results;
  }

  /** The cluster lists a broker until its session ends, so each one is asked if it is there. */
  async #greeted(members: metadataV10.MetadataResponse["brokers"]): Promise<BrokerState[]> {
    const brokers = await Promise.all(
      members.map(async ({ nodeId: id, host, port, rack }) => {
        const greeting = this.#links.to(withPort(host, port)).exchange(async () => undefined);
        const fault = await greeting.catch(({ message }: Error) => message);
        return { id, host, port, rack: rack?.trim() || undefined, fault };
      }),
    );
    if (brokers.some(({ fault }) => !fault)) return brokers.sort((a, b) => a.id - b.id);
    const message = `No broker answers at the address that it advertises. ${brokers[0]?.fault ?? ""}`;
    throw new TopoError("cannot-read", message);
  }
}

function byTopic<Item extends PartitionName, Entry>(
  items: readonly Item[],
  entryOf: (item: Item) => Entry,
) {
  const topics = groupBy(items, ({ topic }) => topic);
  return Array.from(topics, ([name, inTopic]) => ({ name, partitions: inTopic.map(entryOf) }));
}
