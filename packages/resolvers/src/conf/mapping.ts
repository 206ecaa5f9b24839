import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { TopoError } from "@topo/core";
import type { Finding } from "@topo/inventory";
import type { Configuration } from "./configuration";
import { type Setting, usableValue } from "./variables";

/** What a configuration maps hosts with, and the faults in those settings. */
export type Mapping = { readonly findings: readonly Finding[] } & (
  | { readonly kind: "none" }
  | { readonly kind: "table"; readonly file: string }
  | {
      readonly kind: "script";
      readonly file: string;
      readonly batchSize: number | undefined;
      readonly dependencyScript: string | undefined;
    }
);

const CLASS_KEY = "net.topology.node.switch.mapping.impl";
const TABLE_KEY = "net.topology.table.file.name";
const SCRIPT_KEY = "net.topology.script.file.name";
const BATCH_KEY = "net.topology.script.number.args";
const DEPENDENCY_KEY = "net.topology.dependency.script.file.name";

const TABLE_CLASS = "org.apache.hadoop.net.TableMapping";
const SCRIPT_CLASS = "org.apache.hadoop.net.ScriptBasedMapping";
const DEPENDENCY_CLASS = `${SCRIPT_CLASS}WithDependency`;

/** Picks the mapping as Hadoop would. */
export function configuredMapping(configuration: Configuration): Mapping {
  const className = mappingClass(configuration);
  const isTable = className === TABLE_CLASS;
  const setting = configuration.get(isTable ? TABLE_KEY : SCRIPT_KEY);
  if (!setting?.value.trim()) {
    return { kind: "none", findings: [noMapping(configuration, isTable)] };
  }
  const file = findFile(configuration, setting);
  const findings = pathFindings(setting);
  if (isTable) return { kind: "table", file, findings };
  const dependency = className === DEPENDENCY_CLASS ? configuration.get(DEPENDENCY_KEY) : undefined;
  return {
    kind: "script",
    file,
    batchSize: batchSizeOf(configuration),
    dependencyScript: dependency && findFile(configuration, dependency),
    findings,
  };
}

function mappingClass(configuration: Configuration): string {
  const setting = configuration.get(CLASS_KEY);
  if (!setting) return SCRIPT_CLASS;
  const name = usableValue(setting);
  if ([TABLE_CLASS, SCRIPT_CLASS, DEPENDENCY_CLASS].includes(name)) return name;
  const message = `The mapping class ${name} runs only in Java. Save the output of hdfs dfsadmin -printTopology and use it as a table.`;
  throw new TopoError("unsupported-mapping", message, setting);
}

function batchSizeOf(configuration: Configuration): number | undefined {
  const setting = configuration.get(BATCH_KEY);
  if (!setting) return undefined;
  const text = usableValue(setting);
  if (/^(\+?\d+|0x[\da-f]+)$/i.test(text) && Number(text) >= 1) return Number(text);
  const message = `${BATCH_KEY} must be a whole number of 1 or more, not "${text}".`;
  throw new TopoError("invalid-setting", message, setting);
}

// Hadoop starts from its daemon's directory. That is unknown here, so the likely ones are tried.
function findFile({ folder, cwd }: Configuration, setting: Setting): string {
  const path = usableValue(setting);
  if (isAbsolute(path)) return path;
  const found = [path, join(folder, path)].find((file) => existsSync(resolve(cwd, file)));
  if (found === undefined) return path;
  // A script named with no slash would be sought on PATH.
  return found.includes("/") || setting.name === TABLE_KEY ? found : `./${found}`;
}

function pathFindings({ name, value, file, line }: Setting): Finding[] {
  if (value === value.trim()) return [];
  const message = `Hadoop takes the spaces around ${name} as part of the path, so it would answer /default-rack for every host.`;
  const fix = "Write the path directly between <value> and </value>.";
  return [{ code: "invalid-setting", severity: "error", message, fix, file, line }];
}

function noMapping(configuration: Configuration, isTable: boolean): Finding {
  const ignored = configuration.get(isTable ? SCRIPT_KEY : TABLE_KEY);
  const cause = ignored
    ? `Hadoop's mapping class does not read ${ignored.name}`
    : `${isTable ? TABLE_KEY : SCRIPT_KEY} is not set`;
  return {
    code: "no-mapping",
    severity: "error",
    message: `${cause}, so every host is on /default-rack.`,
    fix: ignored
      ? `Set ${CLASS_KEY} to ${isTable ? SCRIPT_CLASS : TABLE_CLASS}.`
      : "Set it; topo script writes a script and prints the settings.",
    file: ignored?.file ?? configuration.files[0],
    line: ignored?.line,
  };
}
