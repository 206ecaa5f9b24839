// Which columns of a sheet make up a location.
import { excerpt } from "../../syntax/text";
import { placeRank, rackInTwoPlaces } from "../places";
import { joinLevels } from "../row-text";
import { HEADERS, headerKey, LEVEL_HEADERS } from "./headers";
import { type Sheet, type SheetRow, valueAt } from "./sheet";

/** A location from one cell for each level. A cell that holds a whole path stands for those above it. */
export function locationOf(row: SheetRow, columns: readonly number[]): string {
  const rack = valueAt(row, columns[columns.length - 1]!);
  if (columns.length === 1 || rack === "") return rack;
  let location = "";
  let path = "";
  for (let at = 0; at < columns.length; at++) {
    const level = valueAt(row, columns[at]!);
    if (!level.includes("/")) location += level && `/${level}`;
    else if (!/^\/+[^/]+\/+[^/]/.test(level)) location += joinLevels([level]);
    else [path, location] = [level, ""];
  }
  return path.endsWith(location) ? path : path + location;
}

/** The columns that make a location, widest first. `pathColumn` is the one that the options name. */
export function levelColumns(
  sheet: Sheet,
  records: readonly SheetRow[],
  pathColumn?: number,
): number[] {
  const given = sheet.rows.options.levels?.map((header) => sheet.require(header));
  const levels = given ?? (pathColumn === undefined ? usualLevels(sheet, records) : [pathColumn]);
  for (const at of levels) {
    const twins = sheet.columns([headerKey(sheet.headers[at]!)]);
    const differs = (row: SheetRow) =>
      twins.some((twin) => valueAt(row, twin) !== valueAt(row, at));
    if (twins.length < 2 || !records.some(differs)) continue;
    throw sheet.fault(`Two columns are headed ${excerpt(sheet.headers[at]!)}. Rename one.`);
  }
  return levels;
}

function usualLevels(sheet: Sheet, records: readonly SheetRow[]): number[] {
  const isFilled = (at: number) => records.some((row) => valueAt(row, at));
  const numbered = sheet.columns(sheet.headers.map((_, index) => `level${index + 1}`));
  const named = LEVEL_HEADERS.flatMap((keys) => sheet.columns(keys).slice(0, 1));
  const found = numbered.length > 0 ? numbered : named;
  const path = sheet.columns(HEADERS.location).find((at) => !found.includes(at));
  if (path !== undefined && (found.length === 0 || isFilled(path))) {
    return withPlaces([path], sheet, records);
  }
  if (found.length === 0) {
    throw sheet.fault(
      "No column holds the racks. Name the columns of a location, widest first, with `levels`.",
    );
  }
  // A column that no row fills is no level.
  return withPlaces(
    found.filter((at) => at === found.at(-1) || isFilled(at)),
    sheet,
    records,
  );
}

/** Adds each further column, such as Building, that tells racks of one name apart. */
function withPlaces(usual: number[], sheet: Sheet, records: readonly SheetRow[]): number[] {
  const keys = sheet.headers.map(headerKey);
  const ranks = keys.map(placeRank);
  const places = [...keys.keys()].filter((at) => ranks[at]! >= 0 && !usual.includes(at));
  const levels = [...usual];
  for (const place of places.sort((a, b) => ranks[a]! - ranks[b]!)) {
    const racks = levels.filter((at) => levels.length === 1 || keys[at] !== "nodegroup");
    const clash = rackInTwoPlaces(
      records,
      (row) => locationOf(row, racks),
      (row) => valueAt(row, place),
    );
    if (clash === undefined) continue;
    const column = excerpt(sheet.headers[place]!);
    const below = levels.findIndex((at) => ranks[at]! < 0 || ranks[at]! > ranks[place]!);
    // Only columns that are each one level, by their names, say where a further level belongs.
    const isPlain = (at: number) =>
      LEVEL_HEADERS.flat().includes(keys[at]!) &&
      !records.some((row) => /^\/+[^/]+\/+[^/]/.test(valueAt(row, at)));
    if (!usual.every(isPlain)) {
      const fix =
        "Give the racks different paths, or name the columns of a location with `levels`.";
      throw sheet.fault(`${clash}, by the column ${column}, yet both have one location. ${fix}`);
    }
    levels.splice(below < 0 ? levels.length : below, 0, place);
    sheet.rows.findings.add(
      "place-column",
      sheet.line,
      `${clash}, so the column ${column} is a level of every location.`,
      "To choose the levels yourself, name their columns with `levels`.",
    );
  }
  return levels;
}
