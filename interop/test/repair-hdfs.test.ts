import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import {
  addressOf,
  listingOf,
  savedReport,
  startHosts,
  startOnRacks,
} from "../support/hdfs/racks.mjs";
import { waitFor } from "../support/hdfs-cluster.mjs";
import { topoJson } from "../support/topo-json.mjs";

const NAMES = ['d/it\'s <&> "so"', "$(a) `b`; * [1] {x,y} ?\\ 100%+#", "机架\nsecond line"];
const TWO_BLOCKS = { bytes: 2048, blockSize: 1024 };
const MiB = 2 ** 20;

let hdfs;

const misplacedIn = (listing) => listing.match(/policy is violated/g)?.length ?? 0;
const replicationsIn = async (path) =>
  [...(await listingOf(hdfs, path)).matchAll(/replication=(\d+),/g)].map(([, count]) =>
    Number(count),
  );
const spread = (path) =>
  waitFor(`the blocks of ${path} to spread`, async () => {
    const listing = await listingOf(hdfs, path);
    return misplacedIn(listing) === 0 && listing;
  });

async function planFor(path, ...args) {
  const script = join(hdfs.folder, `${path}.sh`);
  const inputs = ["-", "--report", await savedReport(hdfs)];
  const plan = topoJson(
    ["repair", ...inputs, "--out", script, ...args],
    await listingOf(hdfs, path),
  );
  return { ...plan, script };
}

/** In a process group of its own, as a terminal runs it. */
function start(script, settings) {
  const env = { ...hdfs.env, LC_ALL: "C.UTF-8", TOPO_PAUSE: "0", ...settings };
  const child = spawn(script, {
    env,
    cwd: hdfs.folder,
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]);
  return { pid: child.pid, result: ended.then(([[status], stderr]) => ({ status, stderr })) };
}

// When racks are added, the NameNode does not look again at what was written without them.
beforeAll(async () => {
  hdfs = await startOnRacks([11, 12, 13, 14, 15, 21], {
    "dfs.namenode.reconstruction.pending.timeout-sec": 3,
  });
  await hdfs.stopDataNodes(addressOf(21));
  await hdfs.waitUntilDead(addressOf(21));
  await waitFor("the dead rack to leave the NameNode's tree", async () =>
    /Number of racks:\s+1/.test(await listingOf(hdfs)),
  );
  for (const folder of ["replicate", "setrep", "untouched"]) {
    for (const name of NAMES) await hdfs.writeFile(`/${folder}/${name}`, TWO_BLOCKS);
  }
  for (const name of ["stopped/a", "stopped/b", "stopped/deleted", "stuck/a"])
    await hdfs.writeFile(`/${name}`);
  for (let at = 0; at < 30; at++) await hdfs.writeFile(`/many/d${at % 2}/f${at}`);
  await hdfs.writeFile("/replicate/open", { bytes: 2500, blockSize: 1024, leaveOpen: true });
  await hdfs.writeFile("/coded/group", { bytes: 3 * MiB, erasureCoding: "RS-3-2-1024k" });
  const faults = async () => (await listingOf(hdfs)).match(/.*(?:Live_repl=[124]|is violated).*/g);
  await vi.waitFor(async () => expect(await faults()).toBeNull(), {
    timeout: 30_000,
    interval: 500,
  });
  await startHosts(hdfs, [21, 22, 31, 32]);
});

afterAll(() => hdfs?.stop());

test.each([
  ["replicate", 8],
  ["setrep", 6],
])("the script of --method %s mends its files and no others", async (method, faults) => {
  const plan = await planFor(`/${method}`, "--method", method);
  expect(misplacedIn(await listingOf(hdfs, `/${method}`))).toBe(faults);
  expect([plan.exit, plan.moves.length, plan.lowerBound]).toEqual([0, faults, faults]);

  expect(await start(plan.script).result).toEqual({ status: 0, stderr: "" });
  expect(topoJson(["audit", "-"], await spread(`/${method}`)).exit).toBe(0);
  expect(new Set(await replicationsIn(`/${method}`))).toEqual(new Set([3]));
  expect(misplacedIn(await listingOf(hdfs, "/untouched"))).toBe(6);
});

