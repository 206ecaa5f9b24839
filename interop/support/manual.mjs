// Runs the manual's shell blocks in a folder of their own, with stand-ins for a cluster's commands.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const repositoryPath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const repositoryText = (path) => readFileSync(repositoryPath(path), "utf8");

/** The code blocks of a page that are marked with a language. */
export function blocksOf(page, language) {
  const blocks = repositoryText(page).matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks].filter(([, marked]) => marked === language).map(([, , code]) => code);
}

/** A folder that lasts as long as the test. Its `bin` has `topo` and is first on the PATH. */
export function workspace() {
  const cwd = mkdtempSync(join(tmpdir(), "topo-manual-"));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  mkdirSync(join(cwd, "bin"));
  symlinkSync(repositoryPath("packages/cli/bin/topo.cjs"), join(cwd, "bin/topo"));
  const PATH = [join(cwd, "bin"), process.env.PATH].join(delimiter);
  return {
    cwd,
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    write: (name, text) => writeFileSync(join(cwd, name), text),
    command(name, script) {
      // `topo` is a link, which must not be written through.
      rmSync(join(cwd, "bin", name), { force: true });
      writeFileSync(join(cwd, "bin", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    },
    sh: (script, env) =>
      spawnSync("/bin/sh", ["-c", script], {
        cwd,
        env: { PATH, HOME: cwd, LC_ALL: "C.UTF-8", ...env },
        encoding: "utf8",
      }),
  };
}
