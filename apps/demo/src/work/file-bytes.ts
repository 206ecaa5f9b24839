const CHUNK_BYTES = 2 ** 22;
const ENCODINGS_BY_MARK: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

export async function* chunksOf(file: File, onChunk?: (bytes: number) => void) {
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const chunk = await bytesOf(file.slice(start, start + CHUNK_BYTES));
    yield chunk;
    onChunk?.(chunk.length);
  }
}

/** A byte-order mark stays in the text: Hadoop trips over it, so the check has to see it. */
export async function textOf(blob: Blob): Promise<string> {
  const bytes = await bytesOf(blob);
  const encoding = ENCODINGS_BY_MARK[bytes.subarray(0, 2).join()];
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
}
