import { dirname, resolve } from "node:path";
import {
  describeFinding,
  type Inventory,
  READ_FORMATS,
  type ReadOptions,
  readInventory,
} from "@topo/inventory";
import { counted } from "topo-internal";
import { choiceOption, usageError } from "../arguments";
import { section, type Values } from "../command";
import type { Context } from "../context";
import { fileLabel, readBytes } from "../files";

const MAX_WARNINGS = 10;

export const READING = "How to read a table";

/** How a table is read, whichever argument names it. */
export const formatOptions = section(READING, {
  from: { value: "FORMAT", help: `The table's format: ${READ_FORMATS.join(", ")}` },
  default: { value: "PATH", help: "The location of hosts that are not listed" },
  "node-groups": { help: "The last level of each location is a node group" },
  prefix: {
    value: "TEXT",
    help: "Put this before each rack that has no slash: with /dc1/rack, 7 becomes /dc1/rack7",
  },
  levels: {
    value: "A,B",
    help: "The CSV columns or Kubernetes labels that make up a location, widest first",
  },
  column: {
    value: "FIELD=HEADER",
    multiple: true,
    help: "A CSV column with an unusual header, such as name=Asset; status= ignores one",
  },
  where: {
    value: "KEY=VALUE",
    multiple: true,
    help: "Keep only CSV rows or Kubernetes nodes with this value",
  },
});

export const SOURCES = "Where the racks come from";

export const tableOptions = {
  table: {
    value: "FILE",
    help: "A table of hosts and their racks; - is standard input",
    section: SOURCES,
  },
  ...formatOptions,
} as const;

export type TableValues = Values<typeof tableOptions> & {
  /** Set by a command that asks the table about some hosts, and never lists them all. */
  readonly onlyLooksUp?: boolean;
};

function pairsOf(flag: string, texts: readonly string[] = []): [string, string][] {
  return texts.map((text) => {
    const at = text.indexOf("=");
    if (at < 1) throw usageError(`--${flag} takes a name, = and a value, not "${text}".`);
    return [text.slice(0, at), text.slice(at + 1)];
  });
}

export function readOptionsOf(values: TableValues): ReadOptions {
  const where = new Map<string, string[]>();
  for (const [key, value] of pairsOf("where", values.where)) {
    where.set(key, [...(where.get(key) ?? []), value]);
  }
  return {
    from: choiceOption("from", values.from, READ_FORMATS),
    default: values.default,
    nodeGroups: values["node-groups"],
    prefix: values.prefix,
    levels: values.levels?.split(",").map((level) => level.trim()),
    columns: Object.fromEntries(pairsOf("column", values.column)),
    where: Object.fromEntries(where),
  };
}

/** Reads a table with `readInventory`, or with `parseInventory` to keep its faults as findings. */
export async function readTable(
  context: Context,
  values: TableValues,
  file = values.table!,
  read = readInventory,
): Promise<Inventory> {
  const include = (path: string) => readBytes(context, resolve(context.path(dirname(file)), path));
  const options = {
    ...readOptionsOf(values),
    file: fileLabel(file),
    eager: !values.onlyLooksUp,
    ...(file !== "-" && { include }),
  };
  return read(await readBytes(context, file), options);
}

export function warnOfFindings(context: Context, { findings, depth, file }: Inventory): void {
  if (depth === 0) context.warn(`${file} lists no hosts.`);
  for (const finding of findings.slice(0, MAX_WARNINGS)) context.warn(describeFinding(finding));
  const more = findings.length - MAX_WARNINGS;
  if (more > 0) context.warn(`${counted(more, "more finding")}; topo check lists them all.`);
}

/** Reads a table and prints its warnings. */
export async function loadInventory(
  context: Context,
  values: TableValues,
  file = values.table,
): Promise<Inventory> {
  const inventory = await readTable(context, values, file);
  warnOfFindings(context, inventory);
  return inventory;
}
