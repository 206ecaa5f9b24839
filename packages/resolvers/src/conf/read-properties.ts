import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { TopoError } from "@topo/core";
import { decodeText } from "@topo/inventory";
import { readBounded } from "../read-file";
import { type Include, type Property, parseConfiguration } from "./parse-configuration";

const MAX_FILE_MEBIBYTES = 16;
const MAX_INCLUDE_DEPTH = 16;
/** Bounds the work when files include each other many times over. */
const MAX_INCLUDES = 256;

/** The properties of a file in `folder`, in order, with those of its includes in their place. */
export function readProperties(folder: string, name: string, cwd: string): Promise<Property[]> {
  let includes = 0;

  async function readFile(file: string, depth: number): Promise<Property[]> {
    const bytes = await readBounded(resolve(cwd, file), MAX_FILE_MEBIBYTES, file);
    return expand(parseConfiguration(decodeText(bytes), file), depth);
  }

  async function expand(items: readonly (Property | Include)[], depth: number) {
    const parts: (Property | Property[])[] = [];
    for (const item of items) parts.push("href" in item ? await follow(item, depth + 1) : item);
    return parts.flat();
  }

  async function follow(include: Include, depth: number): Promise<Property[]> {
    if (depth > MAX_INCLUDE_DEPTH || ++includes > MAX_INCLUDES) {
      const message = `Includes are limited to ${MAX_INCLUDES}, nested ${MAX_INCLUDE_DEPTH} deep. Look for a file that includes itself.`;
      throw new TopoError("too-many-includes", message, include);
    }
    const file = includedFile(include, folder);
    if (existsSync(resolve(cwd, file))) return readFile(file, depth);
    if (include.fallback) return expand(include.fallback, depth);
    const message = `The included file ${file} is missing. Correct the href, or add an xi:fallback.`;
    throw new TopoError("missing-include", message, include);
  }

  return readFile(join(folder, name), 0);
}

// Hadoop takes a relative href from the configuration folder, even inside an included file.
function includedFile(include: Include, folder: string): string {
  const { href } = include;
  if (!/^[a-z][a-z0-9+.-]+:/i.test(href)) return isAbsolute(href) ? href : join(folder, href);
  try {
    return fileURLToPath(href);
  } catch {
    const message = `Only local files are included, not ${href}. Save it beside this file.`;
    throw new TopoError("remote-include", message, include);
  }
}
