// Sets up a clone that has only Node and npm, so this file imports nothing from node_modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const pnpmPin = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).packageManager;

/** @type {NodeJS.ProcessEnv} */
const env = {
  ...process.env,
  // Tells `prepare` that it was started from here: installing again would recurse without end.
  TOPO_BOOTSTRAP: "1",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
  DO_NOT_TRACK: "1",
};
// Inherited from `npm install -g`, these would send the installs below to the wrong place.
for (const setting of ["global", "prefix", "location", "omit"]) delete env[`npm_config_${setting}`];

/**
 * Runs a tool of the workspace and exits with its status if it fails.
 * @param {string} command
 * @param {string[]} args
 */
export function exec(command, args, { quiet = false } = {}) {
  /** @type {import("node:child_process").StdioOptions} */
  const stdio = quiet ? ["ignore", "pipe", "pipe"] : "inherit";
  const result = spawnSync(command, args, { cwd: root, env, stdio, maxBuffer: Infinity });
  if (result.status === 0) return;
  if (result.error) console.error(`Cannot run ${command}: ${result.error.message}`);
  else if (quiet) console.error(`${result.stdout}${result.stderr}`);
  process.exit(result.status ?? 1);
}

/**
 * Installs an npm package into `.tools/` unless it is there, and gives its `node_modules`.
 * @param {string} pin
 */
function tool(pin) {
  const home = join(root, ".tools", pin);
  if (!existsSync(join(home, "node_modules"))) {
    const args = ["install", "--prefix", home, "--no-save", "--ignore-scripts", pin];
    exec("npm", args, { quiet: true });
  }
  return join(home, "node_modules");
}

/**
 * Has every later tool run on another release of Node.
 * @param {string} version
 */
export function useNode(version) {
  const name = `node-${process.platform}-${process.arch}`;
  env.PATH = [join(tool(`${name}@${version}`), name, "bin"), env.PATH].join(delimiter);
  exec("node", ["-e", `assert.equal(process.version, "v${version}")`]);
}

/** Installs the pinned pnpm, then the dependencies if the lockfile has changed. */
export function install() {
  const pnpmPackages = join(tool(pnpmPin), "@pnpm");
  // Without its install script `.bin/pnpm` is a stub that turbo cannot start; use the binary.
  const binaries = readdirSync(pnpmPackages).map((name) => join(pnpmPackages, name));
  env.PATH = [...binaries, join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter);

  const stamp = join(root, "node_modules", ".lockfile-hash");
  const lockfile = readFileSync(join(root, "pnpm-lock.yaml"));
  const hash = createHash("sha256").update(lockfile).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  if (process.stderr.isTTY) console.error("Installing dependencies…");
  exec("pnpm", ["install", "--frozen-lockfile", "--ignore-scripts"], { quiet: true });
  writeFileSync(stamp, hash);
}

/**
 * Builds the packages that match a turbo filter, and those they import.
 * @param {string} filter
 */
export function build(filter) {
  exec("turbo", ["run", "build", `--filter=${filter}`], { quiet: true });
}
