import { TopoError } from "@topo/core";
import { decodeText } from "@topo/inventory";

const COMMAND = "kafka-log-dirs.sh --bootstrap-server HOST:PORT --describe";

/** What one broker says of its disks. */
export interface BrokerLogs {
  readonly broker: number;
  /** The bytes of each partition that it holds, by Kafka's name for it, such as `orders-3`. */
  readonly logs: readonly { readonly partition: string; readonly size: number }[];
  /** Log directories that answered with an error, as a failed disk does. */
  readonly failed: readonly string[];
}

type Fields = Partial<Record<string, unknown>> | null;

/** Reads the output of `kafka-log-dirs.sh --describe`, with or without the lines around its JSON. */
export function readLogDirs(
  input: string | Uint8Array,
  { file }: { file?: string } = {},
): BrokerLogs[] {
  const refuse = (cause: string) =>
    new TopoError("damaged-report", `${cause} Give the whole output of: ${COMMAND}`, { file });
  const listIn = (owner: Fields, key: string, where: string): Fields[] => {
    const list = owner?.[key];
    if (!Array.isArray(list)) throw refuse(`${where} has no list of "${key}".`);
    return list;
  };
  const report = jsonIn(typeof input === "string" ? input : decodeText(input), refuse);
  const seen = new Set<number>();
  return listIn(report, "brokers", "The JSON").map((entry) => {
    const broker = entry?.broker;
    if (!isCount(broker)) throw refuse("A broker has no id.");
    if (seen.has(broker)) throw refuse(`Broker ${broker} is listed twice.`);
    seen.add(broker);
    const directories = listIn(entry, "logDirs", `Broker ${broker}`);
    const failed = directories.filter((directory) => directory?.error);
    const logs = directories.flatMap((directory) =>
      listIn(directory, "partitions", `A log directory of broker ${broker}`),
    );
    if (!logs.every(isLog)) throw refuse(`A partition of broker ${broker} has no name or no size.`);
    return { broker, logs, failed: failed.map((directory) => String(directory!.logDir)) };
  });
}

function jsonIn(text: string, refuse: (cause: string) => TopoError): Fields {
  // Log lines around the report may hold braces too, but these two keys are the report's own.
  const [first, second] = text.matchAll(/\{\s*"(?:version|brokers)"/g);
  if (!first) throw refuse("It holds no report of log directories.");
  if (second) throw refuse("It holds more than one report.");
  const last = [...text.matchAll(/(?:\]|"version"\s*:\s*\d+)\s*\}/g)].at(-1);
  try {
    return JSON.parse(text.slice(first.index, last && last.index + last[0].length));
  } catch {
    throw refuse("The JSON is cut short or garbled.");
  }
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function isLog(log: Fields): log is { partition: string; size: number } {
  return typeof log?.partition === "string" && isCount(log.size);
}
