import { lookup } from "node:dns/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { KafkaSnapshot, Quorum } from "@topo/audit";
import { isTopoError } from "@topo/core";
import { hostKey } from "@topo/inventory";
import { type Controllers, isCaughtUp, type KafkaReader } from "./cluster";

const NAME = "the KRaft controllers";
const LOOKUP_MS = 5000;
const isLocal = (address: string) => /^(?:127\.|0\.0\.0\.0$|::1?$)/.test(address);

/** None for a name that does not resolve in time. */
export async function addressesOf(host: string): Promise<string[]> {
  const late = sleep(LOOKUP_MS, [], { ref: false });
  const found = await Promise.race([lookup(host, { all: true }).catch(() => []), late]);
  return found.map(({ address }) => address);
}

/** The brokers' hosts that are this machine. Undefined if it may be any of theirs. */
async function otherNames(host: string, brokers: readonly string[], resolve: Resolve) {
  const namesakes = brokers.filter((name) => hostKey(name) === hostKey(host));
  if (namesakes.length > 0) return namesakes;
  const [own = [], ...theirs] = await Promise.all([host, ...brokers].map(resolve));
  const same = brokers.filter((_, at) => theirs[at]!.some((address) => own.includes(address)));
  if (same.length > 0) return same;
  // A controller that calls itself localhost does not mean the machine that topo runs on.
  const isVague = own.some(isLocal) && !theirs.flat().every(isLocal);
  return isVague || [own, ...theirs].some((found) => found.length === 0) ? undefined : [];
}

type Resolve = (host: string) => Promise<readonly string[]>;

/** The controllers among the brokers' machines. Empty with ZooKeeper. */
async function quorumsOf(
  reader: Pick<KafkaReader, "addressesOf">,
  { leader, voters }: Controllers,
  { brokers, fenced = [], topics }: KafkaSnapshot,
): Promise<Quorum[]> {
  if (voters.length === 0) return [];
  const resolve: Resolve = async (host) => (await reader.addressesOf?.(host)) ?? [];
  const hosts = [...new Set(brokers.map(({ host }) => host))];
  const isBroker = (id: number) =>
    brokers.some((broker) => broker.id === id) ||
    fenced.includes(id) ||
    topics.some(({ partitions }) => partitions.some(({ replicas }) => replicas.includes(id)));
  const members = await Promise.all(
    voters.map(async (voter) => {
      const { id, host } = voter;
      if (isBroker(id)) return { ...voter, name: `${id}`, aliases: [] };
      // Kafka before 3.9 does not tell the controllers' hosts.
      const aliases = host ? await otherNames(host, hosts, resolve) : undefined;
      return { ...voter, name: host || `controller-${id}`, aliases };
    }),
  );
  const named = (test: (member: (typeof members)[number]) => boolean) =>
    members.filter(test).map(({ name }) => name);
  return [
    {
      name: NAME,
      hosts: named(() => true),
      down: named((member) => !isCaughtUp(member)),
      aliases: Object.fromEntries(members.map(({ name, aliases = [] }) => [name, aliases])),
      unplaced: named(({ aliases }) => !aliases),
      active: named(({ id }) => id === leader),
    },
  ];
}

/** The controllers' quorum, or the reason why it could not be read. */
export async function readQuorums(
  reader: KafkaReader,
  snapshot: KafkaSnapshot,
): Promise<{ quorums: Quorum[]; controllers?: Controllers }> {
  const unread = (why: string, lasting: boolean) => ({
    quorums: [{ name: NAME, hosts: [], unread: why, lasting }],
  });
  try {
    const controllers = await reader.controllers();
    if (controllers)
      return { quorums: await quorumsOf(reader, controllers, snapshot), controllers };
    return unread(
      "That takes Kafka 3.3 or later and, of its scripts, kafka-metadata-quorum.sh.",
      true,
    );
  } catch (error) {
    if (!isTopoError(error)) throw error;
    return unread(error.message, error.code === "not-allowed");
  }
}
