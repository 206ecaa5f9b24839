import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { topo } from "./run-topo";

const root = fileURLToPath(new URL("fixtures/cases", import.meta.url));

it.each(readdirSync(root).filter((name) => name !== "README.md"))("%s", async (name) => {
  const cwd = join(root, name);
  const expected = JSON.parse(readFileSync(join(cwd, "case.json"), "utf8"));
  const { exit, stdout, stderr } = await topo(expected.args, { cwd });
  expect(exit, stderr).toBe(expected.exit);
  if (expected.stdout) expect(stdout.match(/\S+/g) ?? []).toEqual(expected.stdout);
  if (expected.stdoutExcludes) expect(stdout.trim()).not.toBe("");
  for (const text of expected.stdoutExcludes ?? []) {
    expect(stdout.replace(/\s/g, "")).not.toContain(text);
  }
  if (expected.json) expect(JSON.parse(stdout)).toMatchObject(expected.json);
  for (const text of expected.stderrIncludes ?? []) expect(stderr).toContain(text);
  for (const code of expected.codes ?? []) {
    expect(JSON.parse(stdout).findings.map((finding) => finding.code)).toContain(code);
  }
});
