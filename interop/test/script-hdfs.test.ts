// The runbook, step by step, on a real NameNode.
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { topo } from "../../packages/cli/test/run-topo";
import { readDataNodes, setAdminState } from "../../packages/inventory/src/index";
import { startHdfs, waitFor } from "../support/hdfs-cluster.mjs";

const cwd = mkdtempSync(join(tmpdir(), "topo-runbook-"));
const table = join(cwd, "racks");
const systemLog = () => readFileSync(join(cwd, "syslog"), "utf8");
const address = (node) => `127.0.0.${node}`;
const row = (node, location) => `${address(node)} dn${node}.test ${location}\n`;

let hdfs;

/** Each goes on from the one before it, so together they are one test. */
const steps = [];
const step = (name, work) => steps.push({ name, work });

it("follows the runbook", async () => {
  for (const { name, work } of steps) {
    await work().catch((cause) => {
      throw new Error(`The NameNode fails the step "${name}"`, { cause });
    });
  }
});

async function writeScript(...flags) {
  const { exit, stdout, stderr } = await topo(
    [..."script --table racks --out topology.sh --json".split(" "), ...flags],
    {
      cwd,
    },
  );
  expect(exit, stderr).toBe(0);
  return Object.assign({}, ...Object.values(JSON.parse(stdout).settings));
}

async function deploy(...flags) {
  await writeScript(...flags);
  expect((await hdfs.run("dfsadmin", "-refreshNodes")).status).toBe(0);
}

// The first call after a restart meets the old NameNode's closed connection.
const printTopology = () =>
  waitFor("the topology", async () => {
    const { status, stdout } = await hdfs.run("dfsadmin", "-printTopology");
    return status === 0 && stdout;
  });

async function rackOf(node) {
  const racks = (await printTopology()).split("Rack: ");
  return racks.find((rack) => rack.includes(` ${address(node)}:`))?.split("\n")[0];
}

beforeAll(async () => {
  // The NameNode inherits this PATH, so the script's notes land in a file and not the system's log.
  writeFileSync(join(cwd, "syslog"), "");
  writeFileSync(join(cwd, "logger"), '#!/bin/sh\necho "$*" >> "$(dirname "$0")/syslog"\n', {
    mode: 0o755,
  });
  vi.stubEnv("PATH", [cwd, process.env.PATH].join(delimiter));
  writeFileSync(table, row(11, "/east/r1") + row(12, "/east/r10") + row(13, "/east/r2"));
  hdfs = await startHdfs({ settings: await writeScript() });
});

afterAll(async () => {
  await hdfs?.stop();
  vi.unstubAllEnvs();
  rmSync(cwd, { recursive: true, force: true });
});

step("refuses an unlisted DataNode, which locks nobody out even though it came first", async () => {
  const { refusal } = await hdfs.startDataNode({ address: address(15) });
  expect(refusal).toContain("not in the include-list");
  const listed = await Promise.all(
    [11, 12, 13].map((node) => hdfs.startDataNode({ address: address(node) })),
  );
  expect(listed.map((node) => node.refusal)).toEqual([undefined, undefined, undefined]);
  expect(await rackOf(15)).toBeUndefined();
});

step("prints the topology that topo print does", async () => {
  const theirs = await printTopology();
  const print = async (source, stdin) =>
    (await topo(`print --table ${source} --format hadoop`, { cwd, stdin })).stdout;
  expect(await print("-", theirs)).toBe(theirs);
  // A table knows neither the port that a DataNode chose nor its state.
  const bare = (text) => text.replace(/:\d+ /g, " ").replaceAll(" In Service", "");
  expect(bare(await print("racks"))).toBe(bare(theirs));
  expect((await topo("diff racks -", { cwd, stdin: theirs })).exit).toBe(0);
  expect(theirs.match(/Rack: .*/g)).toEqual([
    "Rack: /east/r1",
    "Rack: /east/r10",
    "Rack: /east/r2",
  ]);
});

