import type { Findings } from "../hosts/findings";
import { LIMITS, overLimit } from "../hosts/limits";
import { lineCounter } from "../syntax/text";

export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function stringEnd(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}

/** `JSON.parse` tells no places and has no limits, so one pass over the brackets gives both. */
function itemLines(text: string, listKey: string, file: string | undefined): number[] {
  const lineAt = lineCounter(text);
  const lines: number[] = [];
  const listDepth = text.trimStart()[0] === "[" ? 1 : 2;
  let isInList = listDepth === 1;
  let depth = 0;
  let commas = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      if (depth < listDepth) isInList = text.startsWith(`"${listKey}"`, at);
      at = stringEnd(text, at);
    } else if (char === ",") {
      if (++commas > LIMITS.values) throw overLimit(LIMITS.values, "values", { file });
    } else if (char === "}" || char === "]") depth--;
    else if (char === "{" || char === "[") {
      if (isInList && depth === listDepth && lines.push(lineAt(at)) > LIMITS.rows) {
        throw overLimit(LIMITS.rows, "rows", { file, line: lineAt(at) });
      }
      if (++depth <= LIMITS.nesting) continue;
      throw overLimit(LIMITS.nesting, "levels of nesting", { file, line: lineAt(at) });
    }
  }
  return lines;
}

/** A document, and the line of each object in its list: the top array, or the one at `listKey`. */
export function parseJson(text: string, listKey: string, findings: Findings) {
  const lines = itemLines(text, listKey, findings.file);
  try {
    return { document: JSON.parse(text) as unknown, lines };
  } catch (error) {
    const { message } = error as Error;
    const offset = /position (\d+)/.exec(message)?.[1];
    const cause = message.replace(/ (?:in JSON )?at position.*/s, "").replace(/\s+/g, " ");
    const line = offset === undefined ? undefined : lineCounter(text)(Number(offset));
    throw findings.unreadable(
      line,
      `This is not valid JSON: ${cause}. Correct it, or export it again.`,
    );
  }
}
