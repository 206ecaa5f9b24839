import { TopoError } from "./error";

export interface HostPath {
  readonly name: string;
  readonly location: string;
  readonly path: string;
}

/**
 * Collapses runs of slashes and drops a final one: `//d1/r1/` is `/d1/r1`, and the root is `""`.
 * Letter case, blanks, `.` and `..` are ordinary text.
 */
export function normalizeLocation(location: string): string {
  if (typeof location !== "string") {
    throw new TopoError("invalid-path", `A location must be a string, not ${typeof location}.`);
  }
  if (location === "") return location;
  if (location[0] !== "/") {
    throw new TopoError(
      "invalid-path",
      `Network Location path does not start with /: ${location} (write it like /dc1/rack1)`,
    );
  }
  const collapsed = location.includes("//") ? location.replace(/\/+/g, "/") : location;
  return collapsed.endsWith("/") ? collapsed.slice(0, -1) : collapsed;
}

/** The names in a location, widest first: `/d1/r1` gives `["d1", "r1"]`. */
export function locationSegments(location: string): string[] {
  return normalizeLocation(location).split("/").slice(1);
}

/** The number of segments: 2 for `/d1/r1`, 0 for the root. */
export function locationDepth(location: string): number {
  const normal = normalizeLocation(location);
  let depth = 0;
  for (let at = normal.indexOf("/"); at >= 0; at = normal.indexOf("/", at + 1)) depth++;
  return depth;
}

/** Splits a full path at its last slash: `/d1/r1/h1` is `h1` at `/d1/r1`. */
export function parsePath(path: string): HostPath {
  const normal = normalizeLocation(path) || "/";
  const slash = normal.lastIndexOf("/");
  return { name: normal.slice(slash + 1), location: normal.slice(0, slash), path: normal };
}

/** The full path of a name at a location. */
export function joinPath(location: string, name: string): string {
  const normal = normalizeLocation(location);
  if (name.includes("/")) {
    throw new TopoError("invalid-name", `Network location name contains /: ${name}`);
  }
  return `${normal}/${name}`;
}

/** The edges between two full paths. They may differ in depth and need no tree. */
export function distanceByPath(a: string, b: string): number {
  const first = locationSegments(a);
  const second = locationSegments(b);
  let shared = 0;
  while (shared < first.length && first[shared] === second[shared]) shared++;
  return first.length + second.length - 2 * shared;
}
