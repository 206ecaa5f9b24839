import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** UTF-8, or UTF-16 with a byte-order mark, as text without the mark. */
export function decodeText(input: string | Uint8Array): string {
  return typeof input === "string" ? input.replace(/^\uFEFF/, "") : legacyHookDecode(input);
}

export function hasByteOrderMark(input: string | Uint8Array): boolean {
  if (typeof input === "string") return input[0] === "\uFEFF";
  return ["239,187", "255,254", "254,255"].includes(`${input[0]},${input[1]}`);
}

/** The decoded input with every line end as `\n`, which is what readers take. */
export function normalText(input: string | Uint8Array): string {
  const text = decodeText(input);
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Visits the trimmed lines that are not empty, without holding them all. `passes` may keep one back. */
export function eachLine(
  text: string,
  visit: (content: string, line: number) => void,
  passes?: (start: number, end: number, line: number) => boolean,
): void {
  for (let start = 0, line = 1; start < text.length; line++) {
    let end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    const content = passes?.(start, end, line) ? "" : text.slice(start, end).trim();
    if (content !== "") visit(content, line);
    start = end + 1;
  }
}

/** Gives the line at an offset. Offsets must not fall, so that all calls together make one pass. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf("\n");
  return (offset) => {
    for (; lineEnd >= 0 && lineEnd < offset; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    return line;
  };
}

/** A `#` opens a comment only at the start of a word, so `/r1#x` is a rack's name. */
export function withoutComment(content: string): string {
  const start = content.search(/(?:^|\s)#/);
  return start < 0 ? content : content.slice(0, start).trimEnd();
}

/** People put quotes around values in formats that have none. */
export function unquoted(text: string): string {
  return text.replace(/^(?:"(.*)"|'(.*)'|“(.*)”)$/, "$1$2$3");
}

/** The line of dashes under a header, as Markdown, psql and PowerShell draw it. */
export function isRuler(text: string): boolean {
  return /^[-=+|:\s]+$/.test(text) && /[-=]/.test(text);
}

/** Input as a message shows it: in quotes, and cut when it is long. */
export function excerpt(text: string): string {
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}

/** One word of a POSIX shell that stands for exactly this text. */
export function quoteShell(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Like `eachLine`, but comments go first and a final backslash joins a line to the next. */
export function eachContinuedLine(
  text: string,
  uncommented: (content: string) => string,
  visit: (content: string, line: number) => void,
): void {
  let pending = "";
  let first = 0;
  let last = 0;
  const flush = () => {
    if (pending !== "") visit(pending.trimEnd(), first);
    pending = "";
  };
  eachLine(text, (whole, line) => {
    if (line > last + 1) flush();
    if (pending === "") first = line;
    last = line;
    const content = uncommented(whole);
    let backslashes = 0;
    while (content.at(-1 - backslashes) === "\\") backslashes++;
    pending += backslashes % 2 === 1 ? content.slice(0, -1) : content;
    if (backslashes % 2 === 0) flush();
  });
  flush();
}

/** Ends each line. In batches, so that a million short strings are never alive at once. */
export function joinLines(lines: Iterable<string>): string {
  let text = "";
  const batch: string[] = [];
  for (const line of lines) {
    if (batch.push(line, "\n") >= 2000) text += batch.splice(0).join("");
  }
  return text + batch.join("");
}
