import { TopoError } from "@topo/core";
import { BOUND, CALLBACK, FLAG, OBJECT, optionFault, splitPort, TEXT } from "topo-internal";
import type { ConnectOptions, KafkaCluster, KafkaReader } from "./cluster";
import { addressesOf } from "./quorum";
import { throughScripts } from "./scripts/scripts";
import { readSettings } from "./settings/settings";

const OPTIONS = {
  bootstrapServer: TEXT,
  commandConfig: TEXT,
  tools: FLAG,
  timeout: BOUND,
  cwd: TEXT,
  env: OBJECT,
  onRoute: CALLBACK,
};

function seedsOf(list = ""): string[] {
  // Kafka's own clients pass over a listener's name, as in PLAINTEXT://k1:9092.
  const seeds = list.split(",").map((seed) => seed.trim().replace(/^\w+:\/\//, ""));
  const isAddress = (seed: string) => {
    const { host, port = 0 } = splitPort(seed);
    return /^\w[\w.:%-]*$|^::/.test(host) && port > 0 && port < 2 ** 16;
  };
  if (seeds.every(isAddress)) return seeds;
  const message = "`bootstrapServer` takes HOST:PORT, such as k1:9092, or several with commas.";
  throw new TopoError("invalid-option", message);
}

/** Connects in order to change a cluster: by the built-in client if it can, or else by Kafka's scripts. */
export async function controlKafka(options: ConnectOptions): Promise<KafkaCluster> {
  const fault = optionFault(options, OPTIONS);
  if (fault) throw new TopoError("invalid-option", fault);
  const seeds = seedsOf(options.bootstrapServer);
  const { tls, sasl, needsJava, properties } = await readSettings(options);
  let reason = options.tools ? "as asked" : needsJava && `since only they can use ${needsJava}`;
  if (!reason) {
    const { openClient } = await import("./client/client");
    const client = await openClient(seeds, { tls, sasl }, options.timeout);
    if (client) return Object.assign(client, { addressesOf });
    reason = "since the brokers are older than Kafka 2.8";
  }
  // They would find no setting, and connect in plaintext with no login.
  if (properties?.notForJava) {
    const message = `Kafka's scripts are needed, ${reason}. They cannot read this file, as it ${properties.notForJava}.`;
    throw new TopoError("invalid-setting", message, { file: properties.file });
  }
  options.onRoute?.(`Using Kafka's scripts on the PATH, ${reason}.`);
  return { ...throughScripts(options, properties), addressesOf };
}

/** Connects in order to read. The result has no call that changes the cluster. */
export async function connectKafka(options: ConnectOptions): Promise<KafkaReader> {
  const cluster = await controlKafka(options);
  return {
    brokers: () => cluster.brokers(),
    snapshot: () => cluster.snapshot(),
    logDirs: (brokers) => cluster.logDirs(brokers),
    forbidden: (topics) => cluster.forbidden(topics),
    controllers: () => cluster.controllers(),
    offsets: cluster.offsets?.bind(cluster),
    addressesOf,
    throttles: (owner, names) => cluster.throttles(owner, names),
    close: () => cluster.close(),
  };
}
