// topo pointed at real NameNodes. A failover is in rolling-restart.test.ts.
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openHdfs } from "@topo/connect";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  addressOf,
  rackSettings,
  save,
  savedReport,
  startOnRacks,
} from "../support/hdfs/racks.mjs";
import { startHdfs } from "../support/hdfs-cluster.mjs";
import { topo } from "../support/topo-async.mjs";

const HOSTS = [11, 12, 21, 22, 31, 32];
const FLAGS = ["-files", "-blocks", "-racks", "-openforwrite", "-replicaDetails", "-maintenance"];

/** Without times, names of inputs and free space, or an export's caveat about snapshots. */
function findings({ status, json }) {
  const varies = ["listedAt", "listings", "used", "caveat"];
  const text = JSON.stringify(json, (key, value) => (varies.includes(key) ? undefined : value));
  return { status, ...JSON.parse(text.replace(/ \(not counting snapshots.*?\)/, "")) };
}

test("both routes answer as exports do, and change nothing", async () => {
  const hdfs = await startOnRacks(HOSTS, { "dfs.namenode.redundancy.interval.seconds": 3600 });
  onTestFinished(() => hdfs.stop());
  const live = ["--namenode", hdfs.url];
  const odd = "/odd?delete=1;move=1 é#+%";
  await hdfs.writeFile("/data/a", { bytes: 8192, blockSize: 1024, replication: 3 });
  await hdfs.writeFile(`${odd}/b`, { replication: 3 });

  async function compared(command, ...args) {
    const listing = save(hdfs, "fsck.txt", (await hdfs.run("fsck", "/", ...FLAGS)).stdout);
    const exported = await topo([
      command,
      listing,
      "--report",
      await savedReport(hdfs),
      ...args,
      "--json",
    ]);
    const onWeb = await topo([command, ...live, ...args, "--json"]);
    const byTools = await topo(
      [command, "--namenode", "hdfs", "--tools", "--conf", hdfs.confFolder, ...args, "--json"],
      hdfs.env,
    );
    expect(onWeb.stderr).toContain("from its web port");
    expect(byTools.stderr).toContain("through hdfs");
    expect(findings(onWeb)).toEqual(findings(exported));
    expect(findings(byTools)).toEqual(findings(exported));
    return onWeb.json;
  }
  expect(await compared("audit")).toMatchObject({ ok: true, blocks: 9 });
  expect((await compared("restart")).batches).toHaveLength(3);

  const facts = await (await (await openHdfs([hdfs.url])).read()).facts();
  expect(facts).toMatchObject([
    {
      settings: { "dfs.namenode.maintenance.replication.min": "1" },
      storageTypes: { DISK: { hosts: 6 } },
    },
  ]);

  const rows = HOSTS.slice(1).map(
    (host) => `${addressOf(host)} /rack${host === 22 ? 3 : Math.floor(host / 10)}\n`,
  );
  const checked = await topo([
    "check",
    "--table",
    save(hdfs, "table", rows.join("")),
    ...live,
    "--json",
  ]);
  expect(checked.status).toBe(1);
  expect(
    checked.json.findings
      .filter(({ severity }) => severity === "error")
      .map(({ code, line }) => [code, line])
      .sort(),
  ).toEqual([
    ["cluster-differs", 3],
    ["unmapped-host", undefined],
  ]);
  const agreed = HOSTS.map(
    (host) => `${addressOf(host)} dn${host}.test /rack${Math.floor(host / 10)}\n`,
  );
  const table = ["--table", save(hdfs, "table", agreed.join(""))];
  expect((await topo(["check", ...table, ...live, "--json"])).json.findings).toEqual([]);
  expect((await topo(["check", "--conf", hdfs.confFolder, "--namenode", "hdfs"])).status).toBe(0);
  expect((await topo(["resolve", ...live, "dn21.test", addressOf(32)])).stdout).toBe(
    "/rack2\n/rack3\n",
  );
  expect((await topo(["print", ...live, "--json"])).json.hosts).toHaveLength(6);

  const wrongPort = await topo(["audit", "--namenode", hdfs.url.replace("9870", "8020")]);
  expect(wrongPort).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("RPC port"),
  });
  await hdfs.run("dfs", "-chmod", "700", "/data");
  const stranger = await topo(["audit", ...live], { ...process.env, HADOOP_USER_NAME: "guest" });
  expect(stranger).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Permission denied.*superuser/),
  });

  await hdfs.run("dfsadmin", "-safemode", "enter");
  const inSafeMode = await topo(["audit", ...live, "--fail", "/rack1", "--json"]);
  expect(inSafeMode.json).toMatchObject({
    ok: false,
    failure: { safe: false },
    doubts: [{ code: "safe-mode" }],
  });
  await hdfs.run("dfsadmin", "-safemode", "leave");

  await hdfs.writeFile(`${odd}/lost`, { replication: 1, favored: [addressOf(11)] });
  await hdfs.writeFile("/data/single", { replication: 1, favored: [addressOf(21)] });
  await hdfs.stopDataNodes(addressOf(11));
  await hdfs.waitUntilDead(addressOf(11));
  // The NameNode places at random, so besides /data/single any block may be left on rack2 alone.
  const lists = (await hdfs.run("fsck", "/", ...FLAGS)).stdout.match(/\[\/rack.*\]/g);
  const onRack2Alone = lists.filter((list) => !/\/rack[13]\//.test(list));
  expect(onRack2Alone.length).toBeGreaterThan(0);
  expect(await compared("audit", "--fail", ...[21, 22].map(addressOf))).toMatchObject({
    ok: false,
    missing: 1,
    lost: onRack2Alone.length,
  });
  const merged = HOSTS.map((host) => `${addressOf(host)} /rack${host === 12 ? 1 : 2}\n`);
  await hdfs.writeFile("/data/pair", { replication: 2, favored: [21, 31].map(addressOf) });
  const repair = await topo([
    "repair",
    ...live,
    "--table",
    save(hdfs, "table", merged.join("")),
    "--json",
  ]);
  expect(repair.json.moves.length).toBeGreaterThan(0);
  const { json } = await topo(["audit", ...live, "--path", odd, "--json"]);
  expect(json).toMatchObject({ blocks: 2, missing: 1, scope: { paths: [odd] } });
  const smuggled = await topo(["audit", ...live, "--path", "/&delete=1"]);
  expect(smuggled).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/&amp;delete=1' does not exist/),
  });
  expect((await hdfs.run("dfs", "-test", "-e", `${odd}/lost`)).status).toBe(0);
});