step("runs the script for a client, whose read works", async () => {
  await hdfs.writeFile("/file", { bytes: 2048, replication: 3 });
  expect(await hdfs.run("dfs", "-cat", "/file")).toMatchObject({
    status: 0,
    stdout: "\0".repeat(2048),
  });
  await waitFor("the script's note", systemLog);
  expect(systemLog()).toBe(
    "-t topo not in the topology table, given /default-dc/default-rack: 127.0.0.1\n",
  );
});

step("takes a DataNode that is added to the table, with no restart", async () => {
  appendFileSync(table, row(14, "/west/r1"));
  await deploy();
  expect((await hdfs.startDataNode({ address: address(14) })).refusal).toBeUndefined();
  expect(await rackOf(14)).toBe("/west/r1");
});

step("puts the refused DataNode on its right rack once it is listed", async () => {
  appendFileSync(table, row(15, "/west/r2"));
  await deploy();
  await hdfs.waitUntilLive(address(15));
  expect(await rackOf(15)).toBe("/west/r2");
});

step("agrees with topo resolve on the cluster's own configuration", async () => {
  const result = await topo(["resolve", "--conf", hdfs.confFolder, address(15), address(11)]);
  expect(result).toMatchObject({ stdout: "/west/r2\n/east/r1\n", stderr: "" });
});

const everyNode = [11, 12, 13, 14, 15].map(address);

async function expectAllLiveAfterRefresh() {
  expect((await hdfs.run("dfsadmin", "-refreshNodes")).status).toBe(0);
  // A DataNode that is shut out learns of it at its next heartbeat, and takes no block after that.
  await hdfs.writeFile("/everywhere", { replication: 5 });
  const { stdout } = await hdfs.run("fsck", "/everywhere", "-files", "-blocks", "-locations");
  for (const node of everyNode) expect(stdout).toContain(`[${node}:`);
  expect((await hdfs.liveDataNodes()).sort()).toEqual(everyNode);
  await hdfs.run("dfs", "-rm", "/everywhere");
}

const SLIPS = [
  ["a deleted row", (text) => text.replace(row(12, "/east/r10"), "")],
  ["a blank address", (text) => text.replace(`${address(12)} `, "")],
  [
    "rows replaced by a CIDR row",
    (text) => text.replace(/^.*\/west.*\n/gm, "127.0.0.14/31 /west/r1\n"),
  ],
];

async function expectRefused(slip) {
  const good = readFileSync(table, "utf8");
  writeFileSync(table, slip(good));
  const { exit, stderr } = await topo("script --table racks --out topology.sh --force", { cwd });
  expect({ exit, stderr }).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("would leave"),
  });
  await expectAllLiveAfterRefresh();
  writeFileSync(table, good);
}

for (const [name, slip] of SLIPS)
  step(`shuts no DataNode out after ${name}`, () => expectRefused(slip));

step("shuts no DataNode out after half a table under --watch", async () => {
  const good = readFileSync(table, "utf8");
  const stop = new AbortController();
  let said = "";
  const io = { cwd, signal: stop.signal, stderr: { write: (text) => (said += text) } };
  const running = topo("script --table racks --out topology.sh --watch", io);
  await waitFor("the watcher", () => said.includes("Watching"));
  writeFileSync(table, row(11, "/east/r1"));
  await waitFor("its refusal", () => said.includes("would leave"));
  await expectAllLiveAfterRefresh();
  stop.abort();
  await running;
  writeFileSync(table, good);
});

step("keeps a moved host, and a former client, on the old answer until it restarts", async () => {
  await hdfs.writeFile("/from-16", { writer: address(16) });
  await hdfs.stopDataNodes(address(14));
  const moved = readFileSync(table, "utf8").replace("/west/r1", "/west/r9");
  writeFileSync(table, moved + row(16, "/west/r3"));
  await deploy();
  for (const node of [14, 16]) await hdfs.startDataNode({ address: address(node) });
  const racks = async () => [await rackOf(14), await rackOf(16)];
  expect(await racks()).toEqual(["/west/r1", "/default-dc/default-rack"]);

  await hdfs.restartNameNode();
  await hdfs.waitUntilLive(address(14), address(16));
  expect(await racks()).toEqual(["/west/r9", "/west/r3"]);
});

