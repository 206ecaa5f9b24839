import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { onTestFinished } from "vitest";
import { run } from "../src/index";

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

/** Runs a command line in this process, in `cwd` or in a new folder that holds `files`. */
export async function topo(
  args,
  { files, cwd = folderWith(files), stdin = "", isTTY, ...io } = {},
) {
  const result = { stdout: "", stderr: "", cwd };
  const capture = (name) => ({ isTTY, write: (text) => (result[name] += text) });
  const exit = await run(typeof args === "string" ? args.split(" ") : args, {
    cwd,
    env: {},
    stdin: Readable.from([Buffer.from(stdin)]),
    stdout: capture("stdout"),
    stderr: capture("stderr"),
    ...io,
  });
  return { ...result, exit };
}
