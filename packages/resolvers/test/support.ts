import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openTable } from "../src/index";

/** A folder that holds the given files until the test ends. Scripts get their run bit. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "topo-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: name.endsWith(".sh") ? 0o755 : 0o644 });
  }
  return folder;
}

export const fileWith = (name, content) => join(folderWith({ [name]: content }), name);

export const scriptWith = (body) => fileWith("topology.sh", `#!/bin/sh\n${body}\n`);

export function renameIntoPlace(file, content) {
  writeFileSync(`${file}.new`, content);
  renameSync(`${file}.new`, file);
}

/** DNS from two objects: each name's address or addresses, and each name's TXT records. */
export function fakeDns(hosts = {}, texts = {}) {
  const addresses = new Map(Object.entries(hosts).map(([name, one]) => [name, [one].flat()]));
  return {
    addresses: async (name) => addresses.get(name) ?? [],
    names: async (address) =>
      [...addresses.keys()].filter((n) => addresses.get(n).includes(address)),
    texts: async (name) => (Object.hasOwn(texts, name) ? [texts[name]].flat() : []),
  };
}

/** A resolver that answers from an object, which may change, and records its calls. */
export function fakeResolver(locations) {
  const calls = [];
  const resolve = async (names) => {
    calls.push(names);
    return names.map((name) => (Object.hasOwn(locations, name) ? locations[name] : undefined));
  };
  return { calls, resolve };
}

/** A table that is watched closely, with the errors it has reported. */
export async function watchedTable(content, options = {}) {
  const file = fileWith("topology.data", content);
  const errors = [];
  const table = await openTable(file, { interval: 5, onError: (e) => errors.push(e), ...options });
  onTestFinished(table.close);
  return { file, table, errors };
}

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 5 });

export const failureOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`Expected a failure, got ${JSON.stringify(value)}`)),
    (error) => error,
  );

export function siteXml(settings, extra = "") {
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property><name>${name}</name><value>${value}</value></property>\n`,
  );
  return `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">\n${properties.join("")}${extra}</configuration>\n`;
}
