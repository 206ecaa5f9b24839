import {
  type BrokerState,
  type Problem,
  readLogDirs,
  readTopics,
  type TopicState,
} from "@topo/audit";
import { isTopoError, TopoError } from "@topo/core";
import { readInventory } from "@topo/inventory";
import { withPort } from "topo-internal";
import type { ConnectOptions, KafkaCluster, ThrottleOwner, Throttles } from "../cluster";
import type { Properties } from "../settings/properties";
import {
  hiddenOnSilent,
  lookAlikes,
  MIN_ISR,
  throttleKeysOf,
  tryAll,
  unreadDefaults,
  votersOf,
} from "../shared";
import { upIds } from "../state";
import { scriptRunner } from "./runner";

/** Each script starts a JVM. */
const AT_ONCE = 4;
/** In the list of a broker's requests. Only KRaft has DescribeQuorum. */
const QUORUM_VERSIONS = /\(55\): (?:\d+ to )?(\d+)/;
const CLUSTER_VERSIONS = /DescribeCluster\(60\): .*\[usable: (\d+)\]/g;

const isNotAllowed = (error: unknown) => isTopoError(error) && error.code === "not-allowed";
const entity = (owner: ThrottleOwner) => ["--entity-type", `${owner}s`];

/** The output of `kafka-configs --describe`, by broker or topic. Null is a value that it hides. */
function settingsIn(text: string): Map<string, Throttles> {
  const sections = text.matchAll(
    /^(?:Dynamic|All) configs for \w+ (\S+) are:.*((?:\r?\n(?!\w+ configs for ).*)*)/gm,
  );
  return new Map(
    Array.from(sections, ([, name, body]) => {
      const lines = body!.matchAll(/^ {2}([\w.]+)=(.*?) sensitive=(\w+)/gm);
      const values = Array.from(lines, ([, key, value, hides]) => [
        key,
        hides === "true" ? null : value,
      ]);
      return [name!, Object.fromEntries(values)];
    }),
  );
}