test("many files take one run of fsck for each directory", async () => {
  const plan = await planFor("/many");
  expect(plan.commands).toEqual(["hdfs fsck /many/d0 -replicate", "hdfs fsck /many/d1 -replicate"]);
  expect((await start(plan.script).result).status).toBe(0);
  await spread("/many");
});

test("an erasure-coded file is spread by writing it again, and not by the NameNode", async () => {
  const plan = await planFor("/coded");
  expect(plan).toMatchObject({ exit: 1, complete: false, rewrite: ["/coded/group"], steps: [] });
  expect(plan.moves).toHaveLength(3);
  expect(await start(plan.script).result).toEqual({
    status: 1,
    stderr: expect.stringContaining("\n/coded/group\n"),
  });

  await hdfs.run("fsck", "/coded", "-replicate");
  // fsck is content once each rack has a part. The first rack then usually keeps more than the two
  // that the group can lose, but a NameNode that has had to try again may have moved more.
  const racksIn = (listing) => listing.match(/(?<=blk_-\d+:)\/rack\d/g);
  const listing = await waitFor("the group to settle on three racks", async () => {
    const found = await spread("/coded");
    return racksIn(found).length === 5 && found;
  });
  const racks = racksIn(listing);
  const fullest = Math.max(...racks.map((rack) => racks.filter((other) => other === rack).length));
  const again = topoJson(["repair", "-", "--report", await savedReport(hdfs)], listing);
  expect([fullest, again.rewrite, again.exit]).toBeOneOf([
    [3, ["/coded/group"], 1],
    [2, [], 0],
  ]);

  for (const command of [
    "ec -setPolicy -path /coded -policy RS-3-2-1024k",
    "dfs -cp -p /coded/group /coded/group.new",
    "dfs -rm /coded/group",
    "dfs -mv /coded/group.new /coded/group",
  ]) {
    expect(await hdfs.run(...command.split(" "))).toMatchObject({ status: 0 });
  }
  expect(await listingOf(hdfs, "/coded")).toContain("policy=RS-3-2");
  expect(await planFor("/coded")).toMatchObject({ exit: 0, moves: [], rewrite: [] });
});

test("a script that is interrupted, and then killed, leaves no replication raised", async () => {
  const { script } = await planFor("/stopped", "--method", "setrep");
  const raised = () =>
    waitFor("the replication to rise", async () =>
      (await replicationsIn("/stopped")).every((count) => count === 4),
    );

  const first = start(script);
  await raised();
  process.kill(-first.pid, "SIGINT");
  expect(await first.result).toMatchObject({ status: 1 });
  expect(await replicationsIn("/stopped")).toEqual([3, 3, 3]);

  const second = start(script);
  await raised();
  process.kill(-second.pid, "SIGKILL");
  await second.result;
  expect(await replicationsIn("/stopped")).toEqual([4, 4, 4]);

  await hdfs.run("dfs", "-rm", "/stopped/deleted");
  const { stderr } = await start(script).result;
  expect(stderr).toContain("Skipped 1 of 3 files");
  expect(await replicationsIn("/stopped")).toEqual([3, 3]);
  expect(existsSync(`${script}.state`)).toBe(false);
  await spread("/stopped");
});

test("copies that never come are given up on, and the replication is set back", async () => {
  const { script } = await planFor("/stuck", "--method", "setrep");
  await hdfs.restartNameNode({ "dfs.namenode.redundancy.interval.seconds": 3600 });
  await waitFor(
    "the tools to connect again",
    async () => (await hdfs.run("dfs", "-ls", "/")).status === 0,
  );
  const { status, stderr } = await start(script, { TOPO_WAIT: "10" }).result;
  expect([status, stderr]).toEqual([1, expect.stringContaining("Gave up on /stuck/a")]);
  expect(await replicationsIn("/stuck")).toEqual([3]);
});
