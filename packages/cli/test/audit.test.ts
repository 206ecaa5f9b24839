import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { topo } from "./run-topo";

const cwd = fileURLToPath(new URL("../../audit/test/fixtures/hadoop2", import.meta.url));
const audit = (args, io) => topo(`audit ${args}`, { cwd, ...io });
const HEALTHY = readFileSync(`${cwd}/healthy/fsck-racks.txt`, "utf8");

test.each([
  ["healthy", 0, /^HEALTHY: 41 blocks/],
  ["degraded", 1, /^AT RISK: 68 blocks/],
  ["rack-down", 1, /^DATA MISSING: 68 blocks/],
])("%s exits %i with a verdict that fits one screen", async (folder, code, verdict) => {
  const { stdout, stderr, exit } = await audit(`${folder}/fsck-racks.txt`);
  expect([exit, stderr]).toEqual([code, ""]);
  expect(stdout).toMatch(verdict);
  expect(stdout.split("\n").length).toBeLessThanOrEqual(24);
});

test("--json has the fixed fields, and lost only with --fail", async () => {
  const args = "degraded/fsck-locations.txt --table degraded/topology.data --json";
  const report = JSON.parse((await audit(args)).stdout);
  expect(report).toMatchObject({ blocks: 68, misReplicated: 37, underReplicated: 2, missing: 0 });
  expect(report.lostIfRackFails).toEqual({ "/dc1/rack1": 41, "/dc1/rack2": 0, "/dc1/rack3": 0 });
  expect(report).not.toHaveProperty("lost");
  expect(JSON.parse((await audit(`${args} --fail dn1 dn2 dn3`)).stdout).lost).toBe(41);
});

test.each([
  "healthy/fsck-racks.txt --fail /dc1/rack3 127.0.0.13",
  "healthy/fsck-racks.txt --fail /dc1/rack3 --fail 127.0.0.13",
  "--fail /dc1/rack3 127.0.0.13 healthy/fsck-racks.txt",
  "healthy/fsck-racks.txt --fail 127.0.0.13,127.0.0.15,127.0.0.16",
  "- --fail /dc1/rack3,/dc1/rack2/127.0.0.13",
])("%s stops them all", async (args) => {
  const { stdout, exit } = await audit(args, { stdin: gzipSync(HEALTHY) });
  expect(exit).toBe(1);
  expect(stdout).toContain("NO, that loses 5 blocks");
});

test("a failure that loses nothing is a yes, and exit 0", async () => {
  const { stdout, exit } = await audit("healthy/fsck-racks.txt --fail /dc1/rack3");
  expect([exit, stdout.trim().split("\n").at(-1)]).toEqual([
    0,
    "YES, no block under / is lost (not counting snapshots, which fsck lists only with -includeSnapshots)",
  ]);
});

test("--report gives names, liveness and how full each rack is", async () => {
  const { stdout } = await audit(
    "rack-down/fsck-locations.txt --report rack-down/report.txt --all",
  );
  expect(stdout).toContain("dead: dn1 dn2 dn3");
  expect(stdout).toMatch(/\/dc1\/rack3\/dn6 +30.2% +0.0% +4 /);
});

test.each([
  ["healthy/fsck-racks.txt --fail /dc1/rack3 /dc1/rak1", '"/dc1/rak1" matches no host or domain'],
  ["healthy/fsck-racks.txt typo.txt --fail /dc1/rack3", '"typo.txt" matches no host or domain'],
  ["typo.txt --fail /dc1/rack3", "typo.txt: Cannot read it"],
  ["healthy", "healthy: Cannot read it"],
  ["healthy/fsck-racks.txt degraded/topology.data", "degraded/topology.data: This lists no blocks"],
  ["healthy/fsck-racks.txt ../kafka/topics.txt", "Give HDFS and Kafka listings separately"],
  ["healthy/fsck-racks.txt --report healthy/topology.data", "hdfs dfsadmin -report"],
  ["healthy/fsck-racks.txt --list-lost", "needs --fail"],
  ["-", "stdin: The listing was cut short"],
])("%s is exit 2 with nothing on standard output", async (args, cause) => {
  const { stdout, stderr, exit } = await audit(args, { stdin: HEALTHY.slice(0, -50) });
  expect([exit, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(cause);
});

test("names from the listing cannot steer the terminal", async () => {
  const stdin = HEALTHY.replaceAll("/tmp", "/\x1b[2J").replaceAll("rack1", "\x07");
  for (const args of ["- --all", "- --fail /dc1 --list-lost"]) {
    const { stdout } = await audit(args, { stdin });
    expect(stdout).toContain("/\\x1b[2J");
    expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
});

test("progress shows on a terminal only", async () => {
  let now = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => (now += 1000));
  const shown = await audit("healthy/fsck-racks.txt", { isTTY: true });
  const piped = await audit("healthy/fsck-racks.txt");
  clock.mockRestore();
  expect(shown.stderr).toContain("Reading healthy/fsck-racks.txt: 8.4 KiB (100%)");
  expect(piped.stderr).toBe("");
});
