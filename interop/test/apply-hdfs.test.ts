// topo apply on a real HA pair, whose NameNodes each read a hosts file of their own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  afterAll,
  beforeAll,
  beforeEach,
  expect,
  onTestFailed,
  onTestFinished,
  test,
} from "vitest";
import { addressOf, listingOf, save } from "../support/hdfs/racks.mjs";
import { ownFile, startHdfs, waitFor } from "../support/hdfs-cluster.mjs";
import { repositoryPath } from "../support/manual.mjs";
import { topo } from "../support/topo-async.mjs";

const HOSTS = [11, 12, 21, 22, 31, 32, 41];
const entries = HOSTS.map((host) => `  { "hostName": "dn${host}.test" }`);
const HOSTS_JSON = `[\n${entries.join(",\n")}\n]\n`;
const DELIVER = ["--exec", 'cp "$TOPO_FILE" "$TOPO_TARGET"'];

let hdfs;
let live;
let hostsFile;

beforeAll(async () => {
  hdfs = await startHdfs({
    dataNodes: HOSTS.map((host) => ({ address: addressOf(host) })),
    journalNodes: [11, 21, 41].map(addressOf),
    files: {
      "hosts.json": HOSTS_JSON,
      racks: HOSTS.map((host) => `${addressOf(host)} /rack${Math.floor(host / 10)}\n`).join(""),
    },
    settings: {
      "net.topology.node.switch.mapping.impl": "org.apache.hadoop.net.TableMapping",
      "net.topology.table.file.name": ownFile("racks"),
      "dfs.hosts": ownFile("hosts.json"),
      "dfs.namenode.hosts.provider.classname":
        "org.apache.hadoop.hdfs.server.blockmanagement.CombinedHostFileManager",
      "dfs.namenode.decommission.interval": 1,
      "dfs.namenode.reconstruction.pending.timeout-sec": 5,
      "dfs.ha.tail-edits.period": 1,
      "dfs.ha.tail-edits.in-progress": true,
      "dfs.client.failover.sleep.base.millis": 50,
    },
  });
  live = ["--namenode", "prod", "--conf", hdfs.confFolder];
  await hdfs.writeFile("/data/a", { bytes: 40 * 1024, blockSize: 1024, replication: 3 });
});
afterAll(() => hdfs?.stop());

/** What each NameNode calls a host, read without topo. */
function statesOf(host) {
  return Promise.all(
    [9870, 9871].map(async (port) => {
      const { LiveNodes, DeadNodes } = await hdfs.bean("NameNodeInfo", port);
      const nodes = Object.values({ ...JSON.parse(LiveNodes), ...JSON.parse(DeadNodes) });
      return nodes.find(({ xferaddr }) => xferaddr.startsWith(`${addressOf(host)}:`)).adminState;
    }),
  );
}

async function deploy(text) {
  for (const folder of hdfs.nameNodeFolders) save({ folder }, "hosts.json", text);
  expect((await hdfs.run("dfsadmin", "-refreshNodes")).status).toBe(0);
}

beforeEach(async () => {
  await hdfs.run("dfs", "-rm", "-r", "-f", "/own");
  hostsFile = ["--hosts-file", save(hdfs, "edited.json", HOSTS_JSON), "--yes"];
  await deploy(HOSTS_JSON);
});

async function planned(name, ...change) {
  const folder = join(hdfs.folder, name);
  const { status, stdout } = await topo(["plan", ...live, ...change, "--out", folder], hdfs.env);
  expect(status, stdout).toBe(0);
  return folder;
}

/** Starts topo apply, whose output grows in the result. */
function applying(folder, ...flags) {
  const args = [repositoryPath("packages/cli/bin/topo.cjs"), "apply", folder, ...live, ...flags];
  const child = spawn(process.execPath, args, { env: { ...hdfs.env, TMPDIR: hdfs.folder } });
  onTestFinished(() => void child.kill());
  const run = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (run[name] += text));
  onTestFailed(() => console.log(run.stderr + run.stdout));
  const ended = once(child, "close").then(([status]) => ({ ...run, status }));
  return Object.assign(run, { ended });
}

test("a rack is retired across a failover, under a writer", async () => {
  const favored = [addressOf(31)];
  await hdfs.writeFile("/own/single", {
    bytes: 16 * 1024,
    blockSize: 1024,
    replication: 1,
    favored,
  });
  const folder = await planned("retire", "--drain", "/rack3");
  const written = [];
  let isWriting = true;
  onTestFinished(() => {
    isWriting = false;
  });
  const writer = (async () => {
    for (; isWriting; await new Promise((next) => setTimeout(next, 200))) {
      const path = `/own/stream/${written.length}`;
      await hdfs.writeFile(path, { replication: 3 });
      written.push(path);
    }
  })();

  // The copying cannot end while neither NameNode is active, so the failover falls within it.
  const pause = `hdfs haadmin -transitionToStandby a && ${DELIVER[1]}`;
  const run = applying(folder, ...hostsFile, "--exec", pause);
  await waitFor("topo to miss the active NameNode", () =>
    run.stderr.includes("No NameNode of prod is active"),
  );
  expect(await statesOf(31)).toEqual(Array(2).fill("Decommission In Progress"));
  await hdfs.haAdmin("-transitionToActive", "b");
  await waitFor("a count of blocks", () => run.stderr.includes(") left"));
  await hdfs.haAdmin("-transitionToStandby", "b");
  await hdfs.haAdmin("-transitionToActive", "a");
  const result = await run.ended;
  isWriting = false;
  await writer;
  expect(result).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("You may stop dn31.test, dn32.test."),
  });
  expect(result.stderr).toMatch(/dn31.test: \d+ blocks \(.*\) left/);

  for (const host of [31, 32])
    expect(await statesOf(host)).toEqual(["Decommissioned", "Decommissioned"]);
  const listing = await listingOf(hdfs);
  expect(listing).toContain("Status: HEALTHY");
  expect(written.filter((path) => !listing.includes(`${path} `))).toEqual([]);
  expect(listing.match(/\[\/rack.*\]/g).filter((list) => !/\/rack[124]\//.test(list))).toEqual([]);

  // Without --exec the NameNodes keep their own files, and topo says so.
  const undelivered = await applying(folder, ...hostsFile, "--rollback", "--wait", "4s").ended;
  expect(undelivered).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("has not reached"),
  });
  expect(await applying(folder, ...hostsFile, ...DELIVER, "--rollback").ended).toMatchObject({
    status: 0,
  });
  expect(await statesOf(31)).toEqual(["In Service", "In Service"]);
  expect(readFileSync(hostsFile[1], "utf8")).toBe(HOSTS_JSON);
});

