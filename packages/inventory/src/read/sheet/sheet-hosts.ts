import { STORAGE_TYPES, type StorageType } from "@topo/core";
import type { HostRow } from "../../hosts/record";
import { excerpt } from "../../syntax/text";
import { joinLevels } from "../row-text";
import { HEADERS, headerKey, LEVEL_HEADERS } from "./headers";
import type { Sheet, SheetRow } from "./sheet";

type Field = keyof typeof HEADERS;

const DETAILS = ["weight", "inService", "status", "storageTypes", "upgradeDomain"] as const;

const YES = /^(?:true|yes|y|1)$/i;
const NO = /^(?:false|no|n|0)$/i;
const NOT_SERVING =
  /^(?:in |entering )?(?:offline|down|dead|fail|inactive|retired|planned|staged|inventory|decom|maint)/i;

const words = (cell: string) => cell.match(/[^\s,;|]+/g) ?? [];

/** A location from one cell for each level. A cell that holds a whole path stands for those above it. */
export function locationOf(levels: readonly string[]): string {
  if (levels.length === 1 || levels.at(-1) === "") return levels.at(-1)!;
  const at = levels.findLastIndex((level) => /^\/+[^/]+\/+[^/]/.test(level));
  const below = levels.slice(at + 1).filter(Boolean);
  const path = levels[at] ?? "";
  return below.length === 0 || path.endsWith(joinLevels(below)) ? path : path + joinLevels(below);
}

/** What the columns of a sheet mean. */
export class HostColumns {
  readonly #columns = new Map<Field, number[]>();
  readonly #detailColumns: number[];

  constructor(readonly sheet: Sheet) {
    const given = sheet.rows.options.columns ?? {};
    const fields = Object.keys(HEADERS) as Field[];
    for (const field of fields) this.#columns.set(field, sheet.columns(HEADERS[field]));
    for (const [name, header] of Object.entries(given)) {
      const field = fields.find((known) => known.toLowerCase() === name.toLowerCase());
      if (!field) throw sheet.fault(`--column takes one of ${fields.join(", ")}, not "${name}".`);
      this.#columns.set(field, [sheet.require(header)]);
    }
    this.#detailColumns = DETAILS.flatMap((field) => this.#columns.get(field)!);
    if (!this.has("name") && !this.has("address")) {
      throw sheet.fault("No column holds the hosts. Name it with --column name=HEADER.");
    }
  }

  /** The columns that make a location, widest first. One that no row fills is no level. */
  levels(): number[] {
    const { sheet } = this;
    const levels = this.#levels();
    for (const at of levels) {
      const twins = sheet.columns([headerKey(sheet.headers[at]!)]);
      const differs = ({ cells }: SheetRow) => twins.some((twin) => cells[twin] !== cells[at]);
      if (twins.length < 2 || !sheet.records.some(differs)) continue;
      throw sheet.fault(`Two columns are headed ${excerpt(sheet.headers[at]!)}. Rename one.`);
    }
    return levels;
  }

  #levels(): number[] {
    const { sheet } = this;
    const { levels, columns = {} } = sheet.rows.options;
    if (levels) return levels.map((header) => sheet.require(header));
    const isFilled = (at: number) => sheet.records.some(({ cells }) => cells[at]);
    const numbered = sheet.columns(sheet.headers.map((_, index) => `level${index + 1}`));
    const named = LEVEL_HEADERS.flatMap((keys) => sheet.columns(keys).slice(0, 1));
    const found = numbered.length > 0 ? numbered : named;
    const isGiven = Object.keys(columns).some((field) => field.toLowerCase() === "location");
    const path = this.#columns.get("location")!.find((at) => isGiven || !found.includes(at));
    if (path !== undefined && (isGiven || found.length === 0 || isFilled(path))) return [path];
    if (found.length > 0) return found.filter((at) => at === found.at(-1) || isFilled(at));
    throw sheet.fault("No column holds the racks. Name them, widest first, with --levels.");
  }

  has(field: Field): boolean {
    return this.#columns.get(field)!.length > 0;
  }

  cell(field: Field, { cells }: SheetRow): string {
    for (const at of this.#columns.get(field)!) if (cells[at]) return cells[at];
    return "";
  }

  /** The host of a row, or undefined when a cell is wrong, which is then reported. */
  host(row: SheetRow, location: string): HostRow | undefined {
    const addresses = this.#words("address", row);
    const name = this.cell("name", row) || (addresses.shift() ?? "");
    const host = {
      name,
      location,
      addresses,
      aliases: this.#words("aliases", row),
      line: row.line,
    };
    if (!this.#detailColumns.some((at) => row.cells[at])) return host;
    const details = this.#details(row);
    return details && Object.assign(host, details);
  }

  #words(field: Field, { cells }: SheetRow): string[] {
    let text = "";
    for (const at of this.#columns.get(field)!) text += ` ${cells[at] ?? ""}`;
    return words(text);
  }

  #details(row: SheetRow): Partial<HostRow> | undefined {
    const cell = (field: (typeof DETAILS)[number]) => this.cell(field, row);
    const refuse = (field: (typeof DETAILS)[number], expected: string) =>
      this.sheet.rows.findings.malformed(
        row.line,
        `${excerpt(cell(field))} is no value for ${field}.`,
        `Write ${expected}.`,
      );
    const [weight, inService, upgradeDomain] = [
      cell("weight"),
      cell("inService"),
      cell("upgradeDomain"),
    ];
    const storageTypes = words(cell("storageTypes").toUpperCase()) as StorageType[];
    // `1,5` can only be a decimal comma; `1,500` may be either kind.
    const number = Number(weight.replace(/^(\d+),(\d{1,2}|\d{4,})$/, "$1.$2"));
    if (!(Number.isFinite(number) && number >= 0))
      return refuse("weight", "a number like 1 or 2.5");
    if (inService && !YES.test(inService) && !NO.test(inService))
      return refuse("inService", "true or false");
    if (!storageTypes.every((type) => STORAGE_TYPES.includes(type))) {
      return refuse("storageTypes", `some of ${STORAGE_TYPES.join(", ")}`);
    }
    const isOut = inService ? NO.test(inService) : NOT_SERVING.test(cell("status"));
    return {
      weight: weight ? number : undefined,
      storageTypes: storageTypes.length > 0 ? storageTypes : undefined,
      inService: isOut ? false : undefined,
      upgradeDomain: upgradeDomain || undefined,
    };
  }
}
