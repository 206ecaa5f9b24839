import type { ConnectOptions, KafkaReader } from "@topo/connect";
import type { Inventory } from "@topo/inventory";
import { timeoutOf } from "../arguments";
import type { Values } from "../command";
import type { Context } from "../context";

export const kafkaOptions = {
  "bootstrap-server": { value: "HOST:PORT", help: "Read this Kafka cluster" },
  "command-config": { value: "FILE", help: "Kafka's client properties, for TLS and a login" },
  tools: { help: "Reach the cluster through hdfs or Kafka's scripts on the PATH" },
} as const;

type KafkaValues = Values<typeof kafkaOptions> & { timeout?: string; prefix?: string };

export function connectOptionsOf(context: Context, values: KafkaValues): ConnectOptions {
  return {
    bootstrapServer: values["bootstrap-server"] ?? "",
    commandConfig: values["command-config"],
    tools: values.tools,
    timeout: timeoutOf(values),
    cwd: context.cwd,
    env: context.env,
    onRoute: (message) => context.note(message),
  };
}

/** The client is loaded only here, so that commands that do not connect start no slower. */
async function reading<Result>(
  context: Context,
  values: KafkaValues,
  read: (reader: KafkaReader, connect: typeof import("@topo/connect")) => Promise<Result>,
): Promise<Result> {
  const started = Date.now();
  const waited = () => Math.round((Date.now() - started) / 1000);
  const show = () => context.progress(`Reading ${values["bootstrap-server"]}: ${waited()} s`);
  const timer = setInterval(show, 1000);
  let reader: KafkaReader | undefined;
  try {
    const connect = await import("@topo/connect");
    reader = await connect.connectKafka(connectOptionsOf(context, values));
    return await read(reader, connect);
  } finally {
    clearInterval(timer);
    await reader?.close();
  }
}

/** The brokers of `--bootstrap-server`, as a table. */
export function liveBrokers(context: Context, values: KafkaValues): Promise<Inventory> {
  return reading(context, values, async (reader) =>
    (await import("@topo/audit")).brokerList(await reader.brokers(), values),
  );
}

/** All that an audit, a plan or a restart needs of `--bootstrap-server`. */
export async function liveKafka(
  context: Context,
  values: KafkaValues & { balance?: string | readonly string[]; rates?: string },
) {
  const rates = values.rates === undefined && /\btraffic\b/.test(`${values.balance}`);
  if (rates) context.note("Measuring how fast each partition is written, for 10 s or more.");
  const wanted = { prefix: values.prefix, rates };
  const live = await reading(context, values, (reader, { readKafka }) => readKafka(reader, wanted));
  for (const { id, fault } of live.snapshot.brokers) {
    if (fault) context.warn(`Broker ${id} is taken to be down: ${fault}`);
  }
  return live;
}