step("shuts out the one DataNode that --remove names", async () => {
  writeFileSync(table, readFileSync(table, "utf8").replace(row(13, "/east/r2"), ""));
  const asking = ["script", "--table", "racks", "--out", "topology.sh", "--namenode", hdfs.url];
  expect(await topo([...asking, "--remove", "dn13"], { cwd })).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("dn13.test (live)"),
  });
  await deploy("--remove", "dn13");
  await waitFor("dn13 to go", async () => !(await hdfs.liveDataNodes()).includes(address(13)));
  expect((await hdfs.liveDataNodes()).sort()).toEqual([11, 12, 14, 15, 16].map(address));
});

const JSON_FLAGS = ["--include-file", "dfs.hosts.json"];
const reported = async () => readDataNodes(await hdfs.jmx("NameNodeInfo"));
const statusOf = async (node) =>
  (await reported()).find((one) => one.address.startsWith(`${address(node)}:`));
const maintain = async (node) => {
  const args = ["--namenode", hdfs.url, "--maintain", address(node), "--for", "1h", "--json"];
  return JSON.parse((await topo(["plan", ...args], { cwd })).stdout);
};

async function putInto(state, node) {
  const file = join(cwd, "dfs.hosts.json");
  const change = { hosts: [await statusOf(node)], state, cluster: await reported() };
  writeFileSync(
    file,
    setAdminState(readFileSync(file), { ...change, until: Date.now() + 3_600_000 }),
  );
}

step("reads the JSON hosts file, with the table's upgrade domains", async () => {
  expect((await maintain(11)).obstacles).toMatchObject([{ code: "plain-hosts-file" }]);
  const rows = readFileSync(table, "utf8")
    .replaceAll(" ", ",")
    .replace(/(dn\d+)\..*/g, "$&,of-$1");
  writeFileSync(table, `ip,host,location,upgrade domain\n${rows}`);
  await hdfs.stopDataNodes(address(13));
  const settings = await writeScript(...JSON_FLAGS);
  await hdfs.restartNameNode({ ...settings, "dfs.namenode.decommission.interval": 1 });
  await printTopology();
  expect((await reported()).map(({ upgradeDomain }) => upgradeDomain).sort()).toEqual(
    [11, 12, 14, 15, 16].map((node) => `of-dn${node}`),
  );
});

step(
  "copies for maintenance what topo predicts, and keeps the state when the file is rewritten",
  async () => {
    const single = { bytes: 3072, blockSize: 1024, replication: 1, favored: [address(11)] };
    await hdfs.writeFile("/single", single);
    expect(await maintain(11)).toMatchObject({ feasible: true, replicas: 3, bytes: 3072 });
    await putInto("IN_MAINTENANCE", 11);
    await deploy(...JSON_FLAGS);
    await waitFor(
      "dn11 to be in maintenance",
      async () => (await statusOf(11)).state === "maintenance",
    );
    const { stdout } = await hdfs.run("fsck", "/single", "-files", "-blocks", "-locations");
    expect(stdout.match(/Live_repl=1 /g)).toHaveLength(3);
    await putInto("NORMAL", 11);
    await deploy(...JSON_FLAGS);
    expect((await statusOf(11)).state).toBe("live");
  },
);

step("lets a decommissioned host leave the JSON hosts file", async () => {
  await putInto("DECOMMISSIONED", 16);
  await deploy(...JSON_FLAGS);
  await waitFor(
    "dn16 to be decommissioned",
    async () => (await statusOf(16)).state === "decommissioned",
  );
  writeFileSync(table, readFileSync(table, "utf8").replace(/.*dn16.*\n/, ""));
  await deploy(...JSON_FLAGS, "--remove", "dn16", "--namenode", hdfs.url);
  await waitFor("dn16 to go", async () => !(await hdfs.liveDataNodes()).includes(address(16)));
  expect((await hdfs.liveDataNodes()).sort()).toEqual([11, 12, 14, 15].map(address));
});
