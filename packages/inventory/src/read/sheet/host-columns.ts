import { STORAGE_TYPES, type StorageType } from "@topo/core";
import { groupBy, someOf } from "topo-internal";
import { NONE, type RowDetails } from "../../hosts/record";
import { excerpt } from "../../syntax/text";
import { textFault } from "../row-text";
import { HEADERS } from "./headers";
import { levelColumns } from "./levels";
import { type Sheet, type SheetRow, valueAt } from "./sheet";
import { meansInService } from "./states";

type Field = keyof typeof HEADERS;

const FIELDS = Object.keys(HEADERS) as Field[];
const DETAILS = [
  "aliases",
  "weight",
  "inService",
  "status",
  "storageTypes",
  "upgradeDomain",
] as const;

const YES = /^(?:true|yes|y|1)$/i;
const NO = /^(?:false|no|n|0)$/i;
/** In a status column, these say "not known" rather than "nothing to say". */
const NOT_KNOWN = /^\s*(?:\?|tbd)\s*$/i;

/** What the columns of a sheet mean. */
export class HostColumns {
  readonly #columns = {} as Record<Field, number[]>;
  readonly #hasDetails: boolean;
  readonly #unknownStates: { state: string; name: string; line: number }[] = [];

  constructor(readonly sheet: Sheet) {
    const { columns = {}, levels = [] } = sheet.rows.options;
    for (const field of FIELDS) this.#columns[field] = sheet.columns(HEADERS[field]);
    // The location's usual headers are weighed against the levels', so only a given one is kept here.
    this.#columns.location = [];
    const levelsAt = levels.map((header) => sheet.require(header));
    this.#columns.status = this.#columns.status.filter((at) => !levelsAt.includes(at));
    for (const [name, header] of Object.entries(columns)) {
      const field = FIELDS.find((known) => known.toLowerCase() === name.toLowerCase());
      if (!field)
        throw sheet.fault(`\`columns\` takes one of ${FIELDS.join(", ")}, not "${name}".`);
      this.#columns[field] = header === "" ? [] : [sheet.require(header)];
    }
    this.#hasDetails = DETAILS.some((field) => this.has(field));
    if (!this.has("name") && !this.has("address")) {
      throw sheet.fault("No column holds the hosts. Name it with `columns`, as name=HEADER.");
    }
  }

  /** The columns that make a location in these rows, widest first. */
  levels(records: readonly SheetRow[]): number[] {
    return levelColumns(this.sheet, records, this.#columns.location[0]);
  }

  has(field: Field): boolean {
    return this.#columns[field].length > 0;
  }

  /** The first value among the columns of a field. */
  cell(field: Field, row: SheetRow): string {
    const columns = this.#columns[field];
    let value = "";
    for (let at = 0; value === "" && at < columns.length; at++) value = valueAt(row, columns[at]!);
    return value;
  }

  /** Hands over the host of each row, and reports the cells that are wrong. */
  addHosts(
    records: readonly SheetRow[],
    locate: (row: SheetRow) => string,
    rename = (name: string) => name,
  ): void {
    const { rows } = this.sheet;
    records.forEach((row) => {
      const addresses = this.#words("address", row);
      const named = this.cell("name", row);
      const name = named ? rename(named) : (addresses[0] ?? "");
      const details = this.#hasDetails ? this.#details(row, name) : undefined;
      if (details || !this.#hasDetails) {
        rows.entry(name, locate(row), row.line, named ? addresses : addresses.slice(1), details);
      }
    });
    for (const [state, hosts] of groupBy(this.#unknownStates, (host) => host.state)) {
      rows.findings.addForLines(
        "unknown-state",
        hosts.map(({ line }) => line),
        `topo does not know the state ${excerpt(state)}, so it counts ${someOf(hosts.map(({ name }) => name))} as out of service.`,
        'Write active or offline, or add a column "in service" with true or false. If the column holds no state, set `columns` status= to ignore it.',
      );
    }
  }

  #words(field: Field, row: SheetRow): readonly string[] {
    const columns = this.#columns[field];
    let words = NONE;
    for (let at = 0; at < columns.length; at++) {
      const own = valueAt(row, columns[at]!).match(/(?:\[[\d,-]+\]|[^\s,;|])+/g);
      if (own) words = words === NONE ? own : words.concat(own);
    }
    return words;
  }

  /** Undefined when a cell is wrong, which is then reported. */
  #details(row: SheetRow, name: string): RowDetails | undefined {
    const { findings } = this.sheet.rows;
    const weight = this.cell("weight", row);
    const inService = this.cell("inService", row);
    const upgradeDomain = this.cell("upgradeDomain", row);
    const storageTypes = this.#words("storageTypes", row).map(
      (type) => type.toUpperCase() as StorageType,
    );
    // `1,5` can only be a decimal comma; `1,500` may be either kind.
    const number = weight ? Number(weight.replace(/^(\d+),(\d{1,2}|\d{4,})$/, "$1.$2")) : undefined;
    if (number !== undefined && !(Number.isFinite(number) && number >= 0)) {
      return this.#refuse("weight", row, "a number like 1 or 2.5");
    }
    if (inService && !YES.test(inService) && !NO.test(inService)) {
      return this.#refuse("inService", row, "true or false");
    }
    if (!storageTypes.every((type) => STORAGE_TYPES.includes(type))) {
      return this.#refuse("storageTypes", row, `some of ${STORAGE_TYPES.join(", ")}`);
    }
    const fault = upgradeDomain && textFault(upgradeDomain);
    if (fault) return findings.malformed(row.line, ...fault);
    return {
      aliases: this.#words("aliases", row),
      weight: number,
      storageTypes: storageTypes.length > 0 ? storageTypes : undefined,
      inService: NO.test(inService) || this.#isOut(row, name, inService !== "") ? false : undefined,
      upgradeDomain: upgradeDomain || undefined,
    };
  }

  /** A state that topo does not know counts as out of service, unless another cell settles it. */
  #isOut(row: SheetRow, name: string, isSettled: boolean): boolean {
    const states = this.#columns.status
      .map((at) => valueAt(row, at) || (NOT_KNOWN.exec(row.cells[at] ?? "")?.[0].trim() ?? ""))
      .filter(Boolean);
    const meanings = states.map(meansInService);
    if (meanings.includes(false)) return true;
    if (isSettled || meanings.includes(true) || states[0] === undefined) return false;
    this.#unknownStates.push({ state: states[0], name, line: row.line });
    return true;
  }

  #refuse(field: Field, row: SheetRow, expected: string): undefined {
    const message = `${excerpt(this.cell(field, row))} is not a valid value for ${field}.`;
    return this.sheet.rows.findings.malformed(row.line, message, `Write ${expected}.`);
  }
}
