import { readSync } from "node:fs";
import { open } from "node:fs/promises";
import { type AuditOptions, type Listing, readHostStatus } from "@topo/audit";
import { POLICY_NAMES } from "@topo/placement";
import { byteSize } from "topo-internal";
import { choiceOption } from "../arguments";
import type { Values } from "../command";
import type { Context } from "../context";
import { fileLabel, fileSize, readBytes, readChunks } from "../files";
import { spreadOption } from "../spread";
import { loadInventory, tableOptions } from "./table";

const CHUNK_BYTES = 2 ** 17;

/** What `audit` and `repair` take besides the listings. */
export const listingOptions = {
  report: { value: "FILE", help: "Liveness and capacity: dfsadmin -report, or the NameNode's JMX" },
  brokers: { value: "FILE", help: "Kafka's broker list, from kafka-broker-api-versions" },
  policy: {
    value: "NAME",
    help: "Judge by this policy. Default hdfs; for Kafka rack-fault-tolerant",
  },
  spread: { value: "LEVEL", help: "Blocks must spread over this: rack, data-centre or a depth" },
  ...tableOptions,
} as const;

/** One small buffer stays in the processor's cache, where a stream's new ones keep the collector busy. */
async function* readInPlace(context: Context, file: string): AsyncGenerator<Uint8Array> {
  const handle = fileSize(context, file) && (await open(context.path(file)).catch(() => undefined));
  if (!handle) return yield* readChunks(context, file);
  try {
    const buffer = new Uint8Array(CHUNK_BYTES);
    for (let size = readSync(handle.fd, buffer); size > 0; size = readSync(handle.fd, buffer)) {
      yield buffer.subarray(0, size);
    }
  } finally {
    await handle.close();
  }
}

export function listingOf(context: Context, file: string): Listing {
  return { chunks: readInPlace(context, file), file: fileLabel(file) };
}

function progressReporter(context: Context, files: readonly string[]): AuditOptions["onProgress"] {
  const sizes = new Map(files.map((file) => [fileLabel(file), fileSize(context, file)]));
  return ({ file = "", bytes }) => {
    const size = sizes.get(file);
    const share = size ? ` (${Math.floor((100 * bytes) / size)}%)` : "";
    context.progress(`Reading ${file}: ${byteSize(bytes)}${share}`);
  };
}

export async function auditOptionsOf(
  context: Context,
  values: Values<typeof listingOptions>,
  files: readonly string[],
): Promise<AuditOptions> {
  const { table, report, brokers } = values;
  const readStatus = async (file: string) =>
    readHostStatus(await readBytes(context, file), { file: fileLabel(file) });
  const readBrokers = (file: string) =>
    loadInventory(context, { from: "kafka", prefix: values.prefix }, file);
  return {
    policy: choiceOption("policy", values.policy, POLICY_NAMES),
    spreadDepth: spreadOption(values.spread),
    nodeGroups: values["node-groups"],
    inventory: table === undefined ? undefined : await loadInventory(context, values),
    status: report === undefined ? undefined : await readStatus(report),
    brokers: brokers === undefined ? undefined : await readBrokers(brokers),
    onProgress: progressReporter(context, files),
  };
}
