// Installs the packages outside the checkout, by each route that the docs give.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));
const packages = readdirSync(join(root, "packages"));
const scratch = mkdtempSync(join(tmpdir(), "topo-packaging-"));
const tarballs = join(scratch, "out");
const example = join(root, "examples/topology.data");

// A user's shell has none of what the workspace's scripts add.
const isAdded = (name) => /^(npm_(?!config_registry)|pnpm_|TOPO_|INIT_CWD|NODE_PATH)/i.test(name);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isAdded(name)));
env.PATH = env.PATH.split(":")
  .filter((folder) => !folder.startsWith(root))
  .join(":");

const exec = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

function tarball(name) {
  const file = readdirSync(tarballs).find((entry) => entry.startsWith(`topo-${name}-`));
  return join(tarballs, file);
}

function projectWith(name, dependencies) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  exec(project, "npm", "install", ...dependencies.map(tarball));
  return project;
}

/** A repository of the work tree as it is now, committed or not. */
function snapshot() {
  const folder = join(scratch, "repository");
  const git = (...args) => exec(folder, "git", ...args);
  const listed = (...flags) => exec(root, "git", "ls-files", "-z", ...flags).split("\0");
  const deleted = listed("--deleted");
  for (const file of listed("--cached", "--others", "--exclude-standard")) {
    if (!deleted.includes(file)) cpSync(join(root, file), join(folder, file));
  }
  git("init");
  git("add", ".");
  git("-c", "user.name=test", "-c", "user.email=test@example.test", "commit", "-m", "Snapshot");
  return folder;
}

const clone = join(scratch, "clone");
let repository;
let firstStart;
beforeAll(() => {
  repository = snapshot();
  exec(scratch, "git", "clone", repository, clone);
  firstStart = exec(clone, "npm", "start", "-s");
  exec(clone, "npm", "run", "tarballs");
  cpSync(join(clone, "out"), tarballs, { recursive: true });
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("a fresh clone prints the example with one command, and packs with another", () => {
  expect(firstStart).toContain("dn9");
  expect(exec(clone, "npm", "start", "-s", "--", "distance", "/d/r/a", "/d/s/b")).toBe("4\n");
  expect(readdirSync(tarballs)).toHaveLength(packages.length);
});

test.each(packages)("@topo/%s passes publint and attw", (name) => {
  const check = (tool, ...args) =>
    exec(scratch, join(root, "interop/node_modules/.bin", tool), ...args);
  expect(check("publint", "run", "--strict", tarball(name))).toContain("All good");
  expect(check("attw", tarball(name))).toContain("No problems found");
});

test.each([
  ["its tarball", () => tarball("cli")],
  ["a git URL", () => `git+file://${repository}`],
])("the command installs from %s, and again over itself", (route, source) => {
  const prefix = join(scratch, route.replaceAll(" ", "-"));
  for (const _ of ["first", "again"]) {
    exec(scratch, "npm", "install", "-g", "--prefix", prefix, source());
    expect(exec(scratch, join(prefix, "bin/topo"), "print", "--table", example)).toContain("dn9");
  }
});

test("@topo/core works alone, by import and by require, with types", () => {
  const project = projectWith("core-alone", ["core"]);
  const body = `
    const topology = new NetworkTopology<{ port: number }>();
    const host = topology.add({ name: "h1", location: "/d1/r1", data: { port: 1 } });
    topology.add({ name: "h2", location: "/d1/r2" });
    // @ts-expect-error the port is a number
    const port: string | undefined = host.data?.port;
    console.log(topology.distance(host, "h2"), port);`;
  for (const file of ["esm.mts", "cjs.cts"]) {
    writeFileSync(join(project, file), `import { NetworkTopology } from "@topo/core";${body}`);
  }
  const tsc = join(root, "node_modules/.bin/tsc");
  exec(project, tsc, "--strict", "--module", "node16", "esm.mts", "cjs.cts");
  expect(exec(project, "node", "esm.mjs")).toBe("4 1\n");
  expect(exec(project, "node", "cjs.cjs")).toBe("4 1\n");
  expect(readdirSync(join(project, "node_modules")).filter((name) => name[0] !== ".")).toEqual([
    "@topo",
  ]);
});

test("the walkthrough runs on the packed packages, and require gives what import does", () => {
  const project = projectWith("everything", packages);
  for (const folder of ["apps/demo/walkthrough", "examples"]) {
    cpSync(join(root, folder), join(project, folder), { recursive: true });
  }
  expect(exec(project, "node", "apps/demo/walkthrough/index.mjs")).toContain("@topo/audit");
  for (const name of packages) {
    const exportsBy = (load, ...flags) =>
      exec(
        project,
        "node",
        ...flags,
        "-e",
        `console.log(Object.keys(${load}("@topo/${name}")).sort())`,
      );
    expect(exportsBy("require")).toBe(exportsBy("await import", "--input-type=module"));
  }
});
