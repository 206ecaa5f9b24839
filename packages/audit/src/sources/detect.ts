import { replayed } from "../bytes/unpack";
import type { System } from "../model/system";

/** Log lines before a listing are held until a line shows its system. */
const MAX_PREAMBLE_BYTES = 2 ** 26;
const PIECE_BYTES = 2 ** 16;

/**
 * Reads up to the first line that only one system's tool prints. It gives that system, if there is
 * one, and the whole text again. The caller must read that to its end, or call `close`.
 */
export async function detect<Of extends System>(
  text: AsyncIterable<Uint8Array>,
  systems: readonly Of[],
) {
  const rest = text[Symbol.asyncIterator]();
  const decoder = new TextDecoder();
  const taken: Uint8Array[] = [];
  let system: Of | undefined;
  let chunk: Uint8Array = new Uint8Array();
  let lines = "";
  for (let size = 0; !system && size < MAX_PREAMBLE_BYTES; ) {
    if (chunk.length === 0) {
      const next = await rest.next();
      if (next.done) break;
      chunk = next.value;
    }
    // The source may use its buffer again for the next chunk.
    const piece = new Uint8Array(chunk.subarray(0, PIECE_BYTES));
    chunk = chunk.subarray(piece.length);
    size += piece.length;
    taken.push(piece);
    const unfinished = lines.slice(lines.lastIndexOf("\n") + 1).slice(-PIECE_BYTES);
    lines = unfinished + decoder.decode(piece, { stream: true });
    system = systems.find(({ listing }) => listing?.sureLine.test(lines));
  }
  const close = async () => void (await rest.return?.());
  return { system, text: replayed([...taken, chunk], rest), close };
}
