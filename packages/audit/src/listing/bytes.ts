const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function bytesIn(view: DataView, start: number, end: number): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset + start, end - start);
}

export function textIn(view: DataView, start: number, end: number): string {
  return decoder.decode(bytesIn(view, start, end));
}

/** A text to look for among bytes. */
export interface Phrase {
  readonly view: DataView;
  readonly length: number;
}

export function phrase(text: string): Phrase {
  const bytes = encoder.encode(text);
  return { view: viewOf(bytes), length: bytes.length };
}

/**
 * Compares eight bytes at a time, as doubles; the last word overlaps the one before it. Valid text
 * never reads as NaN. Damaged bytes might, and then simply compare as different.
 */
export function sameBytes(a: DataView, atA: number, b: DataView, atB: number, length: number) {
  const last = length - 8;
  if (last < 0) return sameFewBytes(a, atA, b, atB, length);
  for (let offset = 0; offset < last; offset += 8) {
    if (a.getFloat64(atA + offset, true) !== b.getFloat64(atB + offset, true)) return false;
  }
  return a.getFloat64(atA + last, true) === b.getFloat64(atB + last, true);
}

function sameFewBytes(a: DataView, atA: number, b: DataView, atB: number, length: number) {
  let offset = length < 4 ? 0 : 4;
  if (offset > 0 && a.getInt32(atA, true) !== b.getInt32(atB, true)) return false;
  while (offset < length && a.getUint8(atA + offset) === b.getUint8(atB + offset)) offset++;
  return offset === length;
}
