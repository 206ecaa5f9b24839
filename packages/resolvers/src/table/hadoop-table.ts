import { readAsTableMapping } from "@topo/inventory";
import type { Resolver } from "../resolver";

/**
 * Reads a table with all the faults of Hadoop's own TableMapping, to show what a cluster would
 * answer. Wrap it in `byAddress`, as Hadoop does. Its answers are not normalised.
 */
export function hadoopTableMapping(input: string | Uint8Array): Resolver {
  const table = readAsTableMapping(input);
  return { resolve: async (names) => names.map((name) => table.get(name)) };
}
