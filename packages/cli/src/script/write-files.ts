import { existsSync, statSync } from "node:fs";
import { TopoError } from "@topo/core";
import {
  decodeText,
  describeFinding,
  GENERATED_MARK,
  generateHadoopScript,
  type Inventory,
  type ListedHost,
  readHostList,
} from "@topo/inventory";
import { lookUpAddresses } from "@topo/resolvers";
import { counted } from "topo-internal";
import { usageError } from "../arguments";
import type { Values } from "../command";
import type { scriptOptions } from "../commands/script";
import type { Context } from "../context";
import { readBytes, replaceFile } from "../files";
import { refuseOverlap } from "../outputs";
import { dnsOf } from "../sources/dns";
import { readHosts } from "../sources/host-list";

export type ScriptValues = Values<typeof scriptOptions>;

export interface ScriptFiles {
  readonly script: string;
  readonly includeFile: string;
}

/** Writes both files, or throws and leaves the old ones. Gives the number of addresses admitted. */
export async function writeScriptFiles(
  context: Context,
  values: ScriptValues,
  inventory: Inventory,
  files: ScriptFiles,
): Promise<number> {
  const outputs = [files.script, files.includeFile];
  refuseOverlap(context, [values.table, values.hosts], outputs);
  for (const file of outputs) refuseSpecial(context, file);
  const dataNodes = values.hosts === undefined ? undefined : await readHosts(context, values.hosts);
  const addresses = values.lookup ? await lookUp(values, inventory, dataNodes) : undefined;
  const generated = generateHadoopScript(inventory, { addresses, dataNodes });
  const before = await previousEntries(context, files.includeFile, values.force);

  // The script goes first: a DataNode admitted before the script knows it would get the fallback.
  await replaceFile(context, files.script, generated.script, { mode: 0o755 });
  await replaceFile(context, files.includeFile, generated.includeFile, { mode: 0o644 });

  for (const finding of generated.findings) context.warn(describeFinding(finding));
  const after = new Set(readHostList(generated.includeFile));
  const dropped = before.filter((entry) => !after.has(entry));
  if (dropped.length > 0) {
    const others = dropped.length > 1 ? ` and ${counted(dropped.length - 1, "other")}` : "";
    context.warn(
      `${files.includeFile} no longer lists ${dropped[0]}${others}. At -refreshNodes, a DataNode that is not listed is shut down.`,
    );
  }
  return generated.admitted.length;
}

function refuseSpecial(context: Context, file: string): void {
  const path = context.path(file);
  if (!existsSync(path) || statSync(path).isFile()) return;
  throw usageError(`${file} is not a regular file. Choose another with --out or --include-file.`);
}

async function lookUp(values: ScriptValues, inventory: Inventory, dataNodes: ListedHost[] = []) {
  const names = [
    ...inventory.hosts.filter(({ addresses }) => addresses.length === 0),
    ...dataNodes.filter(({ name }) => !inventory.find(name)),
  ].map(({ name }) => name);
  const found = await lookUpAddresses(names, { dns: dnsOf(values) });
  return new Map(names.map((name, index) => [name, found[index]!]));
}

// The user never named this file, so one that somebody keeps by hand must not be lost.
async function previousEntries(context: Context, file: string, force = false): Promise<string[]> {
  if (!existsSync(context.path(file))) return [];
  const text = decodeText(await readBytes(context, file));
  const entries = readHostList(text);
  if (force || entries.length === 0 || text.startsWith(GENERATED_MARK)) return entries;
  const message =
    "It lists hosts, and topo did not write it. Replace it with --force, or write another with --include-file.";
  throw new TopoError("file-exists", message, { file });
}
