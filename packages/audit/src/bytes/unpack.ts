import { TopoError } from "@topo/core";

/** A listing's content: all of it as text or bytes, or a piece at a time, as a stream gives it. */
export type Chunks =
  string | Uint8Array | AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

export async function* bytesOf(chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  const encoder = new TextEncoder();
  const isWhole = typeof chunks === "string" || ArrayBuffer.isView(chunks);
  for await (const chunk of isWhole ? [chunks] : chunks) {
    yield typeof chunk === "string" ? encoder.encode(chunk) : chunk;
  }
}

const MARK_BYTES = 3;

/** The first few bytes of a stream, and the whole stream again. */
async function peek(chunks: Chunks): Promise<[number[], AsyncGenerator<Uint8Array>]> {
  const rest = bytesOf(chunks);
  const taken: Uint8Array[] = [];
  const mark: number[] = [];
  while (mark.length < MARK_BYTES) {
    const { done, value } = await rest.next();
    if (done) break;
    mark.push(...value.subarray(0, MARK_BYTES));
    // The source may use its buffer again for the next chunk.
    taken.push(mark.length < MARK_BYTES ? Uint8Array.from(value) : value);
  }
  return [mark, replayed(taken, rest)];
}

/** What was taken from a stream, and then the rest of it. */
export async function* replayed(taken: Uint8Array[], rest: AsyncIterator<Uint8Array>) {
  try {
    yield* taken.splice(0);
    yield* { [Symbol.asyncIterator]: () => rest };
  } finally {
    await rest.return?.();
  }
}

/** Bounds the memory for one piece, which may unpack to a thousand times its size. */
const PIECE_BYTES = 32_768;

// DecompressionStream refuses a second member, as `cat a.gz b.gz` makes, in browsers and Node 24.
async function* gunzip(chunks: AsyncGenerator<Uint8Array>, file: string | undefined) {
  const { Inflate } = await import("pako");
  let member = new Inflate();
  const unpacked: Uint8Array[] = [];
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length && !member.err; at += PIECE_BYTES) {
      if (member.ended) member = new Inflate();
      member.onData = (bytes) => unpacked.push(bytes);
      member.push(chunk.subarray(at, at + PIECE_BYTES));
      yield* unpacked.splice(0);
    }
    if (member.err) break;
  }
  if (member.ended && !member.err) return;
  const message = "The gzip data is damaged or cut short. Copy the file again.";
  throw new TopoError("damaged-listing", message, { file });
}

async function* recode(chunks: AsyncIterable<Uint8Array>, encoding: string) {
  const decoder = new TextDecoder(encoding);
  const encoder = new TextEncoder();
  for await (const chunk of chunks) yield encoder.encode(decoder.decode(chunk, { stream: true }));
}

/** Plain UTF-8, from a stream that may be gzip or start with a byte-order mark. */
export async function unpack(chunks: Chunks, file?: string): Promise<AsyncIterable<Uint8Array>> {
  const [[first, second, third], whole] = await peek(chunks);
  if (first === 0x1f && second === 0x8b) return unpack(gunzip(whole, file), file);
  if (first === 0xff && second === 0xfe) return recode(whole, "utf-16le");
  if (first === 0xfe && second === 0xff) return recode(whole, "utf-16be");
  return first === 0xef && second === 0xbb && third === 0xbf ? recode(whole, "utf-8") : whole;
}
