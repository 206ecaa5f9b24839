import { listPartitionReassignmentsV0 } from "@platformatic/kafka";
import type { KafkaSnapshot, Problem } from "@topo/audit";
import { partitionName, someOf } from "topo-internal";
import { hiddenOnSilent, lookAlikes, MIN_ISR, unreadDefaults } from "../shared";
import type { Brokers } from "./brokers";
import { check, errorOf, FORBIDDEN, GONE } from "./causes";
import { describeClusterV2 } from "./requests";

const CONSTRAINTS = "confluent.placement.constraints";
/** The source of a value that is set on the topic itself. */
const OWN = 1;
/** The key of a request that came with Kafka 3.8. */
const DESCRIBE_TOPIC_PARTITIONS = 75;

/** Each broker's default, which it shows for any topic that sets none. That takes no right on the cluster. */
function defaultMinIsrs(cluster: Brokers, members: readonly Member[], inheriting: string[]) {
  const some = inheriting.slice(0, 5);
  const ask = async (member: Member) => {
    const results = await cluster.configs(cluster.to(member), "topic", some, [MIN_ISR]);
    const found = results.flatMap(({ configs }) => configs).find((one) => one.configSource !== OWN);
    return Number(found?.value) || undefined;
  };
  return Promise.all(members.map((member) => ask(member).catch(() => undefined)));
}

type Member = KafkaSnapshot["brokers"][number];

async function fencedBrokers(cluster: Brokers): Promise<number[] | undefined> {
  const link = await cluster.links.any();
  if (!link.knows(describeClusterV2)) return undefined;
  const answer = await link.exchange((send) => send(describeClusterV2));
  check("describe the cluster", [answer]);
  return answer.brokers.flatMap(({ id, isFenced }) => (isFenced ? id : [])).sort((a, b) => a - b);
}

/** The cluster, as the built-in client sees it. */
export async function snapshotOf(cluster: Brokers): Promise<KafkaSnapshot> {
  // The controller is asked first, since a broker's metadata follows it.
  const [running] = await cluster.toController(async (send) => [
    await send(listPartitionReassignmentsV0.api, cluster.links.timeout, null as never),
  ]);
  check("describe the cluster", [running!], "CLUSTER_AUTHORIZATION_FAILED");
  const moves = new Map(
    running!.topics.flatMap(({ name, partitions }) =>
      partitions.map((move) => [partitionName(name, move.partitionIndex), move] as const),
    ),
  );
  const metadata = await cluster.metadata(null);
  check("describe the topics", metadata.topics);
  const names = metadata.topics.map(({ name }) => name!);
  const contact = await cluster.links.any();
  const configs = await cluster.configs(contact, "topic", names, [MIN_ISR, CONSTRAINTS]);
  check("describe the settings", configs, GONE, FORBIDDEN);
  const configsOf = new Map(configs.map(({ resourceName, configs }) => [resourceName, configs]));
  const setting = (topic: string, key: string) =>
    configsOf.get(topic)?.find(({ name }) => name === key);
  const inherits = (topic: string) => (setting(topic, MIN_ISR)?.configSource ?? OWN) !== OWN;

  const brokers = await cluster.greeted(metadata.brokers);
  const up = brokers.filter(({ fault }) => !fault);
  // Any broker may come to lead, with its own release and its own default.
  const capsMinIsr = up.every((one) => cluster.to(one).versions.has(DESCRIBE_TOPIC_PARTITIONS));
  const inheriting = names.filter(inherits);
  const defaults = inheriting.length > 0 ? await defaultMinIsrs(cluster, up, inheriting) : [];
  const highest = Math.max(...defaults.map((value) => value ?? 0));

  const topics = metadata.topics.map(({ name, topicId, partitions }) => {
    const id = Buffer.from(topicId.replaceAll("-", ""), "hex");
    const minIsr = Number(setting(name!, MIN_ISR)?.value);
    return {
      name: name!,
      id: id.some(Boolean) ? id.toString("base64url") : undefined,
      minIsr: (inherits(name!) ? Math.max(minIsr, highest) : minIsr) || undefined,
      capsMinIsr,
      constrained: Boolean(setting(name!, CONSTRAINTS)?.value),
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
  topics.sort((a, b) => (a.name < b.name ? -1 : 1));

  const doubts: Problem[] = unreadDefaults(
    defaults.flatMap((value, at) => (value ? [] : up[at]!.id)),
  );
  if (running!.errorCode !== 0) {
    const message =
      "The account may not list running reassignments. Give it the Describe ACL on the cluster.";
    doubts.push({ code: "hidden-reassignments", message, lasting: true });
  }
  const unread = configs.flatMap((each) => (errorOf(each) === FORBIDDEN ? each.resourceName : []));
  if (unread.length > 0) {
    const message = `The account may not read the ${MIN_ISR} of ${someOf(unread)}. Give it the DescribeConfigs ACL on every topic.`;
    doubts.push({ code: "hidden-settings", message, lasting: true });
  }
  const clusterId = metadata.clusterId ?? undefined;
  doubts.push(...(await hiddenOnSilent(cluster, brokers)), ...lookAlikes(clusterId));
  const fenced = await fencedBrokers(cluster);
  return { clusterId, brokers, fenced, topics, doubts };
}
