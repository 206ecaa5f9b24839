// What the built-in client and Kafka's scripts do alike.

import type { BrokerState, Problem } from "@topo/audit";
import { someOf } from "topo-internal";
import {
  type Controllers,
  DISK_THROTTLE_KEY,
  type KafkaReader,
  THROTTLE_KEYS,
  type ThrottleOwner,
} from "./cluster";

export const DEFAULT_TIMEOUT = 30_000;
export const MIN_ISR = "min.insync.replicas";
/** An account that is forbidden this name may not describe every topic. */
const NO_TOPIC = "topo.no-such-topic";
/** KRaft refuses a request that makes over 10,000 records, and a topic's throttles make two. */
const PART = 4000;

export const throttleKeysOf = (owner: ThrottleOwner): readonly string[] =>
  owner === "broker" ? [...THROTTLE_KEYS.broker, DISK_THROTTLE_KEY] : THROTTLE_KEYS.topic;

/** Does the work for every item, `width` at a time, and only then throws the first failure. */
export async function tryAll<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
  width = items.length,
): Promise<Result[]> {
  const all: Promise<Result>[] = [];
  for (let at = 0; at < items.length; at += width) {
    const some = items.slice(at, at + width).map(work);
    await Promise.allSettled(some);
    all.push(...some);
  }
  return Promise.all(all);
}

/** As `tryAll`, for one part of the items after another. */
export function inParts<Item, Result>(
  items: readonly Item[],
  work: (part: readonly Item[]) => Promise<Result>,
): Promise<Result[]> {
  const parts = Array.from({ length: Math.ceil(items.length / PART) }, (_, at) =>
    items.slice(at * PART, (at + 1) * PART),
  );
  return tryAll(parts, work, 1);
}

/** A doubt, if any brokers that are up did not tell their default. */
export function unreadDefaults(ids: readonly number[]): Problem[] {
  const hosts = ids.map(String);
  const message = `Broker ${someOf(hosts)} did not tell its default ${MIN_ISR}, which may be the highest. Check the broker, and read the cluster again.`;
  return ids.length > 0 ? [{ code: "unread-settings", message, hosts }] : [];
}

/** A doubt for a server that speaks Kafka's protocol, but does not mean the same by it. */
export function lookAlikes(clusterId = ""): Problem[] {
  const message =
    "This is Redpanda, which calls every replica in sync, whether it is or not. Ask Redpanda itself: rpk cluster health.";
  return clusterId.startsWith("redpanda.") ? [{ code: "not-kafka", message, lasting: true }] : [];
}

/** From the time at which each voter last had the whole log, which for the leader is now. */
export function votersOf(
  leader: number,
  caughtUp: ReadonlyMap<number, number>,
  hosts: ReadonlyMap<number, string | undefined>,
): Controllers["voters"] {
  const now = caughtUp.get(leader)!;
  return Array.from(caughtUp, ([id, time]) => ({
    id,
    host: hosts.get(id),
    lag: time > 0 ? Math.max(0, now - time) : undefined,
  }));
}

type Account = Pick<KafkaReader, "forbidden">;

/** Whether some topics may be hidden from the account. */
export async function isRestricted(account: Account): Promise<boolean> {
  return (await account.forbidden([NO_TOPIC])).length > 0;
}

/** No log directory shows what a silent broker holds, so it is a doubt if any name is forbidden. */
export async function hiddenOnSilent(
  account: Account,
  brokers: readonly BrokerState[],
): Promise<Problem[]> {
  if (!brokers.some(({ fault }) => fault) || !(await isRestricted(account))) return [];
  const message =
    "A broker that does not answer may hold topics that the account cannot see. Give it the Describe ACL on every topic.";
  return [{ code: "hidden-topics", message }];
}