/** A cluster through Kafka's own scripts, whose output the readers of exports take. */
export function throughScripts(options: ConnectOptions, properties?: Properties): KafkaCluster {
  const { has, run, runWith, runOn } = scriptRunner(options, properties);
  const apiVersions = () => run("describe the cluster", "broker-api-versions", []);

  async function brokersIn(text: string): Promise<BrokerState[]> {
    const file = "kafka-broker-api-versions";
    const list = await readInventory(text, { from: "kafka", file });
    return list.hosts
      .map(({ brokerId, name: host, port, location, inService }) => ({
        id: brokerId!,
        host,
        port: port!,
        rack: location === list.fallback ? undefined : location.replace(/^\/(?!.*\/)/, ""),
        fault: inService === false ? `${withPort(host, port)} did not answer ${file}.` : undefined,
      }))
      .sort((a, b) => a.id - b.id);
  }

  async function clusterId(): Promise<string | undefined> {
    // The script came with Kafka 2.8.
    if (!has("cluster")) return undefined;
    const text = await run("describe the cluster", "cluster", [], ["cluster-id"]);
    return /^Cluster ID: (\S+)/m.exec(text)?.[1];
  }
  let knownId: string | undefined;

  /** Both the brokers and the scripts must be of Kafka 4.0 or later. */
  async function fenced(versions: string): Promise<number[] | undefined> {
    const usable = Array.from(versions.matchAll(CLUSTER_VERSIONS), ([, n]) => Number(n));
    if (!has("cluster") || usable.length === 0 || Math.min(...usable) < 2) return undefined;
    const flags = ["--include-fenced-brokers"];
    const text = await run("describe the cluster", "cluster", flags, ["list-endpoints"]);
    const rows = text.matchAll(/^(\d+)\s.*\sfenced\s+broker\s*$/gm);
    return Array.from(rows, ([, id]) => Number(id)).sort((a, b) => a - b);
  }

  const settings = async (owner: ThrottleOwner, ...args: string[]) =>
    settingsIn(
      await run("describe the settings", "configs", ["--describe", ...entity(owner), ...args]),
    );

  /** One broker that is down fails the script for all, so each is then asked alone. */
  async function brokerSettings(ids: readonly string[], ...args: string[]) {
    const alone = (id: string) => settings("broker", "--entity-name", id, ...args);
    if (ids.length === 1) return alone(ids[0]!);
    return settings("broker", ...args).catch(async (error) => {
      if (isNotAllowed(error)) throw error;
      return new Map((await tryAll(ids, alone, AT_ONCE)).flatMap((found) => [...found]));
    });
  }

  /** kafka-topics shows one broker's default, but any broker may come to lead. */
  async function withHighestDefault(topics: readonly TopicState[], up: readonly number[]) {
    const found = await brokerSettings(up.map(String), "--all");
    const defaults = up.map((id) => Number(found.get(`${id}`)?.[MIN_ISR] ?? 0));
    const doubts = unreadDefaults(up.filter((_, at) => !defaults[at]));
    if (new Set(defaults).size < 2) return { topics, doubts };
    const own = await settings("topic");
    const raised = (topic: TopicState) =>
      own.get(topic.name)?.[MIN_ISR]
        ? topic
        : { ...topic, minIsr: Math.max(topic.minIsr!, ...defaults) };
    return { topics: topics.map(raised), doubts };
  }

  /** To kafka-topics, a forbidden topic does not exist. --generate tells them apart, and only prints. */
  async function isForbidden(topic: string): Promise<boolean> {
    const args = ["--generate", "--broker-list", "0", "--topics-to-move-json-file"];
    try {
      await runWith("describe the topics", "reassign-partitions", args, { topics: [{ topic }] });
    } catch (error) {
      if (isNotAllowed(error)) return true;
      if (!`${error}`.includes("UnknownTopicOrPartitionException")) throw error;
    }
    return false;
  }

  async function forbidden(topics: readonly string[]): Promise<string[]> {
    const listed = (await run("describe the topics", "topics", ["--list"])).split(/\s+/);
    const unlisted = topics.filter((topic) => !listed.includes(topic));
    // Each question starts a JVM, so one refusal stands for all the rest.
    for (const [at, topic] of unlisted.entries()) {
      if (await isForbidden(topic)) return unlisted.slice(at);
    }
    return [];
  }

  const logDirsOf = async (ids: readonly number[]) => {
    const args = ["--describe", "--broker-list", ids.join(",")];
    return readLogDirs(await run("describe the cluster", "log-dirs", args));
  };
  const reassignment = (...args: string[]) => [...args, "--reassignment-json-file"];

  return {
    brokers: async () => brokersIn(await apiVersions()),
    async snapshot() {
      const [versions, text, id] = await Promise.all([
        apiVersions(),
        run("describe the topics", "topics", ["--describe"]),
        knownId ?? clusterId(),
      ]);
      knownId = id;
      const [brokers, listed] = await Promise.all([brokersIn(versions), readTopics(text)]);
      const up = upIds({ brokers });
      const [fencedIds, hidden, { topics, doubts }] = await Promise.all([
        fenced(versions),
        hiddenOnSilent({ forbidden }, brokers),
        withHighestDefault(listed.topics, up).catch((error) => {
          if (!isNotAllowed(error)) throw error;
          const message = `The brokers' default ${MIN_ISR} is unknown. ${error.message}`;
          return {
            topics: listed.topics,
            doubts: [{ code: "hidden-settings", message, lasting: true }] as Problem[],
          };
        }),
      ]);
      return {
        clusterId: id,
        brokers,
        fenced: fencedIds,
        topics,
        doubts: [...listed.doubts, ...doubts, ...hidden, ...lookAlikes(id)],
      };
    },
    async logDirs(ids) {
      if (ids.length === 0) return [];
      const alone = () => tryAll(ids, (id) => logDirsOf([id]).catch(() => []), AT_ONCE);
      const answers = await logDirsOf(ids).catch(async () => (await alone()).flat());
      return answers.map(({ disks = [], ...answer }) => ({ ...answer, disks }));
    },
    forbidden,
    async controllers() {
      const describe = (what: string) =>
        run("describe the cluster", "metadata-quorum", ["describe", what]);
      const texts = Promise.all(["--replication", "--status"].map(describe));
      const failure = await texts.then(
        () => undefined,
        (error) => error,
      );
      if (failure) {
        const versions = await apiVersions();
        const newest = QUORUM_VERSIONS.exec(versions)?.[1];
        if (newest === undefined && versions.includes("Metadata(3)")) return { voters: [] };
        // The script, and the times of the voters, came with Kafka 3.3.
        if (newest === "0" || !has("metadata-quorum")) return undefined;
        throw failure;
      }
      const [table = "", status = ""] = await texts;
      const rows = [...table.matchAll(/^(\d+)\s.*\s(-?\d+)\s+(Leader|Follower)\s*$/gm)];
      const leader = rows.find((row) => row[3] === "Leader")?.[1];
      if (leader === undefined) {
        throw new TopoError("script-failed", "kafka-metadata-quorum named no leader.");
      }
      const caughtUp = new Map(rows.map(([, id, time]) => [Number(id), Number(time)]));
      const endpoints = status.matchAll(/"id": (\d+),[^}]*?:\/\/\[?([^"\]]+)\]?:\d+"/g);
      const hosts = new Map(Array.from(endpoints, ([, id, host]) => [Number(id), host]));
      return { leader: Number(leader), voters: votersOf(Number(leader), caughtUp, hosts) };
    },
    async throttles(owner, names) {
      if (names.length === 0) return new Map();
      const found = await (owner === "topic" ? settings(owner) : brokerSettings(names));
      const unread = names.find((name) => !found.has(name));
      if (unread !== undefined && (owner === "broker" || found.size === 0)) {
        throw new TopoError("script-failed", `kafka-configs did not describe ${owner} ${unread}.`);
      }
      const throttlesOf = (name: string) =>
        Object.entries(found.get(name) ?? {}).filter(([key]) =>
          throttleKeysOf(owner).includes(key),
        );
      return new Map(names.map((name) => [name, Object.fromEntries(throttlesOf(name))]));
    },
    async setThrottles(owner, changes) {
      // Older scripts fail when told to delete a key that is not set.
      const read = (names: string[]) => this.throttles(owner, names);
      const topics = owner === "topic" && (await read([...changes.keys()]));
      const alter = async ([name, values]: [string, Record<string, string | undefined>]) => {
        const keys = Object.keys(values);
        const unset = keys.filter((key) => values[key] === undefined);
        const added = keys.flatMap((key) => (unset.includes(key) ? [] : `${key}=[${values[key]}]`));
        const now = unset.length > 0 ? (topics || (await read([name]))).get(name)! : {};
        const deleted = unset.filter((key) => key in now);
        if (added.length + deleted.length === 0) return;
        await run("change the throttles", "configs", [
          ...["--alter", ...entity(owner), "--entity-name", name],
          ...(added.length > 0 ? ["--add-config", added.join(",")] : []),
          ...(deleted.length > 0 ? ["--delete-config", deleted.join(",")] : []),
        ]);
      };
      await tryAll([...changes], alter, AT_ONCE);
    },
    reassign: (partitions) =>
      runOn(
        "start a reassignment",
        "reassign-partitions",
        reassignment("--execute", "--additional"),
        partitions.map(({ topic, partition, replicas, logDirs }) => ({
          topic,
          partition,
          replicas,
          log_dirs: logDirs,
        })),
      ),
    cancel: (partitions) =>
      runOn(
        "cancel a reassignment",
        "reassign-partitions",
        reassignment("--cancel", "--preserve-throttles"),
        partitions.map(({ topic, partition, replicas }) => ({ topic, partition, replicas })),
      ),
    electLeaders: (partitions) =>
      runOn(
        "elect the preferred leaders",
        "leader-election",
        ["--election-type", "preferred", "--path-to-json-file"],
        partitions,
      ),
    close: async () => {},
  };
}
