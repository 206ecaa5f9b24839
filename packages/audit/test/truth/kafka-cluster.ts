// A Kafka cluster as it really is, and what TopicCommand and BrokerApiVersionsCommand print of it.
import { dice } from "../random-cluster";
import { widest } from "./hdfs-cluster";

/** `zookeeper` is `--zookeeper` up to 2.8, which shows only the settings made on a topic. */
const RELEASES = ["zookeeper", "2.8", "4.0", "confluent"];

/**
 * - `down`: out of the broker list and of every list of in-sync replicas.
 * - `just-down`: out of the broker list, but still listed as in sync.
 * - `error`: listed with an error, and in truth up or down.
 */
const CONDITIONS = ["down", "just-down", "error"];

function randomBrokers({ below, one }, clean, levels) {
  const rackCount = 1 + below(4);
  const unracked = clean ? 0 : one([0, 0, 0, 2, 10]);
  const unwell = clean ? 0 : one([0, 1, 3]);
  return Array.from({ length: 4 + below(5) }, (_, at) => {
    const condition = at > 0 && below(10) < unwell ? one(CONDITIONS) : "up";
    return {
      name: String(at + 1),
      hostname: `k${at + 1}.example`,
      location: `${levels ? `/d${below(2)}` : ""}/r${below(rackCount)}`,
      showsRack: below(10) >= unracked,
      condition,
      isUp: condition === "up" || (condition === "error" && below(2) === 0),
    };
  });
}

function randomPartition(roll, hosts, topic, spoils, scattered) {
  const { target, hasObserver } = topic;
  const count = target + (hasObserver ? 1 : 0);
  const holders = spoils() || scattered() ? roll.some(hosts, count) : widest(hosts, count, roll);
  const replicas = holders.map((host, at) => {
    const isObserver = at >= target;
    return { host, isObserver, lags: isObserver || host.condition === "down" || spoils() };
  });
  return { topic, target, needed: 1, minIsr: topic.minIsr, replicas };
}

/**
 * A `clean` cluster has no fault, and its inputs hide nothing. A `wide` one has up to five
 * replicas and a minimum of up to three, and some of them placed by chance even if it is clean. With
 * `levels` its racks stand in two data centres.
 */
export function trueKafka(seed, { clean = false, wide = false, levels = false } = {}) {
  const roll = dice(seed);
  const { below, one } = roll;
  const release = one(RELEASES);
  const hosts = randomBrokers(roll, clean, levels);
  const sloppiness = clean ? 0 : one([0, 0, 1, 3]);
  const spoils = () => below(10) < sloppiness;
  const scattered = () => wide && below(4) === 0;
  const brokersMinIsr = 1 + below(wide ? 3 : 2);
  const topics = Array.from({ length: 1 + below(3) }, (_, at) => {
    const hasOwnMinIsr = below(3) === 0;
    const topic = {
      name: `topic-${at}`,
      target: wide ? Math.min(hosts.length - 1, 3 + below(3)) : clean ? 3 : one([1, 2, 3, 3, 3]),
      minIsr: hasOwnMinIsr ? 1 + below(2) : brokersMinIsr,
      showsMinIsr: hasOwnMinIsr || release !== "zookeeper",
      hasObserver: release === "confluent" && !clean && below(3) === 0,
    };
    const partitions = Array.from({ length: 1 + below(4) }, (_, number) => ({
      ...randomPartition(roll, hosts, topic, spoils, scattered),
      number,
    }));
    return { ...topic, partitions };
  });
  for (const partition of topics.flatMap(({ partitions }) => partitions)) {
    if (release === "4.0") partition.minIsr = Math.min(partition.minIsr, partition.target);
  }
  const view = { release, minIsr: clean || below(2) === 0 ? brokersMinIsr : undefined };
  return { roll, view, hosts, topics, blocks: topics.flatMap(({ partitions }) => partitions) };
}

function partitionLine({ topic, number, replicas }, release) {
  const ids = (some) => some.map(({ host }) => host.name).join(",");
  const inSync = replicas.filter(({ lags }) => !lags);
  const leader = inSync[0]?.host.name ?? (release === "zookeeper" ? "-1" : "none");
  // Before Kafka had eligible leader replicas, an offline partition kept its last one in sync.
  const listed = inSync.length === 0 && release !== "4.0" ? replicas.slice(0, 1) : inSync;
  const offline = replicas.filter(({ host }) => host.condition === "down");
  const tails = {
    "4.0": "\tElr: \tLastKnownElr: ",
    confluent: `\tOffline: ${ids(offline)}${topic.hasObserver ? `\tObservers: ${ids(replicas.slice(-1))}` : ""}`,
  };
  return `\tTopic: ${topic.name}\tPartition: ${number}\tLeader: ${leader}\tReplicas: ${ids(replicas)}\tIsr: ${ids(listed)}${tails[release] ?? ""}\n`;
}

export function topicsOf({ topics, view: { release } }) {
  const lines = topics.flatMap(({ name, target, minIsr, showsMinIsr, hasObserver, partitions }) => {
    const constraints = `confluent.placement.constraints={"version":1,"replicas":[{"count":${target}}],"observers":[{"count":1}]}`;
    const configs = [showsMinIsr && `min.insync.replicas=${minIsr}`, hasObserver && constraints];
    const id = release === "zookeeper" ? "" : `\tTopicId: ${name.padEnd(22, "A")}`;
    const head = `Topic: ${name}${id}\tPartitionCount: ${partitions.length}\tReplicationFactor: ${partitions[0].replicas.length}\tConfigs: ${configs.filter(Boolean)}\n`;
    return [
      release === "zookeeper" ? head.replaceAll(": ", ":") : head,
      ...partitions.map((partition) => partitionLine(partition, release)),
    ];
  });
  return lines.join("");
}

export function brokersOf({ hosts, view: { release } }) {
  const line = ({ name, hostname, location, showsRack, condition }) => {
    const rack = `${showsRack ? location.replace(/^\/(?=\w+$)/, "") : "null"}${release === "4.0" ? " isFenced: false" : ""}`;
    const answer =
      condition === "error"
        ? "ERROR: org.apache.kafka.common.errors.DisconnectException"
        : "(\n\tProduce(0): 0 to 9 [usable: 9]\n)";
    return `${hostname}:9092 (id: ${name} rack: ${rack}) -> ${answer}\n`;
  };
  return hosts
    .filter(({ condition }) => !condition.endsWith("down"))
    .map(line)
    .join("");
}
