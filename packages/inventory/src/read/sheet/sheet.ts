// The browser build, since the Node one needs Buffer.
import { CsvError, parse } from "csv-parse/browser/esm/sync";
import { someOf } from "topo-internal";
import { LIMITS, overLimit } from "../../hosts/limits";
import { cellValue } from "../../syntax/cells";
import { excerpt, isRuler } from "../../syntax/text";
import type { Rows } from "../rows";
import { findHeader, headerKey } from "./headers";

export interface SheetRow {
  readonly cells: readonly string[];
  readonly line: number;
}

/** A spreadsheet's last row may sum up the others. */
function isTotal({ cells }: SheetRow): boolean {
  const [label = "", ...sums] = cells.filter(Boolean);
  return /^(?:grand )?totals?:?$/i.test(label) && sums.every((sum) => /^[\d.,]+$/.test(sum));
}

function parseRecords(text: string, delimiter: string, firstLine: number, rows: Rows): SheetRow[] {
  const { file } = rows.findings;
  const records: SheetRow[] = [];
  let line = firstLine;
  const take = (cells: string[]) => {
    const values = cells.map(cellValue);
    if (values.some((value) => value !== "" && !isRuler(value)))
      records.push({ cells: values, line });
    line++;
    for (const cell of cells) if (cell.includes("\n")) line += cell.split("\n").length - 1;
    return null;
  };
  const uncommented = text.replace(/^[ \t]*#.*$/gm, (row) => (row.includes('"') ? row : ""));
  try {
    // As bytes: given text, the browser build encodes it through an array of numbers.
    parse(new TextEncoder().encode(uncommented), {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      trim: delimiter !== "\t",
      max_record_size: LIMITS.line,
      on_record: take,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === "CSV_MAX_RECORD_SIZE") {
      throw overLimit(LIMITS.line, "characters in a row", { file, line });
    }
    const fix = 'Put the whole cell in quotes, and write a quote inside it as "".';
    throw rows.findings.unreadable(line, `A quote in this row is out of place. ${fix}`);
  }
  return records;
}

/** A delimited file: its columns by header, and the rows that `where` keeps. */
export class Sheet {
  readonly headers: readonly string[];
  readonly records: readonly SheetRow[];
  readonly #line: number;

  constructor(
    text: string,
    readonly rows: Rows,
  ) {
    const header = findHeader(text, rows.options);
    if (!header) {
      throw rows.findings.unreadable(
        1,
        "No row names a column of hosts and one of racks. Add a header such as host,rack, or name the columns with --column name=HEADER and --levels HEADER,HEADER.",
      );
    }
    const [top, ...body] = parseRecords(
      text.slice(header.offset),
      header.delimiter,
      header.line,
      rows,
    );
    if (body.length > 0 && isTotal(body.at(-1)!)) body.pop();
    this.#line = header.line;
    this.headers = top?.cells ?? [];
    const wanted = Object.entries(rows.options.where ?? {}).map(
      ([name, values]) => [this.require(name), values.map((v) => v.toLowerCase())] as const,
    );
    this.records = body.filter(
      (row) =>
        this.#isWhole(row) &&
        wanted.every(([at, values]) => values.includes((row.cells[at] ?? "").toLowerCase())),
    );
  }

  /** The columns that have one of these headers, in the order of the list. */
  columns(keys: readonly string[]): number[] {
    const own = this.headers.map(headerKey);
    return keys.flatMap((key) => own.flatMap((header, at) => (header === key ? [at] : [])));
  }

  require(header: string): number {
    const [at] = this.columns([headerKey(header)]);
    if (at !== undefined) return at;
    throw this.fault(
      `There is no column ${excerpt(header)}; use one of ${someOf(this.headers, 20)}.`,
    );
  }

  fault(message: string): Error {
    return this.rows.findings.unreadable(this.#line, message);
  }

  // Joined exports repeat their header, and a stray delimiter shifts every cell after it.
  #isWhole({ cells, line }: SheetRow): boolean {
    if (cells[0]?.startsWith("#") || cells.every((cell, at) => cell === this.headers[at]))
      return false;
    if (cells.findLastIndex(Boolean) < this.headers.length) return true;
    const message = `The row has ${cells.length} cells, but the header has ${this.headers.length}.`;
    this.rows.findings.malformed(
      line,
      message,
      "Put quotes around a cell that holds the separator.",
    );
    return false;
  }
}
