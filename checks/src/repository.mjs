import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string[]} path */
export const read = (...path) => readFileSync(join(root, ...path), "utf8");

/** @param {string} folder @param {{ recursive?: boolean }} [options] */
export const list = (folder, options) =>
  readdirSync(join(root, folder), { ...options, encoding: "utf8" }).map(
    (name) => `${folder}/${name}`,
  );

/** The pages that users read. */
export const manual = [
  "README.md",
  ...list("docs"),
  ...[...list("packages"), ...list("apps")].map((folder) => `${folder}/README.md`),
].filter((file) => file.endsWith(".md") && existsSync(join(root, file)));
