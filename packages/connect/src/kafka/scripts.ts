import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type BrokerState, readLogDirs, readTopics } from "@topo/audit";
import { TopoError } from "@topo/core";
import { readInventory } from "@topo/inventory";
import { withPort } from "topo-internal";
import { runTool } from "../tool";
import { type ConnectOptions, type KafkaCluster, THROTTLE_KEYS, type Throttles } from "./cluster";
import type { Properties } from "./properties";
import { DEFAULT_TIMEOUT, tryAll, votersOf } from "./shared";

/** Each script starts a JVM. */
const AT_ONCE = 4;
/** Kafka's scripts try for a minute before they say why they failed. */
const PATIENCE = 3 * DEFAULT_TIMEOUT;
const FAILURE = /^(?:Error|Exception|Failed)\b|^[\w.$]+(?:Exception|Error): /;

/** A cluster through Kafka's own scripts, whose output the readers of exports take. */
export function throughScripts(options: ConnectOptions, properties?: Properties): KafkaCluster {
  const { bootstrapServer, commandConfig, timeout = PATIENCE, cwd, env = process.env } = options;
  const isOnPath = (name: string) =>
    (env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name)));

  async function run(name: string, args: readonly string[], command: string[] = []) {
    // Confluent's and Homebrew's scripts have no ending.
    const script = isOnPath(`kafka-${name}`) ? `kafka-${name}` : `kafka-${name}.sh`;
    const flag = { "leader-election": "--admin.config", cluster: "--config" }[name];
    const login = commandConfig === undefined ? [] : [flag ?? "--command-config", commandConfig];
    const all = [...command, "--bootstrap-server", bootstrapServer, ...login, ...args];
    const { status, stdout, stderr } = await runTool(script, all, { timeout, cwd, env });
    if (status === 0) return stdout;
    const lines = `${stdout}\n${stderr}`.trim().split("\n");
    const cause = lines.findLast((line) => line.startsWith("Caused by: "));
    const said = cause ?? lines.find((line) => FAILURE.test(line)) ?? lines.at(-1)!;
    const shown = properties?.conceal(said) ?? said;
    const message = `${script} failed: "${shown.slice(0, 300)}". Check the cluster, \`bootstrapServer\` and \`commandConfig\`.`;
    throw new TopoError("script-failed", message);
  }

  async function runOn(name: string, args: readonly string[], partitions: readonly object[]) {
    if (partitions.length === 0) return;
    const folder = await mkdtemp(join(tmpdir(), "topo-"));
    try {
      const file = join(folder, "partitions.json");
      await writeFile(file, JSON.stringify({ version: 1, partitions }));
      await run(name, [...args, file]);
    } finally {
      await rm(folder, { recursive: true });
    }
  }

  async function brokers(): Promise<BrokerState[]> {
    const file = "kafka-broker-api-versions";
    const text = await run("broker-api-versions", []);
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
    if (!isOnPath("kafka-cluster") && !isOnPath("kafka-cluster.sh")) return undefined;
    return /^Cluster ID: (\S+)/m.exec(await run("cluster", [], ["cluster-id"]))?.[1];
  }
  let knownId: string | undefined;

  const logDirsOf = async (ids: readonly number[]) =>
    readLogDirs(await run("log-dirs", ["--describe", "--broker-list", ids.join(",")]));
  const entity = (owner: string) => ["--entity-type", `${owner}s`];
  const reassignment = (...args: string[]) => [...args, "--reassignment-json-file"];

  return {
    brokers,
    async snapshot() {
      const [members, text, id] = await Promise.all([
        brokers(),
        run("topics", ["--describe"]),
        knownId ?? clusterId(),
      ]);
      knownId = id;
      return { clusterId: id, brokers: members, ...(await readTopics(text)) };
    },
    async logDirs(ids) {
      if (ids.length === 0) return [];
      // One broker that is down fails the script for all, so each is then asked alone.
      const alone = () => tryAll(ids, (id) => logDirsOf([id]).catch(() => []), AT_ONCE);
      const answers = await logDirsOf(ids).catch(async () => (await alone()).flat());
      return answers.map((answer) => ({ ...answer, disks: [] }));
    },
    async forbidden(topics) {
      const listed = (await run("topics", ["--list"])).split(/\s+/);
      return topics.filter((topic) => !listed.includes(topic));
    },
    async controllers() {
      const describe = (what: string) => run("metadata-quorum", ["describe", what]);
      // It fails with ZooKeeper, and releases before 3.3 lack it.
      const texts = await Promise.all(["--replication", "--status"].map(describe)).catch(() => []);
      const [table = "", status = ""] = texts;
      const rows = [...table.matchAll(/^(\d+)\s.*\s(-?\d+)\s+(Leader|Follower)\s*$/gm)];
      const leader = rows.find((row) => row[3] === "Leader")?.[1];
      if (leader === undefined) return undefined;
      const caughtUp = new Map(rows.map(([, id, time]) => [Number(id), Number(time)]));
      const endpoints = status.matchAll(/"id": (\d+),[^}]*?:\/\/\[?([^"\]]+)\]?:\d+"/g);
      const hosts = new Map(Array.from(endpoints, ([, id, host]) => [Number(id), host]));
      return { leader: Number(leader), voters: votersOf(Number(leader), caughtUp, hosts) };
    },
    async throttles(owner, names) {
      const asked = owner === "topic" ? [[]] : names.map((name) => ["--entity-name", name]);
      const describe = (args: string[]) =>
        run("configs", ["--describe", ...entity(owner), ...args]);
      const text = (await tryAll(asked, describe, AT_ONCE)).join("\n");
      const found = new Map<string, Throttles>();
      const sections = /^Dynamic configs for \w+ (\S+) are:.*((?:\r?\n {2}.*)*)/gm;
      for (const [, name, body] of text.matchAll(sections)) {
        const values = Array.from(body!.matchAll(/^ {2}([\w.]+)=(.*?) sensitive=(\w+)/gm))
          .filter(([, key]) => THROTTLE_KEYS[owner].some((known) => known === key))
          .map(([, key, value, sensitive]) => [key, sensitive === "true" ? null : value]);
        found.set(name!, Object.fromEntries(values));
      }
      const unread = names.find((name) => !found.has(name));
      if (unread === undefined || (owner === "topic" && found.size > 0)) {
        return new Map(names.map((name) => [name, found.get(name) ?? {}]));
      }
      throw new TopoError("script-failed", `kafka-configs did not describe ${owner} ${unread}.`);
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
        await run("configs", [
          ...["--alter", ...entity(owner), "--entity-name", name],
          ...(added.length > 0 ? ["--add-config", added.join(",")] : []),
          ...(deleted.length > 0 ? ["--delete-config", deleted.join(",")] : []),
        ]);
      };
      await tryAll([...changes], alter, AT_ONCE);
    },
    reassign: (partitions) =>
      runOn("reassign-partitions", reassignment("--execute", "--additional"), partitions),
    cancel: (partitions) =>
      runOn("reassign-partitions", reassignment("--cancel", "--preserve-throttles"), partitions),
    electLeaders: (partitions) =>
      runOn("leader-election", ["--election-type", "preferred", "--path-to-json-file"], partitions),
    close: async () => {},
  };
}
