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

/** Compares four bytes at a time; the last word overlaps the one before it. */
export function sameBytes(a: DataView, atA: number, b: DataView, atB: number, length: number) {
  const last = length - 4;
  if (last < 0) {
    for (let offset = 0; offset < length; offset++) {
      if (a.getUint8(atA + offset) !== b.getUint8(atB + offset)) return false;
    }
    return true;
  }
  for (let offset = 0; offset < last; offset += 4) {
    if (a.getInt32(atA + offset, true) !== b.getInt32(atB + offset, true)) return false;
  }
  return a.getInt32(atA + last, true) === b.getInt32(atB + last, true);
}
