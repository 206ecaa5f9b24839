// Hadoop's `workers` and `dfs.hosts` files: hosts with no locations.
import { withPort } from "topo-internal";
import { fallbackLocation } from "../../hosts/fallback";
import { isHostsJson, jsonEntries } from "../../hosts-file/json";
import { LIMITS, overLimit } from "../../syntax/limits";
import { eachLine, normalText, withoutComment } from "../../syntax/text";
import type { Reader } from "../rows";

export interface ListedHost {
  readonly name: string;
  readonly file?: string;
  readonly line?: number;
}

/**
 * The hosts of a workers file or a JSON hosts file, each with its line. In a plain list, white space,
 * commas or semicolons separate them.
 */
export function parseHostList(input: string | Uint8Array, file?: string): ListedHost[] {
  const text = normalText(input);
  if (isHostsJson(text)) {
    const entries = jsonEntries(text, file);
    const machines = new Set(entries.flatMap(({ host, port }) => (port ? [] : host)));
    return entries
      .filter(({ host, port }) => !port || !machines.has(host))
      .map(({ host, port, line }) => ({ name: withPort(host, port), file, line }));
  }
  const hosts: ListedHost[] = [];
  eachLine(text, (content, line) => {
    for (const [name] of withoutComment(content).matchAll(/[^\s,;"]+/g)) {
      if (hosts.push({ name, file, line }) <= LIMITS.rows) continue;
      throw overLimit(LIMITS.rows, "hosts", { file, line });
    }
  });
  return hosts;
}

/** The hosts of a workers file. */
export function readHostList(input: string | Uint8Array): string[] {
  return parseHostList(input).map(({ name }) => name);
}

export const read: Reader = (text, rows) => {
  const location = rows.options.default ?? fallbackLocation(1, { nodeGroups: rows.nodeGroups });
  for (const { name, line } of parseHostList(text, rows.options.file)) {
    rows.host({ name, location, line });
  }
  const message = `A workers file has no racks, so all its hosts are at ${location}.`;
  rows.findings.add("default-rack", undefined, message, "Write a table that gives their racks.");
};
