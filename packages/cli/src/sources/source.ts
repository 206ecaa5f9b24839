// Where locations come from. A plain table is answered here; all that needs a process, DNS or XML
// is in sources/ and loaded only when a flag asks for it.
import { TopoError } from "@topo/core";
import type { Finding, Inventory } from "@topo/inventory";
import { usageError } from "../arguments";
import type { Values } from "../command";
import type { Context } from "../context";
import { loadInventory, tableOptions } from "./table";

export const dnsOptions = {
  "dns-server": {
    value: "ADDRESS",
    multiple: true,
    help: "A DNS server to ask, as address[:port]",
  },
  timeout: { value: "SECONDS", help: "The longest wait for one DNS answer (5) or script run (10)" },
} as const;

export const confOption = {
  conf: { value: "DIR", help: "Hadoop's configuration folder" },
} as const;

export const sourceOptions = {
  ...tableOptions,
  script: { value: "FILE", help: "Ask a Hadoop topology script" },
  "batch-size": { value: "N", help: "The most hosts for one run of the script (100)" },
  ...confOption,
  "dns-txt": { value: "NAME", help: "Read TXT records at {host}, or at a name like _rack.{host}" },
  "dns-template": { value: "PATTERN", help: "Read host names like {host}.{rack}.{dc}.example" },
  "dns-location": {
    value: "PATH",
    help: "The order of the template's levels, like /{site}/{cage}",
  },
  lookup: { help: "Match hosts that the table does not list by their DNS names and addresses" },
  "no-lookup": { help: "With --script or --conf, do not turn names into addresses as Hadoop does" },
  ...dnsOptions,
} as const;

export type SourceValues = Values<typeof sourceOptions>;

export interface Answer {
  readonly name: string;
  readonly location: string;
  /** The source does not know the host. */
  readonly fallback: boolean;
}

export interface Source {
  /** Present when the source can list its hosts. */
  readonly inventory?: Inventory;
  /** Each use of the fallback is warned of, or with `strict` is an error. */
  resolve(names: readonly string[], options?: { strict?: boolean }): Promise<Answer[]>;
  /** The locations alone. */
  locate(names: readonly string[]): Promise<string[]>;
}

const SOURCE_FLAGS = ["table", "script", "conf", "dns-txt", "dns-template"] as const;

/** The one flag that names the source. */
export function sourceFlag(values: SourceValues): (typeof SOURCE_FLAGS)[number] {
  const [flag, other] = SOURCE_FLAGS.filter((name) => values[name] !== undefined);
  if (other) throw usageError(`Give one source of locations, not both --${flag} and --${other}.`);
  if (flag) return flag;
  throw usageError(
    "Name a source of locations: --table FILE, --script FILE, --conf DIR, --dns-txt NAME or --dns-template PATTERN.",
  );
}

export async function openSource(context: Context, values: SourceValues): Promise<Source> {
  if (sourceFlag(values) !== "table" || values.lookup) {
    const { openAnswering } = await import("./answering");
    const { inventory, answer } = await openAnswering(context, values);
    return reporting(context, inventory, answer);
  }
  const inventory = await loadInventory(context, values);
  return reporting(context, inventory, async (names) =>
    names.map((name) => {
      const location = inventory.locate(name);
      return { name, location: location ?? inventory.fallback, fallback: location === undefined };
    }),
  );
}

function reporting(
  context: Context,
  inventory: Inventory | undefined,
  answer: (names: readonly string[]) => Promise<Answer[]>,
): Source {
  const resolve: Source["resolve"] = async (names, { strict } = {}) => {
    const answers = await answer(names);
    const unknown = new Map(answers.filter((a) => a.fallback).map((a) => [a.name, a.location]));
    for (const [name, location] of unknown) {
      const cause = inventory
        ? `No single row of ${inventory.file} fits ${name}`
        : `The mapping has no rack for ${name}`;
      if (strict) throw new TopoError("unmapped-host", `${cause}. Check its spelling, or add it.`);
      context.warn(`${cause}, so it gets the fallback ${location}.`);
    }
    return answers;
  };
  const locate = async (names: readonly string[]) => (await resolve(names)).map((a) => a.location);
  return { inventory, resolve, locate };
}

/**
 * Any source as an inventory: a table as it is, or a mapping's answers for the hosts of
 * `hostsFile`, which with `--conf` defaults to the folder's workers file.
 */
export async function loadSourceInventory(
  context: Context,
  values: SourceValues,
  hostsFile?: string,
): Promise<Inventory> {
  const source = await openSource(context, values);
  if (source.inventory && hostsFile === undefined) return source.inventory;
  const { inventoryOfAnswers } = await import("./host-list");
  return inventoryOfAnswers(context, values, source, hostsFile);
}

/** All that `topo check` finds in a script, a configuration or DNS. */
export async function checkMapping(
  context: Context,
  values: SourceValues,
  hostsFile?: string,
): Promise<Finding[]> {
  const { findMappingFaults } = await import("./check");
  return findMappingFaults(context, values, hostsFile);
}
