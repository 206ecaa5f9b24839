import { brokerList, type Input, type KafkaSnapshot, kafkaSource, type Problem } from "@topo/audit";
import { counted, someOf } from "topo-internal";
import type { BrokerDisks, KafkaReader } from "./cluster";
import { readQuorums } from "./quorum";
import { measureRates } from "./rates";
import { isRestricted } from "./shared";
import { upIds } from "./state";
import { withSpace } from "./volumes";

/** Metadata leaves out the topics that an account may not describe, but the log directories do not. */
async function hiddenTopics(
  reader: KafkaReader,
  { brokers, topics }: KafkaSnapshot,
  logDirs: readonly BrokerDisks[],
): Promise<Problem[]> {
  const unlisted = new Set(
    logDirs.flatMap(({ logs }) => logs.map(({ partition }) => partition.replace(/-\d+$/, ""))),
  );
  for (const { name } of topics) unlisted.delete(name);
  const hidden = unlisted.size > 0 ? await reader.forbidden([...unlisted].sort()) : [];
  if (hidden.length > 0) {
    const message = `The brokers hold ${counted(hidden.length, "topic")} that the account may not describe: ${someOf(hidden)}. Give it the Describe ACL on every topic.`;
    return [{ code: "hidden-topics", message, files: hidden, lasting: true }];
  }
  const broken = logDirs.flatMap(({ broker, failed }) => (failed.length > 0 ? `${broker}` : []));
  if (broken.length > 0 && (await isRestricted(reader))) {
    const message = `A failed disk of broker ${someOf(broken)} may hold topics that the account cannot see. Give it the Describe ACL on every topic.`;
    return [{ code: "hidden-topics", message, hosts: broken, lasting: true }];
  }
  const untold = brokers.flatMap(({ id, fault }) =>
    fault || logDirs.some(({ broker }) => broker === id) ? [] : `${id}`,
  );
  if (untold.length === 0) return [];
  const message = `Broker ${someOf(untold)} did not list its log directories, so it may hold topics that the account cannot see. Check the broker, and that the account has the Describe ACL on the cluster.`;
  return [{ code: "hidden-topics", message, hosts: untold }];
}

export interface KafkaReading {
  /** Goes before each rack that has no slash. */
  readonly prefix?: string;
  /** Also measure how fast each partition is written, which takes ten seconds or more. */
  readonly rates?: boolean;
}

/** Reads a cluster once. `input` and `options` are for any audit, plan or restart; a plan also takes `logDirs`. */
export async function readKafka(
  reader: KafkaReader,
  { prefix, rates: measures }: KafkaReading = {},
) {
  // Before the rest, so that a plan starts from the cluster as it is afterwards.
  const rates = measures ? await measureRates(reader, await reader.snapshot()) : undefined;
  const listedAt = new Date();
  const seen = await reader.snapshot();
  const [logDirs, { quorums, controllers }] = await Promise.all([
    reader.logDirs(upIds(seen)).then(withSpace),
    readQuorums(reader, seen),
  ]);
  const snapshot: KafkaSnapshot = {
    ...seen,
    doubts: [...seen.doubts, ...(await hiddenTopics(reader, seen, logDirs))],
  };
  const options = { brokers: brokerList(snapshot.brokers, { prefix }), listedAt };
  const input = kafkaSource(snapshot, { logDirs, quorums }) as Input;
  return { input, options, snapshot, logDirs, quorums, controllers, rates };
}
