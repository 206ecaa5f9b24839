import { expect, it } from "vitest";
import { topo } from "./run-topo";

const good = "192.0.2.1 /d/r1\n192.0.2.2 /d/r2\n";

it("reports every finding at once, each with its line and its fix", async () => {
  const files = {
    t: `${good}192.0.2.1 /d/r2\n192.0.2.3\n192.0.2.4 /r\n`,
    workers: "192.0.2.2\ndn9\n",
  };
  const { stdout, exit } = await topo("check --table t --hosts workers --json", { files });
  const { findings, errors } = JSON.parse(stdout);
  expect(findings.map(({ file, line, code }) => `${file}:${line} ${code}`)).toEqual([
    "t:3 conflicting-host",
    "t:4 malformed-line",
    "t:5 mixed-depth",
    "workers:2 unmapped-host",
  ]);
  expect([exit, errors, findings.every(({ fix }) => fix)]).toEqual([1, 4, true]);
});

it("says so when all is well", async () => {
  expect(await topo("check --table -", { stdin: good })).toMatchObject({
    exit: 0,
    stdout: "No faults found.\n",
    stderr: "",
  });
});

it("fails on a warning only with --strict", async () => {
  const stdin = "192.0.2.1 /r1\n";
  const { stdout, exit } = await topo("check --table -", { stdin });
  expect(stdout).toMatch(
    /^stdin:1: warning: .* \[single-rack\]\n {2}Give .*\n\n0 errors, 1 warning\n$/,
  );
  expect([exit, (await topo("check --table - --strict", { stdin })).exit]).toEqual([0, 1]);
});

it("spells out a control character", async () => {
  const { stdout } = await topo("check --table -", { stdin: `${good}a\x1b[2J /d/r1\n` });
  expect(stdout).toContain("a\\x1b[2J");
});

it.each([
  "check",
  "check --table missing",
  "check --table - --from xml",
  "check --table - --where x",
])("cannot do %s", async (args) => {
  expect(await topo(args)).toMatchObject({
    exit: 2,
    stdout: "",
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
});
