import { TopoError } from "@topo/core";
import { decodeText } from "@topo/inventory";
import { flatMap } from "topo-internal";
import * as v from "valibot";
import { parseJson, WHOLE } from "../../../model/json";

const COMMAND = "kafka-log-dirs.sh --bootstrap-server HOST:PORT --describe";

/** A log directory that works. */
export interface Disk {
  readonly path: string;
  /** The bytes of its volume, and those still free. Absent where they were not read. */
  readonly total?: number;
  readonly usable?: number;
  /** Equal for the directories that share a volume. */
  readonly volume?: string;
}

/** One replica on a disk. */
export interface Log {
  /** Kafka's name for it, such as `orders-3`. */
  readonly partition: string;
  readonly size: number;
  readonly dir?: string;
  /** A second copy, which is on its way from another directory of the broker. */
  readonly isFuture?: boolean;
}

/** What one broker says of its disks. */
export interface BrokerLogs {
  readonly broker: number;
  readonly logs: readonly Log[];
  readonly disks?: readonly Disk[];
  /** Log directories that answered with an error, as a failed disk does. */
  readonly failed: readonly string[];
  /** The size of its disks and the space left on them, where the cluster tells. */
  readonly capacity?: number;
  readonly free?: number;
}

/**
 * The partitions that a broker with a failed directory still has. Such a directory lists nothing, so
 * it had the others. Undefined for a broker whose directories all work.
 */
export function survivorsOn({ failed, logs }: BrokerLogs): Set<string> | undefined {
  if (failed.length === 0) return undefined;
  return new Set(logs.flatMap(({ partition, isFuture }) => (isFuture ? [] : partition)));
}

export function hasFailed(disk: { broker: string; path: string }, reports: readonly BrokerLogs[]) {
  return reports.some(
    ({ broker, failed }) => `${broker}` === disk.broker && failed.includes(disk.path),
  );
}

const REPORT = v.object({
  brokers: v.array(
    v.object({
      broker: WHOLE,
      logDirs: v.array(
        v.object({
          logDir: v.optional(v.string()),
          error: v.optional(v.unknown()),
          partitions: v.array(
            v.object({ partition: v.string(), size: WHOLE, isFuture: v.optional(v.boolean()) }),
          ),
        }),
      ),
    }),
  ),
});

/** Reads the output of `kafka-log-dirs.sh --describe`, with or without the lines around its JSON. */
export function readLogDirs(
  input: string | Uint8Array,
  { file }: { file?: string } = {},
): BrokerLogs[] {
  const refuse = (cause: string) =>
    new TopoError("damaged-report", `${cause} Give the whole output of: ${COMMAND}`, { file });
  const json = jsonIn(decodeText(input), refuse);
  const { brokers } = parseJson(REPORT, json, (cause) =>
    refuse(
      `A broker has no id or no log directories, or a partition has no name or no size: ${cause}.`,
    ),
  );
  const seen = new Set<number>();
  return brokers.map(({ broker, logDirs }) => {
    if (seen.has(broker)) throw refuse(`Broker ${broker} is listed twice.`);
    seen.add(broker);
    const failed = logDirs.flatMap(({ logDir, error }) => (error ? String(logDir) : []));
    const disks = logDirs.flatMap(({ logDir: path, error }) => (path && !error ? { path } : []));
    const logs = flatMap(logDirs, ({ logDir: dir, partitions }) =>
      partitions.map(({ partition, size, isFuture }) => ({ partition, size, dir, isFuture })),
    );
    return { broker, logs, disks, failed };
  });
}

function jsonIn(text: string, refuse: (cause: string) => TopoError): unknown {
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
