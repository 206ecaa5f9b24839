import { TopoError } from "@topo/core";
import type { Inventory } from "../hosts/types";
import type { WriteOptions, Writer } from "./target";

export const WRITE_FORMATS = [
  "table",
  "hadoop-table",
  "workers",
  "json",
  "csv",
  "ambari",
  "cloudera",
  "cassandra",
  "slurm",
  "kubernetes",
  "kafka",
] as const;

export type WriteFormat = (typeof WRITE_FORMATS)[number];

const WRITERS: Record<WriteFormat, () => Promise<{ writer: Writer }>> = {
  table: () => import("./formats/table"),
  "hadoop-table": () => import("./formats/hadoop-table"),
  workers: () => import("./formats/workers"),
  json: () => import("./formats/json"),
  csv: () => import("./formats/csv"),
  ambari: () => import("./formats/ambari"),
  cloudera: () => import("./formats/cloudera"),
  cassandra: () => import("./formats/cassandra"),
  slurm: () => import("./formats/slurm"),
  kubernetes: () => import("./formats/kubernetes"),
  kafka: () => import("./formats/kafka"),
};

export interface Written {
  readonly text: string;
  /** What the format could not hold as it was, one sentence each. */
  readonly losses: readonly string[];
}

/** The same hosts in another format. It throws rather than let two racks become one. */
export async function writeInventory(
  inventory: Inventory,
  format: WriteFormat,
  options: WriteOptions = {},
): Promise<Written> {
  if (!WRITE_FORMATS.includes(format)) {
    const message = `Unknown format ${format}; use one of ${WRITE_FORMATS.join(", ")}.`;
    throw new TopoError("unknown-format", message);
  }
  const [{ writer }, { Target }] = await Promise.all([WRITERS[format](), import("./target")]);
  const target = new Target(format, inventory, options);
  target.admit(writer.holds);
  return { text: joinLines(writer.write(inventory, target)), losses: target.losses };
}

// In batches, so that a million short strings are never alive at once.
function joinLines(lines: Iterable<string>): string {
  let text = "";
  const batch: string[] = [];
  for (const line of lines) {
    if (batch.push(line, "\n") >= 2000) text += batch.splice(0).join("");
  }
  return text + batch.join("");
}
