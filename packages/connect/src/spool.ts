import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isTopoError, TopoError } from "@topo/core";

/** A stream that can be read again, until it is closed. */
export interface Spool {
  chunks(): Iterable<Uint8Array>;
  close(): void;
}

const CHUNK_BYTES = 2 ** 17;

/** Copies a listing to a file that has no name, so that nothing is left behind however topo ends. */
export async function spool(
  { chunks, file }: { chunks: AsyncIterable<Uint8Array>; file?: string },
  folder = tmpdir(),
): Promise<Spool> {
  let descriptor = -1;
  function* read() {
    const buffer = new Uint8Array(CHUNK_BYTES);
    for (let position = 0; ; ) {
      const size = readSync(descriptor, buffer, { position });
      if (size === 0) return;
      position += size;
      yield buffer.subarray(0, size);
    }
  }
  try {
    const path = join(folder, `topo-${crypto.randomUUID()}`);
    descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    for await (const chunk of chunks) writeFileSync(descriptor, chunk);
    return { chunks: read, close: () => closeSync(descriptor) };
  } catch (cause) {
    if (descriptor >= 0) closeSync(descriptor);
    if (isTopoError(cause)) throw cause;
    const message = `The listing is read twice, and cannot be kept in ${folder} meanwhile: ${(cause as Error).message}. Save it to a file, or set TMPDIR.`;
    throw new TopoError("cannot-write", message, { file, cause });
  }
}
