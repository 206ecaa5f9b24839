import { type ErrorPlace, isTopoError, TopoError } from "@topo/core";
import type { BlockSink, HostDirectory, ListedSystem, ListingSummary } from "./block";
import { textIn } from "./bytes";
import type { Cursor } from "./cursor";
import { systemShownBy } from "./detect";
import { FsckReader } from "./fsck-reader";
import { KafkaReader } from "./kafka-reader";
import { lineRuns } from "./lines";
import { bytesOf, type Chunks, unpack } from "./unpack";

/** The output of `hdfs fsck` or `kafka-topics --describe`, plain or gzip. */
export interface Listing {
  readonly chunks: Chunks;
  /** What messages call it. */
  readonly file?: string;
}

export interface Progress {
  readonly file: string | undefined;
  /** Taken from this listing's chunks so far, before any unpacking. */
  readonly bytes: number;
}

async function* counting({ chunks, file }: Listing, onProgress?: (progress: Progress) => void) {
  let bytes = 0;
  for await (const chunk of bytesOf(chunks)) {
    yield chunk;
    bytes += chunk.length;
    onProgress?.({ file, bytes });
  }
}

/**
 * Damage that terminals and editors do to a text. A path may contain the same characters, so it
 * cannot be undone.
 */
const MANGLINGS = [
  ["colour codes", (text: string) => text.includes("\x1b[")],
  ["no-break spaces", (text: string) => text.includes("\u00a0")],
  ["lines that end in a lone carriage return", (text: string) => /\r[^\r\n]/.test(text)],
] as const;

function explain(error: unknown, sample: string, place: ErrorPlace): unknown {
  if (!isTopoError(error)) return error;
  // Errors about a host come from code that does not know the file's name, so it is added here.
  const isPlaced = error.file !== undefined || error.line !== undefined;
  const [mangling] = MANGLINGS.find(([, isIn]) => isIn(sample)) ?? [];
  const hint = mangling && error.code.endsWith("-listing") ? ` (This copy has ${mangling}.)` : "";
  const explained = isPlaced ? error : new TopoError(error.code, error.message, place);
  explained.message += hint;
  return explained;
}

/** Streams listings into a sink, and refuses any that is not whole. */
export async function readListings(
  listings: readonly Listing[],
  hosts: HostDirectory,
  sink: BlockSink,
  onProgress?: (progress: Progress) => void,
): Promise<ListingSummary[]> {
  const summaries: ListingSummary[] = [];
  const topicNames = new Set<string>();
  for (const listing of listings) {
    const { file } = listing;
    let reader: FsckReader | KafkaReader | undefined;
    let system: ListedSystem | undefined;
    let sample = "";
    let position: Cursor | undefined;
    try {
      for await (const cursor of lineRuns(
        await unpack(counting(listing, onProgress), file),
        file,
      )) {
        position = cursor;
        if (!system) {
          sample = textIn(cursor.view, 0, cursor.end);
          system = systemShownBy(sample);
          if (system) sink.begin?.(system);
          if (system === "kafka") reader = new KafkaReader(cursor, hosts, sink, file, topicNames);
        }
        // Until a line shows the system there are only log lines, which either reader passes over.
        reader ??= new FsckReader(cursor, hosts, sink, file);
        reader.readLines();
      }
      position = undefined;
      for (const summary of reader!.finish()) summaries.push(checkFits(summary, summaries));
    } catch (error) {
      throw explain(error, sample, { file, line: position?.line });
    }
  }
  if (summaries.length === 0) throw new TopoError("not-a-listing", "Give at least one listing.");
  return summaries;
}

function checkFits(summary: ListingSummary, earlier: readonly ListingSummary[]): ListingSummary {
  const { file, path, blockPool } = summary;
  const holds = (outer = "", inner = "") => `${inner}/`.startsWith(outer.replace(/\/?$/, "/"));
  for (const other of earlier) {
    if (other.system !== summary.system) {
      throw new TopoError("mixed-listings", "Give HDFS and Kafka listings separately.", { file });
    }
    if (blockPool === undefined || blockPool !== other.blockPool) continue;
    if (!holds(path, other.path) && !holds(other.path, path)) continue;
    const message = `The listings of ${other.path} and ${path} overlap, so blocks would count twice. Give one of them.`;
    throw new TopoError("overlapping-listings", message, { file });
  }
  return summary;
}
