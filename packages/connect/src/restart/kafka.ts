import { type KafkaSnapshot, planRestart } from "@topo/audit";
import { remembered } from "topo-internal";
import { isCaughtUp, type KafkaCluster, type KafkaReader, readKafka } from "../kafka/index";
import { awaitsElection, partitionsOf, upIds } from "../kafka/state";
import { laggardsIn, type Pulse, type Restartable, type Signs } from "./cluster";

function serversOf(snapshot: KafkaSnapshot, heard: Signs = {}) {
  const live = new Set(upIds(snapshot));
  const servers = new Map<
    string,
    { isUp: boolean; heard: Signs; behind: string[]; unelected: string[] }
  >();
  const broker = (id: number) =>
    remembered(servers, `${id}`, () => ({ isUp: live.has(id), heard, behind: [], unelected: [] }));
  for (const { id } of snapshot.brokers) broker(id);
  for (const id of snapshot.fenced ?? []) broker(id);
  for (const [name, partition] of partitionsOf(snapshot)) {
    const { leader, replicas, isr, adding } = partition;
    // With no leader, nobody can catch up, and the partition waits for the last that were in sync.
    const isBehind = (id: number) =>
      leader < 0 ? isr.length === 0 || isr.includes(id) : !isr.includes(id);
    const lagging = replicas.filter((id) => !adding.includes(id) && isBehind(id));
    for (const id of replicas) broker(id);
    for (const id of lagging) broker(id).behind.push(name);
    if (awaitsElection(partition)) broker(replicas[0]!).unelected.push(name);
  }
  return servers;
}

async function kafkaPulse(cluster: KafkaReader): Promise<Pulse> {
  const askedAt = performance.now();
  const [snapshot, controllers] = await Promise.all([cluster.snapshot(), cluster.controllers()]);
  const answeredAt = performance.now();
  const { voters = [], leader } = controllers ?? {};
  const sign = (lag = 0) => [askedAt - lag, answeredAt - lag] as const;
  return {
    servers: serversOf(snapshot, { metadata: sign() }),
    // A reading of the cluster states KRaft's quorum and its leader, but not ZooKeeper's controller.
    quorums: controllers && [],
    last: voters.length === 0 && leader !== undefined ? [`${leader}`] : [],
    laggards: voters.filter((voter) => !isCaughtUp(voter)).length,
    voters: Object.fromEntries(
      voters.filter(isCaughtUp).map(({ id, lag }) => [`controller ${id}`, sign(lag)]),
    ),
  };
}

/** With `machines` false, stopping a broker stops no controller that merely shares its machine. */
export function restartableKafka(
  cluster: KafkaCluster,
  { machines = true, prefix }: { machines?: boolean; prefix?: string } = {},
): Restartable {
  return {
    pulse: () => kafkaPulse(cluster),
    async plan(batching) {
      const { input, options, snapshot, quorums } = await readKafka(cluster, { prefix });
      const units = { machines, eachServer: !machines };
      const plan = await planRestart(input, { ...units, ...batching, ...options });
      return { ...plan, servers: serversOf(snapshot), laggards: laggardsIn(quorums) };
    },
    async elect(servers) {
      const led = [...partitionsOf(await cluster.snapshot()).values()].filter(
        (partition) => servers.includes(`${partition.replicas[0]}`) && awaitsElection(partition),
      );
      if (led.length > 0) await cluster.electLeaders(led);
    },
  };
}
