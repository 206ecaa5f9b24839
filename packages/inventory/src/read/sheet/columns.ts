import { someOf } from "topo-internal";
import { Findings } from "../../hosts/findings";
import { cellValue } from "../../syntax/cells";
import { checkLines } from "../../syntax/limits";
import { normalText } from "../../syntax/text";
import { parseGrid } from "./grid";
import { findHeader, headerKey } from "./headers";

export interface ColumnOptions<Name extends string> {
  readonly required: readonly Name[];
  /** A column that the file lacks is empty. */
  readonly optional?: readonly Name[];
  readonly file?: string;
}

/** Some columns of any CSV file. A cell has its text as `written`, and its `value`, which is empty for `n/a` and the like. */
export async function readColumns<Name extends string>(
  input: string | Uint8Array,
  { required, optional = [], file }: ColumnOptions<Name>,
) {
  const text = normalText(input);
  checkLines(text, file);
  const findings = new Findings(file);
  const header = findHeader(text, { levels: required });
  if (!header) throw findings.unreadable(`No row names the columns ${required.join(" and ")}.`, 1);
  const { headers, cells, lines } = await parseGrid(text, header, findings);
  const [fault] = findings.list;
  if (fault) throw findings.unreadable(`${fault.message} ${fault.fix}`, fault.line);
  const columnOf = (name: Name) => {
    const found = cells.filter((_, at) => headerKey(headers[at]!) === headerKey(name));
    if (found.length === 1 || (found.length === 0 && optional.includes(name))) return found[0];
    const message = `There must be one column ${name}, but the header has ${someOf(headers, 20)}.`;
    throw findings.unreadable(message, header.line);
  };
  const columns = new Map([...required, ...optional].map((name) => [name, columnOf(name)]));
  const written = (name: Name, row: number) => columns.get(name)?.[row]?.trim() ?? "";
  const value = (name: Name, row: number) => cellValue(written(name, row));
  return { delimiter: header.delimiter, headers, lines, written, value };
}
