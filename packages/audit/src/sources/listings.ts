import { type ErrorPlace, isTopoError, TopoError } from "@topo/core";
import { textIn } from "../bytes/bytes";
import type { Cursor } from "../bytes/cursor";
import { lineRuns } from "../bytes/lines";
import { bytesOf, type Chunks, unpack } from "../bytes/unpack";
import type { ListingSummary } from "../model/listing";
import type { Problem } from "../model/problem";
import type { ListingReader, Reading, Source, System } from "../model/system";
import { detect } from "./detect";

/** What a system's tool printed of its blocks, plain or gzip. */
export interface Listing extends Pick<ListingSummary, "quorums" | "snapshots"> {
  readonly chunks: Chunks;
  /** What messages call it. */
  readonly file?: string;
  /** What whoever fetched it knows that it hides, such as a name service that did not answer. */
  readonly doubts?: readonly Problem[];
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

function isRereadable({ chunks }: Listing): boolean {
  return typeof chunks === "string" || ArrayBuffer.isView(chunks) || Array.isArray(chunks);
}

/** Listings, or a function that gives them afresh for each reading. */
type Listings = readonly Listing[] | (() => readonly Listing[]);

async function readListing(
  text: AsyncIterable<Uint8Array>,
  file: string | undefined,
  readerAt: (cursor: Cursor) => ListingReader,
  systems: readonly System[],
): Promise<[ListingSummary, ...ListingSummary[]]> {
  let reader: ListingReader | undefined;
  let sample = "";
  let position: Cursor | undefined;
  try {
    for await (position of lineRuns(text, file)) {
      if (!reader) sample = textIn(position.view, 0, position.end);
      reader ??= readerAt(position);
      reader.readLines();
    }
    position = undefined;
    const [summary, ...others] = reader!.finish();
    if (summary) return [summary, ...others];
    const commands = systems.map(({ listing }) => `"${listing!.command}"`).join(" or of ");
    const message = `This lists no blocks. Give the output of ${commands}.`;
    throw new TopoError("not-a-listing", message, { file });
  } catch (error) {
    throw explain(error, sample, { file, line: position?.line });
  }
}

/** Listings as a source, of the system that the first one shows. Any that is not whole is refused. */
export async function listingSource<Of extends System>(
  given: Listings,
  systems: readonly Of[],
  onProgress?: (progress: Progress) => void,
): Promise<Source<Of>> {
  const start = async (listing: Listing) =>
    detect(await unpack(counting(listing, onProgress), listing.file), systems);
  let listings: readonly Listing[] | undefined = typeof given === "function" ? given() : given;
  if (!listings[0]) throw new TopoError("not-a-listing", "Give at least one listing.");
  let first: Awaited<ReturnType<typeof start>> | undefined = await start(listings[0]);
  // A text that shows no system is read all the same, since a reader can say why its tool failed.
  const system = first.system ?? systems[0]!;

  function again(): readonly Listing[] {
    if (typeof given === "function") return given();
    if (given.every(isRereadable)) return given;
    const message =
      "This plan reads the listing twice, which a stream does not allow. Give a function that opens it.";
    throw new TopoError("invalid-option", message);
  }

  async function read(reading: Reading): Promise<ListingSummary[]> {
    const earlier: ListingSummary[] = [];
    for (const listing of listings ?? again()) {
      const { file, doubts = [], quorums, snapshots } = listing;
      const { system: shown = system, text, close } = first ?? (await start(listing));
      first = listings = undefined;
      if (shown !== system) {
        await close();
        const message = `Give ${system.listing!.title} and ${shown.listing!.title} listings separately.`;
        throw new TopoError("mixed-listings", message, { file });
      }
      const readerAt = (at: Cursor) =>
        system.listing!.reader(at, reading, { file, earlier, snapshots });
      const [summary, ...others] = await readListing(text, file, readerAt, systems);
      earlier.push(
        { ...summary, doubts: [...summary.doubts, ...doubts], ...(quorums && { quorums }) },
        ...others,
      );
    }
    return earlier;
  }

  return { system, read, close: first.close };
}
