// `host location` or `address name location`, one host a line.
import { resemblesAddress } from "../../hosts/address";
import { isPlainName, isSameName, parseSpelling } from "../../hosts/spelling";
import { eachLine, excerpt, isRuler, unquoted, withoutComment } from "../../syntax/text";
import { textFault } from "../row-text";
import type { Rows } from "../rows";
import { joinHandKeptRows } from "../same-host";
import { HEADER_WITHIN_LINES, isHeaderRow } from "../sheet/headers";

/** As in `dn1: /r1` and `dn1 -> /r1`. An IPv6 address that ends in a colon has others. */
const POINTER = /^(?:([^:/]*):|[-=]>)$/;
const GLUED_POINTER = /^([^\s:/]+)(?::|->)(?=\/\S*$)/;
/** Quotes, or the end of a pointer. */
const DECORATION = /["'“>]|:(?:\s|$)/;
/** A word with no quote, separator or pointer in it. */
const WORD = String.raw`([^\s"'“>,;=|#:]+(?::+[^\s"'“>,;=|#:/]+)*)`;
const BARE_ROW = new RegExp(String.raw`^(?![-+])${WORD}\s+${WORD}(?:\s+${WORD})?(?:\s+#|$)`);
const SHAPE = 'Write "host /location" or "address name /location".';

const isAddressLike = (text: string) =>
  resemblesAddress(text) ||
  (!isPlainName(text) && (parseSpelling(text).isAddress || /^\d+\.[\d.]*\[/.test(text)));

function readThree(rows: Rows, first: string, second: string, location: string, line: number) {
  if (isAddressLike(first)) rows.entry(second, location, line, [first]);
  else if (first === "-") {
    rows.roster.statesPairs = true;
    rows.entry(second, location, line);
  } else if (isSameName(first, second))
    rows.host({ name: second, aliases: [first], location, line });
  else if (isAddressLike(second)) rows.entry(first, location, line, [second]);
  else rows.entry(second, location, line, [first]);
}

/** White space separates the fields, unless a comma or the like comes right before the last one. */
function fieldsOf(whole: string): string[] {
  const row = BARE_ROW.exec(whole);
  if (row) return row[3] === undefined ? [row[1]!, row[2]!] : [row[1]!, row[2]!, row[3]];
  const content = withoutComment(whole);
  const words = content.split(/\s+/);
  const separator = (
    words.length === 1 ? /[,;=|]/.exec(content) : /[,;=|]$/.exec(words.at(-2)!)
  )?.[0];
  const spaced = separator
    ? content.replaceAll(separator, " ")
    : content.replace(GLUED_POINTER, "$1 ");
  const fields = spaced.split(/\s+/);
  const bare = DECORATION.test(spaced)
    ? fields.map((field) => unquoted(field.replace(POINTER, "$1")))
    : fields;
  return isRuler(content) ? [] : bare.filter(Boolean);
}

/** The line of a header that stands above all rows, or 0. What is above it is a title. */
function headerLine(text: string): number {
  const lines = text.split("\n", HEADER_WITHIN_LINES).map((line) => line.trim());
  const isRow = (fields: string[]) => fields.some((word) => word[0] === "/" || isAddressLike(word));
  const first = lines.map(fieldsOf).findIndex((fields) => isRow(fields) || isHeaderRow(fields));
  return first < 0 || isRow(fieldsOf(lines[first]!)) ? 0 : first + 1;
}

export function read(text: string, rows: Rows): void {
  const header = headerLine(text);
  let widths: Set<number> | undefined;

  function readRow(whole: string, line: number): undefined {
    const fields = fieldsOf(whole);
    const last = fields[fields.length - 1];
    if (line <= header) {
      const isRow = line < header && fields.length === 2 && /\d/.test(fields[0]!);
      return isRow ? void rows.findings.aboveHeader(whole, line) : undefined;
    }
    if (last === undefined) return;
    const isPath = last[0] === "/";
    // Joined files repeat their header, which has neither a path nor a number.
    if (!isPath && !/[\d/]/.test(whole) && isHeaderRow(fields)) return;
    if (fields.length > 3 || (fields.length === 3 && fields[1]!.includes("/"))) {
      return refuse(whole, line, "has too many columns", `${SHAPE} Start a comment with #.`);
    }
    if (fields.length > 1 && !isPath && !isLocation(last, fields)) {
      const title =
        rows.locations.size === 0 && !isAddressLike(fields[0]!) ? " Start a title with #." : "";
      return refuse(
        whole,
        line,
        `ends in ${excerpt(last)}, which may or may not be a rack`,
        `End the row in a path such as /rack1, or put text before every such rack with \`prefix\`, for example / or /dc1/rack.${title}`,
      );
    }
    if (fields.length === 3) readThree(rows, fields[0]!, fields[1]!, last, line);
    else rows.entry(fields[0]!, fields[1] ?? "", line);
  }

  /** An invisible character is the likelier cause, so it is named first. */
  function refuse(whole: string, line: number, cause: string, fix: string): undefined {
    const fault = fieldsOf(whole).map(textFault).find(Boolean);
    const message = `${excerpt(withoutComment(whole))} ${cause}.`;
    return rows.findings.malformed(line, ...(fault ?? [message, fix]));
  }

  // A last word with no slash is ambiguous. It may be a rack (`rack1`), a number that a script
  // turns into one (`01`), or a host name in a row that lacks its rack (`dn1`). It counts as a rack
  // only when the rest of the file makes that certain.
  function isLocation(word: string, fields: readonly string[]): boolean {
    if (word.includes("/")) return true;
    if (isAddressLike(word)) return false;
    widths ??= new Set([
      ...(/^[ \t]*[^\s#]+[ \t]+\//m.test(text) ? [2] : []),
      ...(/^[ \t]*[^\s#]+[ \t]+[^\s#/]+[ \t]+\//m.test(text) ? [3] : []),
    ]);
    if (fields.length === 2 && widths.has(3)) return false;
    if (rows.options.prefix !== undefined) return true;
    if (!/^[a-z][\w-]*$/i.test(word) || !/\d/.test(word)) return false;
    return widths.has(fields.length) || (fields.length === 2 && !isAddressLike(fields[0]!));
  }

  eachLine(text, readRow, rows.deferring(text));
  joinHandKeptRows(rows.roster);
}
