import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { topo } from "./run-topo";

const example = (name) =>
  readFileSync(new URL(`../../../examples/${name}`, import.meta.url), "utf8");
const files = { fsck: example("fsck.txt"), report: example("hdfs/report.txt") };
const plan = (args) => topo(`plan fsck ${args}`, { files });

test("a decommission that fits writes an exclude file for each stage", async () => {
  const { exit, stdout, cwd } = await plan(
    "--report report --drain dn4,dn7 --batch-hosts 1 --out x",
  );
  expect([exit, stdout]).toEqual([0, expect.stringContaining("YES, 2 hosts (dn4, dn7)")]);
  expect(readFileSync(join(cwd, "x/exclude-2.txt"), "utf8")).toBe(
    "192.0.2.21:9866 # dn4\n198.51.100.11:9866 # dn7\n",
  );
});

test("one that does not fit is exit 1, and gets no exclude file", async () => {
  const { exit, stdout, cwd } = await plan("--report report --drain /east --out x --json");
  expect([exit, JSON.parse(stdout)]).toMatchObject([
    1,
    { feasible: false, obstacles: [{ code: "no-room" }] },
  ]);
  expect(readdirSync(join(cwd, "x")).filter((name) => name.startsWith("exclude"))).toEqual([]);
});

test("without a report there is no YES", async () => {
  const { stdout } = await plan("--drain 192.0.2.21");
  expect(stdout).toContain("Free space was not checked. Add --report");
  expect(stdout).not.toContain("YES");
});

test("a flag for Kafka is answered by its name", async () => {
  expect(await plan("--replication 2")).toMatchObject({
    exit: 2,
    stdout: "",
    stderr: expect.stringContaining("--replication is for Kafka"),
  });
});

test("maintenance is stored for topo apply, with how long it lasts", async () => {
  const { exit, stderr, cwd } = await plan("--report report --maintain dn4 dn5 --for 2h --out x");
  expect([exit, stderr]).toEqual([0, expect.stringContaining("topo apply x --namenode")]);
  expect(JSON.parse(readFileSync(join(cwd, "x/hdfs-plan.json"), "utf8"))).toMatchObject({
    maintenanceSeconds: 7200,
    stages: [{ hosts: ["192.0.2.21:9866", "192.0.2.22:9866"] }],
  });
});

test.each([
  ["--maintain dn4", "--maintain needs --for"],
  ["--maintain dn4 --for 2", "a duration with a unit"],
  ["--for 2h", "--for says how long maintenance lasts, so it needs --maintain"],
  ["--drain dn4 --capacity 4TB", "it needs --table and --report"],
])("%s is answered with what it lacks", async (args, cause) => {
  expect(await plan(`--report report ${args}`)).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining(cause),
  });
});
