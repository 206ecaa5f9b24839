import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { planRepair } from "@topo/audit";
import { expect, test } from "vitest";
import { topo } from "./run-topo";

const fixture = (name) =>
  readFileSync(new URL(`../../audit/test/fixtures/${name}`, import.meta.url), "utf8");
const DEGRADED = fixture("hadoop2/degraded/fsck-racks.txt");
const brokers = ["a", "a", "b"]
  .map((rack, at) => `k${at}:9092 (id: ${at} rack: ${rack}) -> (\n)\n`)
  .join("");
const topic = (replicas) =>
  `Topic: t\tPartitionCount: 1\tReplicationFactor: 2\n\tTopic: t\tPartition: 0\tLeader: 1\tReplicas: ${replicas}\tIsr: ${replicas}\n`;

test("for HDFS it lists moves, commands and the lower bound; what stays broken is exit 1", async () => {
  const { stdout, exit } = await topo("repair -", { stdin: DEGRADED });
  expect(exit).toBe(1);
  expect(stdout.match(/^ {2}move blk_\d+ from \S+ to \S+ in \/dc1\/rack[23]$/gm)).toHaveLength(37);
  expect(stdout).toContain("37 moves in 14 files, 1.8 MiB to copy. The lower bound is 37.");
  expect(stdout).toContain("Not mended: 2 blocks");
});

test("--json is the library's plan", async () => {
  const { stdout } = await topo("repair - --json", { stdin: DEGRADED });
  expect(JSON.parse(stdout)).toEqual(await planRepair(() => [{ chunks: [Buffer.from(DEGRADED)] }]));
});

test("a healthy cluster has nothing to move", async () => {
  const stdin = fixture("hadoop2/healthy/fsck-racks.txt");
  expect(await topo("repair -", { stdin })).toMatchObject({
    exit: 0,
    stdout: "Nothing to move.\n",
  });
});

async function runScript(method, path, replication) {
  const files = {
    "fsck.txt": DEGRADED.replaceAll("/logs/two-copies.log", () => path),
    "hdfs.sh": `#!/bin/sh\nprintf '%s|' "$@" >> calls; echo >> calls; echo ${replication}\n`,
  };
  const { cwd } = await topo(`repair fsck.txt --method ${method} --out repair.sh`, { files });
  const { status } = spawnSync("sh", ["-c", 'hdfs() { ./hdfs.sh "$@"; }; . ./repair.sh'], { cwd });
  expect(existsSync(join(cwd, "ran"))).toBe(false);
  return { status, calls: readFileSync(join(cwd, "calls"), "utf8") };
}

test("the script passes any name on as text", async () => {
  const path = "/x $(touch ran) `touch ran`;\ntouch ran #*";
  expect((await runScript("replicate", path, 2)).calls).toContain(`fsck|${path}|-replicate|`);
  const { calls, status } = await runScript("setrep", `${path}'`, 2);
  const pattern = `${path.replace("*", "\\*")}'`;
  expect(calls).toContain(`dfs|-setrep|-w|3|${pattern}|\ndfs|-setrep|2|${pattern}|`);
  expect(status).toBe(0);
});

test("the script changes no replication of what has become a directory", async () => {
  const { calls, status } = await runScript("setrep", "/x", 0);
  expect(calls).not.toContain("-setrep");
  expect(status).toBe(1);
});

test("for Kafka, standard output is the reassignment", async () => {
  const result = await topo("repair - --brokers brokers", {
    files: { brokers },
    stdin: topic("1,0"),
  });
  expect(JSON.parse(result.stdout)).toEqual({
    version: 1,
    partitions: [{ topic: "t", partition: 0, replicas: [1, 2] }],
  });
  expect(result).toMatchObject({ exit: 0, stderr: "1 move in 1 topic. The lower bound is 1.\n" });
});

test("with nothing to move there is no reassignment, and none is left over from before", async () => {
  const files = { brokers, topics: topic("1,2"), "plan.json": "old" };
  expect(await topo("repair topics --brokers brokers", { files })).toMatchObject({
    exit: 0,
    stdout: "",
    stderr: "Nothing to move.\n",
  });
  const { cwd } = await topo("repair topics --brokers brokers --out plan.json", { files });
  expect(readFileSync(join(cwd, "plan.json"), "utf8")).toBe("");
});

test("a cut listing gives no plan, and leaves the old file", async () => {
  const stdin = DEGRADED.slice(0, -50);
  const { cwd, ...result } = await topo("repair - --out plan", { files: { plan: "old" }, stdin });
  expect(result).toMatchObject({ exit: 2, stdout: "" });
  expect(readFileSync(join(cwd, "plan"), "utf8")).toBe("old");
});

test("--out refuses to replace an input", async () => {
  const { cwd, exit } = await topo("repair fsck.txt --out ./fsck.txt", {
    files: { "fsck.txt": DEGRADED },
  });
  expect([exit, readFileSync(join(cwd, "fsck.txt"), "utf8")]).toEqual([2, DEGRADED]);
});
