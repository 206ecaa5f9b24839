const CHUNK_BYTES = 2 ** 22;

export const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

export async function* chunksOf(file: File, onChunk?: (bytes: number) => void) {
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const chunk = await bytesOf(file.slice(start, start + CHUNK_BYTES));
    yield chunk;
    onChunk?.(chunk.length);
  }
}
