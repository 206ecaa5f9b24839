import { type KafkaSnapshot, planRestart } from "@topo/audit";
import { partitionName, remembered } from "topo-internal";
import { isCaughtUp, type KafkaCluster, type KafkaReader, readKafka } from "../kafka/index";
import type { Pulse, Restartable, Signs } from "./cluster";

const partitionsOf = ({ topics }: KafkaSnapshot) =>
  topics.flatMap(({ name: topic, partitions }) => partitions.map((one) => ({ ...one, topic })));

const nameOf = ({ topic, partition }: { topic: string; partition: number }) =>
  partitionName(topic, partition);

function serversOf(snapshot: KafkaSnapshot, heard: Signs = {}) {
  const live = new Set(snapshot.brokers.filter(({ fault }) => !fault).map(({ id }) => id));
  const servers = new Map<
    string,
    { isUp: boolean; heard: Signs; behind: string[]; leads: boolean }
  >();
  const broker = (id: number) =>
    remembered(servers, `${id}`, () => ({ isUp: live.has(id), heard, behind: [], leads: false }));
  for (const { id } of snapshot.brokers) broker(id);
  for (const partition of partitionsOf(snapshot)) {
    const { leader, replicas, isr, adding } = partition;
    // With no leader, nobody can catch up, and the partition waits for the last that were in sync.
    const isBehind = (id: number) =>
      leader < 0 ? isr.length === 0 || isr.includes(id) : !isr.includes(id);
    const lagging = replicas.filter((id) => !adding.includes(id) && isBehind(id));
    for (const id of replicas) broker(id);
    for (const id of lagging) broker(id).behind.push(nameOf(partition));
    if (leader === replicas[0]) broker(leader).leads = true;
  }
  return servers;
}

/** With `machines` false, stopping a broker stops no controller that merely shares its machine. */
async function kafkaPulse(cluster: KafkaReader, machines: boolean): Promise<Pulse> {
  const askedAt = performance.now();
  const [snapshot, controllers] = await Promise.all([cluster.snapshot(), cluster.controllers()]);
  const answeredAt = performance.now();
  const servers = serversOf(snapshot, { metadata: [askedAt, answeredAt] });
  const { voters = [], leader } = controllers ?? {};
  const hostOf = ({ id, host }: { id: number; host?: string }) =>
    servers.has(`${id}`) ? `${id}` : (machines && host) || `controller-${id}`;
  const inSync = voters.filter(isCaughtUp);
  const down = voters.filter((voter) => !inSync.includes(voter)).map(hostOf);
  const quorum = { name: "the KRaft controllers", hosts: voters.map(hostOf), down };
  return {
    servers,
    quorums: controllers && (voters.length > 0 ? [quorum] : []),
    voters: Object.fromEntries(
      inSync.map(({ id, lag }) => [`controller ${id}`, [askedAt - lag!, answeredAt - lag!]]),
    ),
    last:
      leader === undefined
        ? []
        : [hostOf(voters.find(({ id }) => id === leader) ?? { id: leader })],
  };
}

export function restartableKafka(
  cluster: KafkaCluster,
  { machines = true, prefix }: { machines?: boolean; prefix?: string } = {},
): Restartable {
  return {
    pulse: () => kafkaPulse(cluster, machines),
    async plan(batching) {
      const { input, options, snapshot } = await readKafka(cluster, { prefix, controllers: false });
      const plan = await planRestart(input, { ...batching, ...options });
      return { ...plan, servers: serversOf(snapshot) };
    },
    async elect(servers) {
      const led = partitionsOf(await cluster.snapshot()).filter(
        ({ leader, replicas: [first], isr }) =>
          servers.includes(`${first}`) && leader !== first && isr.includes(first!),
      );
      if (led.length > 0) await cluster.electLeaders(led);
      return led.map(nameOf);
    },
  };
}