test("maintenance copies the only replicas first, and ends when the host is back", async () => {
  await hdfs.writeFile("/own/patched", { replication: 1, favored: [addressOf(22)] });
  const folder = await planned("patch", "--maintain", "dn22.test", "--for", "2h");
  const begun = await applying(folder, ...hostsFile, ...DELIVER, "--json").ended;
  expect(begun).toMatchObject({ status: 0 });
  const { mayStop, until } = JSON.parse(begun.stdout);
  expect(mayStop).toEqual(["dn22.test"]);
  expect(readFileSync(hostsFile[1], "utf8")).toContain(
    `"maintenanceExpireTimeInMS": ${Date.parse(until)}`,
  );
  expect(await statesOf(22)).toEqual(["In Maintenance", "In Maintenance"]);

  await hdfs.stopDataNodes(addressOf(22));
  expect(await hdfs.run("dfs", "-cat", "/own/patched")).toMatchObject({
    status: 0,
    stdout: "\0".repeat(1024),
  });
  await waitFor("the heartbeats to be missed", async () => {
    const nodes = Object.values(JSON.parse((await hdfs.bean("NameNodeInfo")).LiveNodes));
    return !nodes.some(
      ({ xferaddr, lastContact }) => xferaddr.startsWith(`${addressOf(22)}:`) && lastContact <= 3,
    );
  });
  const ending = applying(folder, ...hostsFile, ...DELIVER, "--rollback");
  await waitFor("topo to wait for the host", () =>
    ending.stderr.includes("No heartbeat from dn22.test"),
  );
  expect(await statesOf(22)).toEqual(["In Maintenance", "In Maintenance"]);
  await hdfs.startDataNode({ address: addressOf(22) });
  expect(await ending.ended).toMatchObject({ status: 0 });
  expect(await statesOf(22)).toEqual(["In Service", "In Service"]);
  expect(readFileSync(hostsFile[1], "utf8")).toBe(HOSTS_JSON);
});

test("a watcher names the open file that holds a decommission up, within 30 seconds", async () => {
  const run = applying(await planned("held", "--drain", "dn12.test"));
  await waitFor("the change to be asked for", () => run.stderr.includes("-refreshNodes"));
  expect(await statesOf(12)).toEqual(["In Service", "In Service"]);
  const open = { replication: 1, favored: [addressOf(12)], blockSize: 1024, leaveOpen: true };
  await hdfs.writeFile("/own/full", { ...open, bytes: 1024 });
  await hdfs.writeFile("/own/half", { ...open, bytes: 512 });
  await deploy(HOSTS_JSON.replace('"dn12.test"', '"dn12.test", "adminState": "DECOMMISSIONED"'));
  await waitFor(
    "the file to be named",
    () => run.stderr.includes("Still open for writing: /own/full"),
    { seconds: 30 },
  );
  expect(await statesOf(12)).toContain("Decommission In Progress");

  // The NameNode does not wait for a block that is not yet full, though it is on this host alone.
  await hdfs.run("debug", "recoverLease", "-path", "/own/full");
  await waitFor("the loss to be named", () => /loses 1 block .* \/own\/half\./.test(run.stderr));
  expect(await statesOf(12)).toEqual(["Decommissioned", "Decommissioned"]);
  expect(run.stdout).toBe("");
  await hdfs.run("debug", "recoverLease", "-path", "/own/half");
  expect(await run.ended).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("You may stop dn12.test."),
  });
});

test("without the hdfs command, the file is not touched", async () => {
  const args = ["apply", await planned("refused", "--drain", "dn12.test"), ...live, ...hostsFile];
  expect(await topo(args, { ...hdfs.env, PATH: hdfs.folder })).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("Cannot run hdfs"),
  });
  expect(readFileSync(hostsFile[1], "utf8")).toBe(HOSTS_JSON);
});

test("machines that the JournalNodes need are decommissioned, but may not stop", async () => {
  const folder = await planned("journal", "--drain", "dn21.test", "dn41.test");
  const { status, stdout } = await applying(folder, ...hostsFile, ...DELIVER, "--json").ended;
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({
    status: 0,
    done: true,
    mayStop: [],
    warnings: [{ code: "quorum-too-small" }],
  });
});
