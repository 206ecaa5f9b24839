import { existsSync } from "node:fs";
import { join } from "node:path";
import { type ListedHost, parseHostList } from "@topo/inventory";
import type { Context } from "../context";
import { fileLabel, readBytes } from "../files";
import type { SourceValues } from "./options";

export async function readHosts(context: Context, file: string): Promise<ListedHost[]> {
  return parseHostList(await readBytes(context, file), fileLabel(file));
}

export function workersFile(context: Context, conf: string): string | undefined {
  // Hadoop 2 calls it slaves.
  const usual = ["workers", "slaves"].map((name) => join(conf, name));
  return usual.find((path) => existsSync(context.path(path)));
}

/** The hosts of `file`, or else of the configuration's workers file, if there is one. */
export async function hostsToAsk(
  context: Context,
  { conf }: SourceValues,
  file: string | undefined,
): Promise<ListedHost[] | undefined> {
  if (file !== undefined) return readHosts(context, file);
  const found = conf === undefined ? undefined : workersFile(context, conf);
  const hosts = found === undefined ? [] : await readHosts(context, found);
  // Hadoop ships a workers file that says localhost, and most clusters never touch it.
  return hosts.some(({ name }) => name !== "localhost") ? hosts : undefined;
}
