import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { planRepair } from "@topo/audit";
import { expect, test } from "vitest";
import { withReplicate } from "../../audit/test/repair-support";
import { fsckText } from "../../audit/test/support";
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
  expect(stdout).toContain("Not repaired: 2 blocks");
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

// Keeps each file's replication, and answers as Hadoop's shell does.
const FAKE_HDFS = `#!${process.execPath}
const fs = require("node:fs");
const [tool, verb, ...args] = process.argv.slice(2);
const files = JSON.parse(fs.readFileSync("files.json"));
fs.appendFileSync("calls", JSON.stringify([tool, verb, ...args]) + "\\n");
const literal = (pattern) => pattern.replace(/\\\\(.)/g, "$1");
if (fs.existsSync("down")) process.exit(1);
if (verb === "/b" && fs.existsSync("interrupt")) {
  fs.rmSync("interrupt");
  process.kill(parseInt(fs.readFileSync("repair.sh.state/pid", "utf8")), "SIGTERM");
}
if (tool === "fsck") console.log(" Blocks queued for replication:\\t1");
if (verb === "-stat") {
  for (const path of args.slice(1).map(literal)) {
    const count = path === "/" ? 0 : files[path];
    if (count === undefined) console.error("stat: \`" + path + "': No such file or directory");
    else console.log(args[0].replace("%r", count).replace("%n", () => path.split("/").pop()));
  }
}
if (verb === "-setrep") {
  const [count, ...paths] = args.filter((arg) => arg !== "-w");
  for (const path of paths) files[literal(path)] = Number(count);
  fs.writeFileSync("files.json", JSON.stringify(files));
  if (args[0] === "-w" && fs.existsSync("crash")) fs.renameSync("crash", "down");
}
`;

const HOSTS = ["/r1/192.0.2.1:1", "/r1/192.0.2.2:1", "/r2/192.0.2.3:1"];

/** A script for files whose two replicas share a rack. `replications` is what the cluster has by now. */
async function scriptFor(method, replications) {
  const fileOn = (path, replicas) => ({ path, replication: 2, blocks: [{ replicas }] });
  const crowded = Object.keys(replications).map((path) => fileOn(path, HOSTS.slice(0, 2)));
  const listing = withReplicate(fsckText([...crowded, fileOn("/sound", HOSTS.slice(1))]));
  const files = { "fsck.txt": listing, "files.json": JSON.stringify(replications) };
  const { cwd } = await topo(`repair fsck.txt --method ${method} --out repair.sh`, { files });
  writeFileSync(join(cwd, "hdfs"), FAKE_HDFS, { mode: 0o755 });
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}`, TOPO_PAUSE: "0" };
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  function run(...command) {
    const { status, stderr } = spawnSync("sh", command.length > 0 ? command : ["repair.sh"], {
      cwd,
      env,
      encoding: "utf8",
    });
    expect(existsSync(join(cwd, "ran"))).toBe(false);
    const calls = read("calls")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return { status, stderr, calls, replications: JSON.parse(read("files.json")) };
  }
  return { cwd, run };
}

test("the script passes any name on as text", async () => {
  const path = "/x $(touch ran) `touch ran`;\ntouch ran #*";
  expect((await scriptFor("replicate", { [path]: 2 })).run().calls).toEqual([
    ["fsck", path, "-replicate"],
  ]);
  const { calls, status } = (await scriptFor("setrep", { [`${path}'`]: 2 })).run();
  const pattern = `${path.replace("*", "\\*")}'`;
  expect(calls.filter(([, verb]) => verb === "-setrep")).toEqual([
    ["dfs", "-setrep", "-w", "3", pattern],
    ["dfs", "-setrep", "2", pattern],
  ]);
  expect(status).toBe(0);
});

test("the script leaves alone what is gone, has become a directory or has another replication", async () => {
  const now = { "/gone": undefined, "/directory": 0, "/raised": 3, "/same": 2 };
  const { calls, status, replications } = (await scriptFor("setrep", now)).run();
  expect(calls.filter(([, verb]) => verb === "-setrep").map((call) => call.slice(-2))).toEqual([
    ["3", "/same"],
    ["2", "/same"],
  ]);
  expect([status, replications]).toEqual([1, now]);
});

test("1,500 files take twelve starts of hdfs with setrep, and one with replicate", {
  timeout: 60_000,
}, async () => {
  const files = Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`/logs/${at}`, 2]));
  const { calls, status, replications } = (await scriptFor("setrep", files)).run();
  expect([calls.length, status, replications]).toEqual([12, 0, files]);
  expect((await scriptFor("replicate", files)).run().calls).toEqual([
    ["fsck", "/logs", "-replicate"],
  ]);
});

test("what an outage left raised is set back by the next run, even of a new and empty plan", async () => {
  const { cwd, run } = await scriptFor("setrep", { "/a": 2 });
  writeFileSync(join(cwd, "crash"), "");
  expect(run()).toMatchObject({
    status: 1,
    replications: { "/a": 3 },
    stderr: expect.stringContaining("Run this script again"),
  });
  rmSync(join(cwd, "down"));
  const { stdout } = await topo("repair - --out -", {
    stdin: fixture("hadoop2/healthy/fsck-racks.txt"),
  });
  writeFileSync(join(cwd, "repair.sh"), stdout);
  expect(run()).toMatchObject({ status: 0, replications: { "/a": 2 } });
});

test("a script that was stopped goes on with the step that it was in", async () => {
  const { cwd, run } = await scriptFor("replicate", { "/a": 2, "/b": 2, "/c": 2 });
  writeFileSync(join(cwd, "interrupt"), "");
  expect(run().status).toBe(1);
  const { status, calls } = run();
  expect([status, calls.map(([, path]) => path)]).toEqual([0, ["/a", "/b", "/b", "/c"]]);
});

test("bash runs the script too, as it is sh on RHEL", async () => {
  const { run } = await scriptFor("setrep", { "/it's": 2 });
  const { status, calls, replications } = run("-c", "bash --posix repair.sh");
  expect([status, calls.length, replications]).toEqual([0, 4, { "/it's": 2 }]);
});

test("each of the plan's commands also runs by itself", async () => {
  const { cwd, run } = await scriptFor("setrep", { "/a b": 2 });
  const chunks = readFileSync(join(cwd, "fsck.txt"));
  const { commands } = await planRepair(() => [{ chunks }], { method: "setrep" });
  expect(run("-c", commands[0]).calls.slice(1)).toEqual([
    ["dfs", "-setrep", "-w", "3", "/a b"],
    ["dfs", "-setrep", "2", "/a b"],
  ]);
});

test("--method replicate is refused for a release that lacks it", async () => {
  const { exit, stderr } = await topo("repair - --method replicate", { stdin: DEGRADED });
  expect([exit, stderr]).toEqual([2, expect.stringContaining("Set --method to setrep")]);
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

test("--method is not ignored in silence for Kafka", async () => {
  const { stderr } = await topo("repair - --brokers brokers --method setrep", {
    files: { brokers },
    stdin: topic("1,0"),
  });
  expect(stderr).toContain("--method is for HDFS");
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
