import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { TopoError } from "@topo/core";
import { NAMES } from "topo-internal";
import { checkOptions, PROCESS_OPTIONS } from "../options";
import type { Property } from "./parse-configuration";
import { readProperties } from "./read-properties";
import { type Environment, type Setting, substitute } from "./variables";

export interface ConfigurationOptions {
  /** The files to read where they exist; later ones override. Default: those a NameNode reads. */
  readonly files?: readonly string[];
  /** For `${env.NAME}`. Default `process.env`. */
  readonly env?: Environment;
  /** Where relative paths start. Default `process.cwd()`. */
  readonly cwd?: string;
}

export interface Configuration {
  readonly folder: string;
  readonly cwd: string;
  /** The files that were found. */
  readonly files: readonly string[];
  /** The keys that the files set, each by its current name. */
  readonly names: readonly string[];
  /** What the files set. Hadoop's built-in defaults are not included. */
  get(name: string): Setting | undefined;
}

/** In the order that HDFS loads them. */
export const HDFS_FILES = ["core-site.xml", "hdfs-site.xml", "hdfs-rbf-site.xml"];

/** The old names of the keys that concern topology and nameservices. */
const RENAMED = new Map([
  ["topology.script.file.name", "net.topology.script.file.name"],
  ["topology.script.number.args", "net.topology.script.number.args"],
  ["topology.node.switch.mapping.impl", "net.topology.node.switch.mapping.impl"],
  ["fs.default.name", "fs.defaultFS"],
  ["dfs.federation.nameservices", "dfs.nameservices"],
  ["dfs.http.address", "dfs.namenode.http-address"],
  ["dfs.https.address", "dfs.namenode.https-address"],
]);

const currentName = (name: string) => RENAMED.get(name) ?? name;

/** Reads a Hadoop configuration folder as Hadoop's `Configuration` class does. */
export async function readConfiguration(
  folder: string,
  options: ConfigurationOptions = {},
): Promise<Configuration> {
  checkOptions(options, { ...PROCESS_OPTIONS, files: NAMES });
  const { files: wanted = HDFS_FILES, env = process.env } = options;
  const cwd = resolve(options.cwd ?? "");
  const files = wanted.filter((name) => existsSync(resolve(cwd, folder, name)));
  if (files.length === 0) {
    const message = `There is no ${wanted.join(" or ")} in it. Give Hadoop's configuration folder, such as /etc/hadoop/conf.`;
    throw new TopoError("no-configuration", message, { file: folder });
  }
  const properties: Property[][] = [];
  for (const name of files) properties.push(await readProperties(folder, name, cwd));
  const settings = merge(properties.flat());
  const rawValue = (name: string) => settings.get(currentName(name))?.value;
  return {
    folder,
    cwd,
    files: files.map((name) => join(folder, name)),
    names: [...settings.keys()],
    get(name) {
      const setting = settings.get(currentName(name));
      return setting && { ...setting, value: substitute(setting, rawValue, env) };
    },
  };
}

/** The last value of each key wins, unless an earlier one is final. */
function merge(properties: readonly Property[]): Map<string, Setting> {
  const settings = new Map<string, Setting>();
  const finals = new Set<string>();
  for (const { value, final, file, line, ...property } of properties) {
    const name = currentName(property.name);
    if (value !== undefined && !finals.has(name)) settings.set(name, { name, value, file, line });
    if (final) finals.add(name);
  }
  return settings;
}
