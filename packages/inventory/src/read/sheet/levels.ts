// Which columns of a sheet make up a location.
import { excerpt } from "../../syntax/text";
import { placeRank, rackInTwoPlaces } from "../places";
import { joinLevels } from "../row-text";
import { HEADERS, headerKey, LEVEL_HEADERS } from "./headers";
import type { Sheet, SheetRow } from "./sheet";

const WHOLE_PATH = /^\/+[^/]+\/+[^/]/;

/** Gives a row's location from one cell for each level. A whole path stands for the cells before it. */
export function locator(sheet: Sheet, levels: readonly number[]): (row: SheetRow) => string {
  const columns = levels.map((at) => sheet.values(at));
  const racks = columns.at(-1)!;
  return (row) => {
    if (columns.length === 1 || racks[row] === "") return racks[row]!;
    let path = "";
    let below = "";
    for (let at = 0; at < columns.length; at++) {
      const level = columns[at]![row]!;
      if (!level.includes("/")) below += level && `/${level}`;
      else if (WHOLE_PATH.test(level)) [path, below] = [level, ""];
      else below += joinLevels([level]);
    }
    return path !== "" && path.endsWith(below) ? path : path + below;
  };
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
      twins.some((twin) => sheet.values(twin)[row]! !== sheet.values(at)[row]!);
    if (twins.length < 2 || !records.some(differs)) continue;
    throw sheet.fault(`Two columns are headed ${excerpt(sheet.headers[at]!)}. Rename one.`);
  }
  return levels;
}

function usualLevels(sheet: Sheet, records: readonly SheetRow[]): number[] {
  const isFilled = (at: number) => records.some((row) => sheet.values(at)[row]!);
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
      locator(sheet, racks),
      (row) => sheet.values(place)[row]!,
    );
    if (clash === undefined) continue;
    const column = excerpt(sheet.headers[place]!);
    const below = levels.findIndex((at) => ranks[at]! < 0 || ranks[at]! > ranks[place]!);
    // Only columns that are each one level, by their names, say where a further level belongs.
    const isPlain = (at: number) =>
      LEVEL_HEADERS.flat().includes(keys[at]!) &&
      !records.some((row) => WHOLE_PATH.test(sheet.values(at)[row]!));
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
