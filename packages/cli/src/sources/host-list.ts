import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInventory, type Inventory, type ListedHost, parseHostList } from "@topo/inventory";
import { usageError } from "../arguments";
import type { Context } from "../context";
import { fileLabel, readBytes } from "../files";
import type { Source, SourceValues } from "./source";

export async function readHosts(context: Context, file: string): Promise<ListedHost[]> {
  return parseHostList(await readBytes(context, file), fileLabel(file));
}

/** The hosts of `file`, or else of the configuration's workers file, if there is one. */
export async function hostsToAsk(
  context: Context,
  { conf }: SourceValues,
  file: string | undefined,
): Promise<ListedHost[] | undefined> {
  if (file !== undefined) return readHosts(context, file);
  // Hadoop 2 calls it slaves.
  const usual = conf === undefined ? [] : ["workers", "slaves"].map((name) => join(conf, name));
  const found = usual.find((path) => existsSync(context.path(path)));
  const hosts = found === undefined ? [] : await readHosts(context, found);
  // Hadoop ships a workers file that says localhost, and most clusters never touch it.
  return hosts.some(({ name }) => name !== "localhost") ? hosts : undefined;
}

export async function inventoryOfAnswers(
  context: Context,
  values: SourceValues,
  source: Source,
  file: string | undefined,
): Promise<Inventory> {
  const hosts = await hostsToAsk(context, values, file);
  if (!hosts) {
    throw usageError("A script or DNS cannot list its hosts. Name them with --hosts FILE.");
  }
  const locations = await source.locate(hosts.map(({ name }) => name));
  const { inventory } = source;
  const rows = hosts.map(({ name, line }, index) => ({
    ...inventory?.find(name),
    name,
    line,
    location: locations[index]!,
  }));
  return createInventory(rows, {
    file: hosts[0]?.file,
    default: inventory?.default ?? values.default,
    nodeGroups: inventory?.nodeGroups ?? values["node-groups"],
  });
}
