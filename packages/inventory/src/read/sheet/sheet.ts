import Papa from "papaparse";
import { someOf } from "topo-internal";
import { cellValue, ERROR_VALUE } from "../../syntax/cells";
import { excerpt, isRuler } from "../../syntax/text";
import type { Rows } from "../rows";
import { whereFilter } from "../where";
import { findHeader, type Header, headerKey } from "./headers";

export interface SheetRow {
  /** As written. Most columns are never looked at, so `valueAt` tidies a cell when it is needed. */
  readonly cells: readonly string[];
  readonly line: number;
}

export function valueAt({ cells }: SheetRow, column: number): string {
  const cell = cells[column];
  return cell ? cellValue(cell) : "";
}

/** A spreadsheet's last row may sum up the others. */
function isTotal({ cells }: SheetRow): boolean {
  const [label = "", ...sums] = cells.map(cellValue).filter(Boolean);
  return /^(?:grand )?totals?:?$/i.test(label) && sums.every((sum) => /^[\d.,]+$/.test(sum));
}

function hasValue(cell: string): boolean {
  const value = cellValue(cell);
  return value !== "" && !isRuler(value);
}

function parseRecords(
  whole: string,
  { delimiter, offset, line: first }: Header,
  rows: Rows,
): SheetRow[] {
  const hasQuotes = whole.includes('"', offset);
  // People type a space after each separator, and a quote after it still opens a cell.
  const spacedQuote = new RegExp(`(^|[${delimiter}]) +"`, "gm");
  const text = hasQuotes ? whole.slice(offset).replace(spacedQuote, '$1"') : whole.slice(offset);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  const faultyRow = errors[0]?.row;
  const records: SheetRow[] = [];
  for (let at = 0, line = first; at < data.length; at++, line++) {
    if (at === faultyRow) {
      const fix = 'Put the whole cell in quotes, and write a quote inside it as "".';
      throw rows.findings.unreadable(line, `A quote in this row is out of place. ${fix}`);
    }
    const cells = data[at]!;
    if (cells.some(hasValue)) records.push({ cells, line });
    if (hasQuotes && cells.some(hasLineBreak)) line += cells.join("").split("\n").length - 1;
  }
  return records;
}

const hasLineBreak = (cell: string) => cell.includes("\n");

/** A delimited file: its columns by header, and the rows that `where` keeps. */
export class Sheet {
  readonly headers: readonly string[];
  readonly records: readonly SheetRow[];
  readonly line: number;

  constructor(
    text: string,
    readonly rows: Rows,
  ) {
    const header = findHeader(text, rows.options);
    if (!header) {
      throw rows.findings.unreadable(
        1,
        "No row names a column of hosts and one of racks. Add a header such as host,rack, or name the host column with `columns` (name=HEADER) and the rack columns with `levels`.",
      );
    }
    const records = parseRecords(text, header, rows);
    this.line = header.line;
    this.headers = records.shift()?.cells.map(cellValue) ?? [];
    if (records.length > 0 && isTotal(records.at(-1)!)) records.pop();
    this.records = this.#wanted(records.filter((row) => this.#isWhole(row)));
  }

  #wanted(records: readonly SheetRow[]): readonly SheetRow[] {
    let kept = records;
    for (const [header, values] of Object.entries(this.rows.options.where ?? {})) {
      const at = this.require(header);
      const isWanted = whereFilter(
        header,
        values,
        records.map((row) => valueAt(row, at)),
        this.rows,
      );
      kept = kept.filter((row) => isWanted(valueAt(row, at)));
    }
    return kept;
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
    return this.rows.findings.unreadable(this.line, message);
  }

  // Joined exports repeat their header, and a stray delimiter shifts every cell after it.
  #isWhole({ cells, line }: SheetRow): boolean {
    const first = cells[0]!.trim();
    if (first[0] === "#" && !ERROR_VALUE.test(first)) return false;
    const { headers } = this;
    if (first === headers[0] && cells.every((cell, at) => cellValue(cell) === headers[at]))
      return false;
    if (cells.length <= headers.length || !cells.slice(headers.length).some(cellValue)) return true;
    const message = `The row has ${cells.length} cells, but the header has ${this.headers.length}.`;
    this.rows.findings.malformed(
      line,
      message,
      "Put quotes around a cell that holds the separator.",
    );
    return false;
  }
}
