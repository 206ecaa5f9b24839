import { isTopoError } from "@topo/core";
import type { ListedSystem } from "./block";
import { textIn } from "./bytes";
import { lineRuns } from "./lines";
import { type Chunks, unpack } from "./unpack";

/** Lines that only fsck or kafka-topics prints. Most are there for a listing that lacks its start. */
const SURE_LINE = new RegExp(
  [
    /^[ \t]*(?<kafka>Topic: ?\S+\s+(?:TopicId|Partition(?:Count)?):|Error while executing topic)/,
    /^[ \t]*(?:(?:Federated )?FSCK started by |The filesystem under path '|Fsck on path ')/,
    /^[ \t]*\d+\. BP-\S+:blk_/,
    / \d+ block\(s\)(?:, OPENFORWRITE)?:/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);

export function systemShownBy(lines: string): ListedSystem | undefined {
  const match = SURE_LINE.exec(lines);
  if (match) return match.groups!.kafka ? "kafka" : "hdfs";
}

/**
 * Tells a listing from a table or any other file, for which it gives `undefined`. It reads past any
 * amount of log lines, and stops at the first that only fsck or kafka-topics prints.
 */
export async function listingSystem(chunks: Chunks): Promise<ListedSystem | undefined> {
  try {
    for await (const { view, end } of lineRuns(await unpack(chunks), undefined)) {
      const system = systemShownBy(textIn(view, 0, end));
      if (system) return system;
    }
  } catch (error) {
    // A table in JSON may be one line, longer than any of a listing.
    if (!isTopoError(error) || error.code !== "too-large") throw error;
  }
}
