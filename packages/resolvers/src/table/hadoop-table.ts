import type { Resolver } from "../resolver";

// Java trims all up to the blank, and its `\s` is ASCII alone; a byte-order mark is neither.
const TRIMMED = /[^\0- ](?:.*[^\0- ])?/s;

/**
 * Reads a table with all the faults of Hadoop's own TableMapping, to show what a cluster would
 * answer. Wrap it in `byAddress`, as Hadoop does. Its answers are not normalised.
 */
export function hadoopTableMapping(input: string | Uint8Array): Resolver {
  const table = new Map<string, string>();
  for (const line of Buffer.from(input)
    .toString()
    .split(/[\r\n]/)) {
    const [key, location, extra] = TRIMMED.exec(line)?.[0].split(/[ \t\v\f]+/) ?? [];
    if (key && location && !extra && !key.startsWith("#")) table.set(key, location);
  }
  return { resolve: async (names) => names.map((name) => table.get(name)) };
}
