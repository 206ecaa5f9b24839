// The root package's scripts: `node scripts/run.mjs TASK [ARGS…]`.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build, exec, install, root, useNode } from "./workspace.mjs";

const [name = "", ...args] = process.argv.slice(2);

function start() {
  build("@topo/cli");
  const example = ["print", "--table", join(root, "examples", "topology.data")];
  const cli = [join(root, "packages/cli/bin/topo.cjs"), ...(args.length > 0 ? args : example)];
  const { status } = spawnSync(process.execPath, cli, {
    cwd: process.env.INIT_CWD,
    stdio: "inherit",
  });
  process.exit(status ?? 1);
}

/**
 * Arguments name the packages to run in, as in `npm test -- core`.
 * @param {string} script
 * @param {string[]} flags
 */
function turbo(script, ...flags) {
  exec("turbo", ["run", script, ...flags, ...args.map((folder) => `--filter=@topo/${folder}`)]);
}

const test = () => turbo("test", "--continue=dependencies-successful", "--concurrency=2");

/** @param {string} folder @param {string} script */
function scriptOf(folder, script, words = args) {
  build("@topo/*");
  exec("pnpm", ["--silent", "--dir", folder, "run", script, ...words]);
}

function testOnNode24() {
  useNode("24.24.0");
  test();
  scriptOf("interop", "test:interop", ["test/live-audits"]);
}

function tarballs() {
  build("./packages/*");
  rmSync(join(root, "out"), { recursive: true, force: true });
  // Unlike npm, pnpm writes real versions in place of `workspace:^`.
  exec("pnpm", ["--filter", "./packages/*", "pack", "--pack-destination", join(root, "out")], {
    quiet: true,
  });
}

/** @type {Record<string, () => void>} */
const tasks = {
  start,
  build: () => turbo("build"),
  test,
  "test:node24": testOnNode24,
  typecheck: () => turbo("typecheck"),
  lint: () => exec("biome", ["check", "--error-on-warnings", ...args]),
  "test:interop": () => scriptOf("interop", "test:interop"),
  "test:browser": () => scriptOf("apps/demo", "test:browser"),
  bench: () => scriptOf("bench", "bench"),
  demo: () => scriptOf("apps/demo", "serve"),
  walkthrough: () => scriptOf("apps/demo", "walkthrough"),
  tarballs,
  pnpm: () => exec("pnpm", args),
};

const task = tasks[name];
if (!task) throw new Error(`No task ${name}; there are ${Object.keys(tasks).join(", ")}.`);
install();
task();