describe("an HA pair with two of its three JournalNodes on the DataNodes of /rack1", () => {
  const folder = mkdtempSync(join(tmpdir(), "topo-live-"));
  let hdfs;
  let rpcHost;
  let table;
  beforeAll(async () => {
    const hosts = [11, 12, 21, 31];
    hdfs = await startHdfs({
      settings: rackSettings({ folder }),
      dataNodes: hosts.map((host) => ({ address: addressOf(host) })),
      journalNodes: [11, 12, 21].map(addressOf),
    });
    await hdfs.writeFile("/data/kept", { replication: 4 });
    await hdfs.writeFile("/data/gone", { replication: 1, favored: [addressOf(31)] });
    await hdfs.run("dfsadmin", "-allowSnapshot", "/data");
    for (const name of ["one", "two"]) await hdfs.run("dfs", "-createSnapshot", "/data", name);
    await hdfs.run("dfs", "-rm", "-skipTrash", "/data/gone");
    rpcHost = new URL(hdfs.url).hostname;
    const rows = hosts.map((host) => `${addressOf(host)} /rack${Math.floor(host / 10)}\n`);
    table = (rack) => ["--table", save(hdfs, "table", `${rows.join("")}${rpcHost} ${rack}\n`)];
  });
  afterAll(async () => {
    await hdfs?.stop();
    rmSync(folder, { recursive: true });
  });
  const run = async (command, target, ...args) =>
    (await topo([command, "--namenode", ...target, ...args, "--json"], hdfs.env)).json;
  const prod = () => ["prod", "--conf", hdfs.confFolder];
  const reasons = ({ failure }) => JSON.stringify(failure);

  test("that rack may not stop, however the cluster is named, while another may", async () => {
    const standby = `hdfs://${rpcHost}:8021`;
    const targets = [prod(), [...prod(), "--tools"], [hdfs.url], [standby]];
    for (const target of [...targets, [standby, "--conf", hdfs.confFolder]]) {
      const audit = await run("audit", target, "--fail", addressOf(11), addressOf(12));
      expect(audit).toMatchObject({ doubts: [], lost: 0, failure: { safe: false } });
      expect(reasons(audit)).toMatch(/JournalNodes of .* would lose the majority/);
    }
    const fail = (rack) => run("audit", prod(), ...table("/masters"), "--fail", rack);
    expect(reasons(await fail("/rack1"))).toMatch(/JournalNodes of .* would lose the majority/);
    expect((await fail("/rack2")).failure.safe).toBe(true);
  });

  test("a drain of that rack says that its machines must stay on", async () => {
    const { keepOn, warnings } = await run("plan", prod(), "--drain", "/rack1");
    expect(keepOn.map((name) => name.split(":")[0])).toEqual([addressOf(11), addressOf(12)]);
    expect(JSON.stringify(warnings)).toMatch(/must stay on.*JournalNodes of/);
  });

  test("a script tells where NameNodes on machines of their own stand", async () => {
    const script = `#!/bin/sh
for host; do
  case $host in
    127.0.0.[123]?) echo "/rack$((\${host##*.} / 10))" ;;
    *) echo /masters ;;
  esac
done`;
    const file = save(hdfs, "racks.sh", script);
    chmodSync(file, 0o755);
    const isSafe = async (...source) =>
      (await run("audit", [hdfs.url], ...source, "--fail", "/rack2")).failure.safe;
    expect([await isSafe(), await isSafe("--script", file)]).toEqual([false, true]);
  });

  test("the rack of both NameNodes may not stop", async () => {
    const audit = await run("audit", prod(), ...table("/rack2"), "--fail", "/rack2");
    expect(audit.failure.safe).toBe(false);
    expect(reasons(audit)).toMatch(/too few of the NameNodes/);
  });

  test("a block that only snapshots hold counts, and once", async () => {
    const listing = await hdfs.run(
      "fsck",
      "/data/.snapshot/one/gone",
      "-files",
      "-blocks",
      "-racks",
    );
    const holder = /\/rack\d\/([\d.]+)/.exec(listing.stdout)[1];
    for (const target of [prod(), [...prod(), "--tools"]]) {
      expect(await run("audit", target, "--fail", holder)).toMatchObject({
        blocks: 2,
        lost: 1,
        doubts: [],
        scope: { paths: ["/"] },
        failure: { safe: false },
      });
    }
  });
});
