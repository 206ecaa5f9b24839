import { existsSync, statSync } from "node:fs";
import { TopoError } from "@topo/core";
import {
  describeFinding,
  type Inventory,
  type ListedHost,
  readDataNodes,
  updateHadoopScript,
} from "@topo/inventory";
import { lookUpAddresses } from "@topo/resolvers";
import { usageError } from "../arguments";
import type { Context } from "../context";
import { readBytes, replaceFile } from "../files";
import { refuseOverlap } from "../outputs";
import { dnsOf } from "../sources/dns";
import { readHosts } from "../sources/host-list";
import { inputFiles } from "../sources/input-files";
import { openNameNode } from "../sources/namenode";
import { type ScriptReport, scriptSettings } from "../views/script";
import type { ScriptValues } from "./options";

export interface ScriptFiles {
  readonly script: string;
  readonly includeFile: string;
  /** Write no dfs.hosts, and leave the one that is there. */
  readonly scriptAlone?: boolean;
}

/** Writes the files, or throws and leaves the old ones. */
export async function writeScriptFiles(
  context: Context,
  values: ScriptValues,
  inventory: Inventory,
  files: ScriptFiles,
): Promise<ScriptReport> {
  refuseOverlap(context, await inputFiles(context, values), [files.script, files.includeFile]);
  const dataNodes = values.hosts === undefined ? undefined : await readHosts(context, values.hosts);
  const status = values.namenode && (await reportedNodes(context, values));
  const update = await updateHadoopScript(inventory, {
    dataNodes,
    addresses: values.lookup ? await lookUp(values, inventory, dataNodes) : undefined,
    script: await deployed(context, files.script),
    includeFile: await deployed(context, files.includeFile),
    file: files.includeFile,
    remove: values.remove,
    force: values.force,
    status,
  });
  const includeText = files.scriptAlone ? undefined : update.includeFile;

  // The script goes first: a DataNode admitted before the script knows it would get the fallback.
  await replaceFile(context, files.script, update.script, { mode: 0o755 });
  if (includeText) await replaceFile(context, files.includeFile, includeText, { mode: 0o644 });

  for (const finding of update.findings) context.warn(describeFinding(finding));
  const includeFile = includeText && files.includeFile;
  return {
    script: files.script,
    includeFile,
    admitted: includeText ? update.admitted.length : 0,
    fallback: inventory.fallback,
    settings: scriptSettings(
      context.path(files.script),
      includeFile && context.path(includeFile),
      update.form,
    ),
    changes: includeText ? update.changes : { ...update.changes, added: [] },
    warnings: update.findings,
  };
}

/** By each name service apart, since a host is retired only when all of them say so. */
async function reportedNodes(context: Context, values: ScriptValues) {
  const { nameNodes, doubts } = (await openNameNode(context, values)).state;
  if (doubts[0]) throw new TopoError("cannot-read", doubts[0].message);
  return nameNodes.flatMap(({ report, name }) => readDataNodes(report, { file: name }));
}

async function deployed(context: Context, file: string): Promise<Uint8Array | undefined> {
  const path = context.path(file);
  if (!existsSync(path)) return undefined;
  if (statSync(path).isFile()) return readBytes(context, file);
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
