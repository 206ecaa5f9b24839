// Two buildings may each have a rack A1. Read without the building, they would pass for one rack.
import { isUnknownRack } from "@topo/core";
import { tidyLocation } from "./row-text";

/** Words for the places above a rack, widest first. */
const PLACES = [
  "country",
  "region",
  "city|metro",
  "campus",
  "site|facility|colo",
  "datacent(?:er|re)|dc",
  "(?:availability)?zone|az",
  "building|bldg",
  "location|rackgroup",
  "floor",
  "suite|area",
  "(?:server|machine|computer)?room|(?:data)?hall",
  "cage",
  "pod",
  "aisle",
  "(?:rack)?row",
];

const PLACE = new RegExp(`^(?:(${PLACES.join(")|(")}))$`);

/** How narrow a place a header's key such as `buildingname` stands for; -1 if it is no place. */
export function placeRank(key: string): number {
  const word = key.replace(/(?:name|id|no|nr|number|code|#)$/, "");
  return (PLACE.exec(word)?.findLastIndex(Boolean) ?? 0) - 1;
}

/** In words, the first rack that is found in two places; undefined when each is in one. */
export function rackInTwoPlaces<Row>(
  rows: Iterable<Row>,
  rackOf: (row: Row) => string,
  placeOf: (row: Row) => string,
): string | undefined {
  const places = new Map<string, string>();
  let [lastRack, lastPlace] = ["", ""];
  for (const row of rows) {
    const place = placeOf(row);
    const written = rackOf(row);
    if (place === "" || (written === lastRack && place === lastPlace)) continue;
    lastRack = written;
    lastPlace = place;
    const rack = tidyLocation(written);
    const first = places.get(rack);
    if (first === undefined) places.set(rack, place);
    else if (first.toLowerCase() !== place.toLowerCase() && !isUnknownRack(rack)) {
      return `There is a rack ${rack} in both ${first} and ${place}`;
    }
  }
  return undefined;
}
