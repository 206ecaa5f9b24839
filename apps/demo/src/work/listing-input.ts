import { type InputOptions, readHostStatus } from "@topo/audit";
import { readInventory } from "@topo/inventory";
import { sum } from "topo-internal";
import { encode } from "./encoding";
import { bytesOf, chunksOf } from "./file-bytes";
import type { ReportProgress } from "./messages";
import type { TableText } from "./table-jobs";

export type ListingSettings = Pick<
  InputOptions,
  "default" | "minIsr" | "nodeGroups" | "policy" | "spreadDepth"
>;

export interface ListingRequest {
  readonly files: readonly File[];
  readonly settings: ListingSettings;
  /** Its racks replace those of the listing. */
  readonly table?: TableText;
  readonly brokers?: TableText;
  readonly status?: File;
}

export async function optionsOf(request: ListingRequest): Promise<InputOptions> {
  const { settings, table, brokers, status } = request;
  const defaultLocation = settings.default ?? table?.options.default;
  const read = (one: TableText) =>
    readInventory(encode(one), { ...one.options, default: defaultLocation, file: one.title });
  const inventory = table && (await read(table));
  return {
    ...settings,
    ...(brokers && { brokers: await read(brokers) }),
    ...(inventory?.format === "kafka" ? { brokers: inventory } : { inventory }),
    default: defaultLocation,
    // A plan stores this option, and the command gives it only when it is set.
    nodeGroups: (inventory ?? settings).nodeGroups || undefined,
    status: status && readHostStatus(await bytesOf(status), { file: status.name }),
  };
}

/** Gives the listings anew at each call, and reports how much of all the readings is done. */
export function opener(files: readonly File[], readings: number, progress: ReportProgress) {
  const total = readings * sum(files.map(({ size }) => size));
  let done = 0;
  const onChunk = (bytes: number) => {
    done += bytes;
    progress(done / total);
  };
  return () => files.map((file) => ({ file: file.name, chunks: chunksOf(file, onChunk) }));
}
