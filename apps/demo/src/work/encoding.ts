// A table goes back into the bytes that it came from, so that Save changes only what was edited.
import { TopoError } from "@topo/core";

/** A table's text. One that was not Unicode is shown as Windows-1252, which gives every byte a sign. */
export interface Content {
  readonly text: string;
  readonly isLegacy?: boolean;
}

const ENCODINGS_BY_MARK: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

const legacy = new TextDecoder("windows-1252");
const SIGNS = legacy.decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
const BYTES = new Map(Array.from(SIGNS, (sign, byte) => [sign, byte]));
const FOREIGN = new RegExp(`[^\\0-\\x7f${SIGNS.slice(128)}]`, "u");

/** A byte-order mark stays in the text: Hadoop trips over it, so the check has to see it. */
export function decode(bytes: Uint8Array, { isPart = false } = {}): Content {
  const marked = ENCODINGS_BY_MARK[bytes.subarray(0, 2).join()];
  try {
    const decoder = new TextDecoder(marked, { ignoreBOM: true, fatal: !marked });
    return { text: decoder.decode(bytes, { stream: isPart }) };
  } catch {
    return { text: legacy.decode(bytes), isLegacy: true };
  }
}

/** The first sign that was typed into a table whose encoding lacks it. */
export const foreignSign = ({ text, isLegacy }: Content) => (isLegacy ? FOREIGN.exec(text) : null);

/** What the file holds. The checks read this too, and so find what the command would. */
export function encode(content: Content): string | Uint8Array<ArrayBuffer> {
  const { text, isLegacy } = content;
  if (!isLegacy) return text;
  const foreign = foreignSign(content);
  if (foreign) {
    const message = `This file is not UTF-8, so it cannot be saved with "${foreign[0]}" in it. Delete that, or open a copy saved as UTF-8.`;
    const line = text.slice(0, foreign.index).split("\n").length;
    throw new TopoError("not-text", message, { line });
  }
  return new Uint8Array(text.length).map((_, at) => BYTES.get(text[at]!)!);
}
