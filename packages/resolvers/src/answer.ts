import { type ErrorPlace, normalizeLocation, TopoError } from "@topo/core";

/** Checks a location where it enters. Hadoop passes on `r1`, which fails later and elsewhere. */
export function checkedLocation(answer: string, host: string, place: ErrorPlace = {}): string {
  const location = answer.startsWith("/") ? normalizeLocation(answer) : "";
  if (location !== "") return location;
  throw new TopoError(
    "invalid-answer",
    `The answer for ${host} is "${answer}", which is not a location. Give a path such as /dc1/rack1.`,
    place,
  );
}

/** The one location that a host's records agree on. DNS gives records in any order. */
export function agreedLocation(
  host: string,
  locations: readonly (string | undefined)[],
): string | undefined {
  const [first, second] = [...new Set(locations)].filter((found) => found !== undefined).sort();
  if (second === undefined) return first;
  throw new TopoError(
    "conflicting-host",
    `DNS puts ${host} at both ${first} and ${second}. Remove the record that is out of date.`,
  );
}
