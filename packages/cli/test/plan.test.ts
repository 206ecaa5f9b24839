import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byteOption } from "../src/plan/byte-option";
import { folderWith, topo } from "./run-topo";

const example = (name) =>
  readFileSync(new URL(`../../../examples/kafka-grown/${name}`, import.meta.url));
const files = Object.fromEntries(
  ["topics.txt", "brokers.txt", "log-dirs.txt"].map((name) => [name, example(name)]),
);
const PLAN = "plan topics.txt --brokers brokers.txt";
const namesIn = (cwd, folder) => readdirSync(join(cwd, folder)).sort();

test("standard output is the reassignment, and the summary goes to standard error", async () => {
  const { exit, stdout, stderr } = await topo(
    `${PLAN} --drain 4 --log-dirs log-dirs.txt --throttle 50M`,
    { files },
  );
  expect(exit).toBe(0);
  expect(JSON.parse(stdout).partitions.flatMap(({ replicas }) => replicas)).not.toContain(4);
  expect(stderr).toMatch(/^ {2}4 k4\.example +\d+ -> 0 +\d+ -> 0 +[\d.]+ GiB -> 0 B$/m);
  expect(stderr).toMatch(/50.0 MiB\/s for each broker. That takes at least \d+ min/);
});

test("--json has the plan, and exit status 1 says that it is not feasible", async () => {
  const { exit, stdout } = await topo(`${PLAN} --drain 4 --except clicks,orders --json`, { files });
  const plan = JSON.parse(stdout);
  expect([exit, plan.feasible, plan.bytes, plan.listed]).toEqual([1, false, 0, undefined]);
  expect(plan.obstacles).toMatchObject([{ code: "excluded", files: ["orders", "clicks"] }]);
  expect(plan.obstacles[0].message).toContain("--except");
  expect(plan.hosts).toHaveLength(9);
});

test("--drain takes several names, and a terminal is spared the JSON that --out has", async () => {
  const result = await topo(`${PLAN} --drain 4 k5.example --out out`, { files, isTTY: true });
  expect(result).toMatchObject({
    exit: 0,
    stdout: "",
    stderr: expect.stringContaining("brokers 4, 5"),
  });
});

test("a plan replaces all files of the one before, and no others", async () => {
  const cwd = folderWith({ ...files, "out/notes.txt": "" });
  await topo(`${PLAN} --batch-moves 5 --out out`, { cwd });
  expect(namesIn(cwd, "out")).toContain("stage-009.json");
  await topo(`${PLAN} --drain 4 --out out`, { cwd });
  expect(namesIn(cwd, "out").join(" ")).toBe(
    "notes.txt plan-files.txt plan.json rollback-001.json run.sh stage-001.json summary.txt",
  );
  expect(statSync(join(cwd, "out/run.sh")).mode & 0o100).toBeTruthy();
  const { stdout } = await topo(`${PLAN} --drain 9 --out out`, { cwd });
  expect([stdout, namesIn(cwd, "out")]).toEqual(["", ["notes.txt"]]);
});

test("a plan that has been run is set aside whole, for its rollback files", async () => {
  const { cwd } = await topo(`${PLAN} --drain 4 --out out`, { files });
  writeFileSync(join(cwd, "out/topo-started"), "");
  const earlier = namesIn(cwd, "out");
  const { stderr } = await topo(`${PLAN} --drain 9 --out out`, { cwd });
  const [kept, ...rest] = namesIn(cwd, "out");
  expect([namesIn(cwd, `out/${kept}`), rest]).toEqual([earlier, []]);
  expect(stderr).toContain(`out/${kept}`);
});

test.each(["run.sh", "stage-900.json"])("it stops at a %s that it did not write", async (name) => {
  const cwd = folderWith({ ...files, [`out/${name}`]: "mine" });
  const result = await topo(`${PLAN} --out out`, { cwd });
  expect(result).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringContaining(name) });
  expect(namesIn(cwd, "out")).toEqual([name]);
});

test.each([
  ["--balance bytes", "add --log-dirs"],
  ["--balance cpu", "replicas, leaders, bytes, traffic, disks"],
  ["--balance disks", "add --log-dirs"],
  ["--topics order", "matches no topic"],
  ["--log-dirs topics.txt", "kafka-log-dirs.sh"],
  ["--out topics.txt", "plan's folder"],
  ["--throttle 50Mb", "number of bytes"],
])("%s is refused", async (flags, words) => {
  const result = await topo(`${PLAN} ${flags}`, { files });
  expect(result).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringContaining(words) });
});

test("sizes are read as people write them", () => {
  const sizes = ["1000", "2k", "1.5 MB", "1MiB/s", "1Gi", "2tb"].map((text) =>
    byteOption("size", text),
  );
  expect(sizes).toEqual([1000, 2048, 1.5e6, 2 ** 20, 2 ** 30, 2e12]);
  for (const text of ["", "0", "-1", "1,5G", "MB"])
    expect(() => byteOption("size", text)).toThrow();
});

test("the listing may follow the brokers of --to", async () => {
  const change = "--brokers brokers.txt --drain 1 --to 4 5 6";
  const first = await topo(`plan topics.txt ${change}`, { files });
  const last = await topo(`plan ${change} topics.txt`, { files });
  expect([last.exit, last.stdout]).toEqual([0, first.stdout]);
});
