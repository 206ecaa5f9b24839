import { readSync } from "node:fs";
import { open } from "node:fs/promises";
import type { Listing } from "@topo/audit";
import type { Spool } from "@topo/connect";
import type { Context } from "../context";
import { fileLabel, fileSize, readChunks } from "../files";

const CHUNK_BYTES = 2 ** 17;

/** One small buffer stays in the processor's cache, where a stream's new ones keep the collector busy. */
function* chunksOf(descriptor: number): Generator<Uint8Array> {
  const buffer = new Uint8Array(CHUNK_BYTES);
  for (let position = 0; ; ) {
    const size = readSync(descriptor, buffer, 0, CHUNK_BYTES, position);
    if (size === 0) return;
    position += size;
    yield buffer.subarray(0, size);
  }
}

async function* readInPlace(context: Context, file: string): AsyncGenerator<Uint8Array> {
  const handle = fileSize(context, file) && (await open(context.path(file)).catch(() => undefined));
  if (!handle) return yield* readChunks(context, file);
  try {
    yield* chunksOf(handle.fd);
  } finally {
    await handle.close();
  }
}

const spools = new FinalizationRegistry((kept: Spool) => kept.close());

/** Keeps a pipe or a live listing for as long as the command runs. */
export async function spooled(
  context: Context,
  listing: { chunks: AsyncIterable<Uint8Array>; file?: string },
): Promise<() => Iterable<Uint8Array>> {
  const { spool } = await import("@topo/connect");
  const kept = await spool(listing, context.env.TMPDIR || undefined);
  spools.register(context, kept);
  return kept.chunks;
}

/** Opens the listings that the operands name. A pipe can be read again only with `rereads`. */
export async function listingFiles(context: Context, files: readonly string[], rereads: boolean) {
  const kept = new Map<string, () => Iterable<Uint8Array>>();
  for (const file of rereads ? new Set(files) : []) {
    if (fileSize(context, file) !== undefined) continue;
    const pipe = { chunks: readChunks(context, file), file: fileLabel(file) };
    kept.set(file, await spooled(context, pipe));
  }
  return (): Listing[] =>
    files.map((file) => ({
      chunks: kept.get(file)?.() ?? readInPlace(context, file),
      file: fileLabel(file),
    }));
}
