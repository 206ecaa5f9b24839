// `host location` or `address name location`, one host a line.
import { resemblesAddress } from "../../hosts/address";
import { isSameName, parseSpelling } from "../../hosts/spelling";
import { excerpt, isRuler, unquoted, withoutComment } from "../../syntax/text";
import { textFault } from "../row-text";
import type { Rows } from "../rows";
import { joinHandKeptRows } from "../same-host";
import { HEADER_WITHIN_LINES, isHeaderRow } from "../sheet/headers";

// One match reads a usual row whole, which is quick even before the engine has warmed up.
const USUAL_ROW =
  /[ \t]*(\w[\w.:-]*)(?<!:)[ \t]+(?:([a-zA-Z][\w.-]*)[ \t]+)?(\/[!-~]*)(?:[ \t]+(?:#.*)?)?(?:\n|$)/y;
/** As in `dn1: /r1` and `dn1 -> /r1`. An IPv6 address that ends in a colon has others. */
const POINTER = /^(?:([^:/]*):|[-=]>)$/;
const GLUED_POINTER = /^([^\s:/]+)(?::|->)(?=\/\S*$)/;
const SHAPE = 'Write "host /location" or "address name /location".';

export function read(text: string, rows: Rows): void {
  const irregular = new IrregularRows(text, rows);
  for (let start = 0, line = 1; start < text.length; line++) {
    USUAL_ROW.lastIndex = start;
    const row = USUAL_ROW.exec(text);
    if (row) {
      start = USUAL_ROW.lastIndex;
      if (row[2] === undefined) rows.entry(row[1]!, row[3]!, line);
      else readThree(rows, row[1]!, row[2], row[3]!, line);
    } else {
      const end = text.indexOf("\n", start) + 1 || text.length;
      irregular.read(text.slice(start, end).trim(), line);
      start = end;
    }
  }
  joinHandKeptRows(rows.roster);
}

const isAddressLike = (text: string) =>
  resemblesAddress(text) || parseSpelling(text).isAddress || /^\d+\.[\d.]*\[/.test(text);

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
function fieldsOf(content: string): string[] {
  const words = content.replace(GLUED_POINTER, "$1 ").split(/\s+/);
  const separator = (
    words.length === 1 ? /[,;=|]/.exec(content) : /[,;=|]$/.exec(words.at(-2)!)
  )?.[0];
  const fields = separator ? content.split(separator).flatMap((f) => f.split(/\s+/)) : words;
  return fields.map((field) => unquoted(field.replace(POINTER, "$1"))).filter(Boolean);
}

/** The line of a header that stands above all rows, or 0. What is above it is a title. */
function headerLine(text: string): number {
  const lines = text.split("\n", HEADER_WITHIN_LINES).map((line) => withoutComment(line.trim()));
  const isRow = (fields: string[]) => fields.some((word) => word[0] === "/" || isAddressLike(word));
  const first = lines.map(fieldsOf).findIndex((fields) => isRow(fields) || isHeaderRow(fields));
  return first < 0 || isRow(fieldsOf(lines[first]!)) ? 0 : first + 1;
}

class IrregularRows {
  #widths: Set<number> | undefined;
  readonly #headerLine: number;

  constructor(
    readonly text: string,
    readonly rows: Rows,
  ) {
    this.#headerLine = headerLine(text);
  }

  read(whole: string, line: number): undefined {
    const { rows } = this;
    if (line <= this.#headerLine) return;
    const content = withoutComment(whole);
    const fields = isRuler(content) ? [] : fieldsOf(content);
    if (fields.length === 0 || (!content.includes("/") && isHeaderRow(fields))) return;
    const fault = fields.map(textFault).find(Boolean);
    if (fault) return rows.findings.malformed(line, ...fault);
    const [first = "", second = "", third] = fields;
    if (fields.length > 3 || (third !== undefined && second.includes("/"))) {
      const message = `${excerpt(content)} has too many columns.`;
      return rows.findings.malformed(line, message, `${SHAPE} Start a comment with #.`);
    }
    const last = third ?? second;
    if (fields.length > 1 && !this.#isLocation(last, fields)) {
      return rows.findings.malformed(
        line,
        `${excerpt(content)} ends in ${excerpt(last)}, which may or may not be a rack.`,
        "End the row in a path such as /rack1, or put text before every such rack with `prefix`, for example / or /dc1/rack." +
          (rows.locations.size === 0 && !isAddressLike(first) ? " Start a title with #." : ""),
      );
    }
    if (third === undefined) rows.entry(first, second, line);
    else readThree(rows, first, second, third, line);
  }

  // A word with no slash may be a rack, a number that a script completes, or a host's name in a
  // row that lost its rack. It counts as a rack only where the rest of the file leaves no doubt.
  #isLocation(word: string, fields: readonly string[]): boolean {
    if (word.includes("/")) return true;
    if (isAddressLike(word)) return false;
    this.#widths ??= new Set([
      ...(/^[ \t]*[^\s#]+[ \t]+\//m.test(this.text) ? [2] : []),
      ...(/^[ \t]*[^\s#]+[ \t]+[^\s#/]+[ \t]+\//m.test(this.text) ? [3] : []),
    ]);
    if (fields.length === 2 && this.#widths.has(3)) return false;
    if (this.rows.options.prefix !== undefined) return true;
    if (!/^[a-z][\w-]*$/i.test(word) || !/\d/.test(word)) return false;
    return this.#widths.has(fields.length) || (fields.length === 2 && !isAddressLike(fields[0]!));
  }
}
