// `npm run bench [-- SUITE…]` runs suites/*.mjs, each in a process of its own, and prints Markdown.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { arch, cpus } from "node:os";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("suites/", import.meta.url));
const suites = readdirSync(folder).map((file) => basename(file, ".mjs"));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : suites;
const unknown = wanted.find((name) => !suites.includes(name));
if (unknown) {
  console.error(`No suite ${unknown}; there are ${suites.join(", ")}.`);
  process.exit(2);
}

// Loading extra certificates triples Node's start-up, which would flatter every ratio to it.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
console.log(`Node ${process.version}, ${cpus().length} cores, ${arch()}`);
for (const name of wanted) {
  const { status } = spawnSync(process.execPath, ["--expose-gc", `${folder}${name}.mjs`], {
    env,
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
