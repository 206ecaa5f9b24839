import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import {
  addressOf,
  listingOf,
  save,
  savedReport,
  startHosts,
  startOnRacks,
} from "../support/hdfs/racks.mjs";
import { waitFor } from "../support/hdfs-cluster.mjs";
import { topoJson } from "../support/topo-json.mjs";

const KiB = 1024;
const MiB = 2 ** 20;
const PATIENTLY = { timeout: 60_000, interval: 500 };
const QUICK = {
  "dfs.namenode.reconstruction.pending.timeout-sec": 5,
  "dfs.namenode.decommission.interval": 1,
  "dfs.namenode.replication.work.multiplier.per.iteration": 10,
  "dfs.namenode.replication.max-streams": 20,
  "dfs.namenode.replication.max-streams-hard-limit": 40,
};

let hdfs;

const out = () => join(hdfs.folder, "plan");
const plan = async (...args) =>
  topoJson(
    ["plan", "-", "--report", await savedReport(hdfs), "--out", out(), ...args],
    await listingOf(hdfs),
  );

async function exclude(text) {
  save(hdfs, "exclude", text);
  expect((await hdfs.run("dfsadmin", "-refreshNodes")).status).toBe(0);
}

async function adminStateOf(host) {
  const nodes = Object.values(JSON.parse((await hdfs.bean("NameNodeInfo")).LiveNodes));
  return nodes.find(({ xferaddr }) => xferaddr.startsWith(`${addressOf(host)}:`)).adminState;
}

/** The bytes of the block files on each host's disk, which no count of the NameNode's or of topo's enters. */
function bytesOn(...hosts) {
  const files = hosts.flatMap((host) =>
    readdirSync(join(hdfs.folder, "data", addressOf(host)), {
      recursive: true,
      withFileTypes: true,
    }),
  );
  const blocks = files.filter(({ name }) => /^blk_-?\d+$/.test(name));
  return blocks.reduce(
    (sum, { parentPath, name }) => sum + readFileSync(join(parentPath, name)).length,
    0,
  );
}

/** Waits until the NameNode has done all it can, and gives the files that it still waits on. */
async function hangsOn(host, expected) {
  const stuck = async () => {
    const files = (await listingOf(hdfs))
      .split(/^(?=\/)/m)
      .filter((text) => text.includes("DECOMMISSIONING"));
    const short = files.filter((text) => {
      const [, replication, data, parity] = /replication=(\d+)|policy=\w+-(\d+)-(\d+)/.exec(text);
      const target = Number(replication ?? Number(data) + Number(parity));
      return [...text.matchAll(/Live_repl=(\d+)/g)].some(([, live]) => live < target);
    });
    return short.map((text) => text.split(" ")[0]);
  };
  await vi.waitFor(async () => expect(await stuck()).toEqual(expected), PATIENTLY);
  const scans = () => hdfs.log().match(/Checked \d+ blocks and \d+ nodes this tick/g)?.length ?? 0;
  const before = scans();
  await waitFor("the NameNode to look at the host five more times", () => scans() >= before + 5);
  expect([await adminStateOf(host), await stuck()]).toEqual(["Decommission In Progress", expected]);
}

describe("a decommission", () => {
  const HOSTS = [11, 12, 13, 21, 22, 23, 31, 32];

  beforeAll(async () => {
    hdfs = await startOnRacks(HOSTS, QUICK);
    for (const replication of [1, 2, 3]) {
      await hdfs.writeFile(`/copies-${replication}`, {
        bytes: 100 * KiB,
        blockSize: 8 * KiB,
        replication,
        favored: [addressOf(11)],
      });
    }
    await hdfs.writeFile("/coded", { bytes: 12 * MiB, erasureCoding: "XOR-2-1-1024k" });
    // The NameNode may add a replica to a new block and delete the surplus one later. Nothing more
    // changes once the audit is clean and, after that, the disks hold no surplus.
    await vi.waitFor(async () => {
      expect(topoJson(["audit", "-"], await listingOf(hdfs)).exit).toBe(0);
      expect(bytesOn(...HOSTS)).toBe((1 + 2 + 3) * 100 * KiB + 18 * MiB);
    }, PATIENTLY);
  });

  afterAll(() => hdfs?.stop());

  async function allowed() {
    const found = await plan("--drain", addressOf(11), "--drain", addressOf(21));
    expect(found).toMatchObject({ exit: 0, feasible: true, spaceJudged: true });
    const others = HOSTS.filter((host) => host !== 11 && host !== 21);
    const before = bytesOn(...others);

    await exclude(readFileSync(join(out(), "exclude-1.txt"), "utf8"));
    for (const host of [11, 21]) {
      await waitFor(
        `${host} to be decommissioned`,
        async () => (await adminStateOf(host)) === "Decommissioned",
      );
    }
    expect(found.bytes).toBeGreaterThan(300 * KiB);
    // A surplus copy may take a moment to be deleted.
    await vi.waitFor(() => expect(bytesOn(...others) - before).toBe(found.bytes), PATIENTLY);

    await hdfs.stopDataNodes(addressOf(11), addressOf(21));
    await hdfs.waitUntilDead(addressOf(11), addressOf(21));
    expect((await hdfs.run("dfs", "-cat", "/*")).stdout).toHaveLength(300 * KiB + 12 * MiB);
    expect(topoJson(["audit", "-"], await listingOf(hdfs)).exit).toBe(0);
  }

  async function refusedOnTheHostsLeft() {
    await hdfs.writeFile("/wide", { bytes: 3 * MiB, erasureCoding: "RS-3-2-1024k" });
    const listing = await listingOf(hdfs, "/wide");
    const leaving = [12, 13, 22, 23, 31, 32].filter((host) =>
      listing.includes(`${addressOf(host)}:`),
    );
    // One host from each of two racks, so that every rack stays and only the count falls short.
    const hosts = [leaving.find((host) => host < 20), leaving.find((host) => host > 30)];
    const found = await plan("--drain", hosts.map(addressOf).join(","));
    expect(found).toMatchObject({
      exit: 1,
      obstacles: [{ code: "too-few-hosts", files: ["/wide"] }],
    });
    expect(readdirSync(out()).filter((name) => name.startsWith("exclude"))).toEqual([]);

    await exclude(hosts.map((host) => `${addressOf(host)}\n`).join(""));
    await hangsOn(hosts[0], ["/wide"]);
  }

  test("copies the predicted bytes if topo allows it, and hangs on the file that a refusal names", async () => {
    await allowed();
    await refusedOnTheHostsLeft();
  });
});

describe("on two racks, with a new and small host", () => {
  const OLD = [11, 21, 22];
  const BLOCK = MiB / 4;

  beforeAll(async () => {
    hdfs = await startOnRacks(OLD, {
      ...QUICK,
      // Otherwise a DataNode refuses a replica unless it has a further gigabyte free.
      "dfs.datanode.round-robin-volume-choosing-policy.additional-available-space": 0,
      "dfs.balancer.getBlocks.min-block-size": 1,
      // The balancer keeps a lock file open, and a whole block is reserved for that on three hosts.
      "dfs.blocksize": 8 * KiB,
    });
    await hdfs.writeFile("/data", { bytes: 12 * MiB, blockSize: BLOCK });
    await startHosts(hdfs, [12]);
    for (const host of OLD) await hdfs.setCapacity(addressOf(host), 32 * MiB);
    await hdfs.setCapacity(addressOf(12), 8 * MiB);
  });

  afterAll(() => hdfs?.stop());

  test("the balancer brings it what topo predicts, and a decommission refused for its space hangs", async () => {
    const found = await plan("--tolerance", "10", "--throttle", "100MB");
    expect(found).toMatchObject({ exit: 0, spaceJudged: true });
    expect(found.bytes).toBeGreaterThan(MiB);
    await promisify(execFile)(join(out(), "balance.sh"), { env: hdfs.env });
    // The prediction is the least that reaches the threshold, and the balancer aims for the average.
    // It also counts checksums, which add under 1%.
    expect(bytesOn(12) * 1.01).toBeGreaterThanOrEqual(found.bytes);
    expect(bytesOn(12)).toBeLessThan(found.bytes + 0.2 * 8 * MiB);
    // Once the DataNodes have reported their new use, a second plan has nothing left to move.
    await vi.waitFor(
      async () => expect((await plan("--tolerance", "10")).bytes).toBe(0),
      PATIENTLY,
    );

    // The other rack has plenty of room.
    const refused = await plan("--drain", addressOf(11));
    expect(refused).toMatchObject({ exit: 1, obstacles: [{ code: "no-room", files: ["/data"] }] });
    await exclude(addressOf(11));
    await vi.waitFor(() => expect(bytesOn(12)).toBeGreaterThan(7 * MiB), PATIENTLY);
    await hangsOn(11, ["/data"]);
  });
});

describe("on one rack, with a disk that holds more than blocks", () => {
  const OLD = [11, 12];
  const CAPACITY = 32 * MiB;
  const gainOf = ({ hosts }, host) => {
    const { before, after } = hosts.find(({ name }) => name.startsWith(`${addressOf(host)}:`));
    return after.bytes - before.bytes;
  };

  beforeAll(async () => {
    hdfs = await startOnRacks(OLD, {
      ...QUICK,
      "dfs.replication": 2,
      "dfs.blocksize": 8 * KiB,
      "dfs.datanode.round-robin-volume-choosing-policy.additional-available-space": 0,
      "dfs.balancer.getBlocks.min-block-size": 1,
    });
    await hdfs.writeFile("/data", { bytes: 18 * MiB, blockSize: MiB / 4, replication: 2 });
    await startHosts(hdfs, [13, 14]);
    // The hosts share one real disk. What a DataNode sets aside for an open block leaves its
    // DFS Remaining and not its DFS Used, just as another program's file would.
    const reserved = { blockSize: 12 * MiB, replication: 1, favored: [addressOf(14)] };
    await hdfs.writeFile("/open", { bytes: 1, leaveOpen: true, ...reserved });
    for (const host of [...OLD, 13, 14]) await hdfs.setCapacity(addressOf(host), CAPACITY);
  });

  afterAll(() => hdfs?.stop());

  test("the balancer fills the hosts by their free space, as topo predicts", async () => {
    const found = await plan("--tolerance", "5", "--throttle", "100MB");
    expect(found).toMatchObject({ exit: 0, balancer: { countsOtherUse: true } });
    // 48 MiB make 12 for each host, which the last has already. By DFS Used it would get 7 or more.
    expect(gainOf(found, 13)).toBeGreaterThan(10 * MiB);
    expect(gainOf(found, 14)).toBeLessThan(MiB / 4);
    await promisify(execFile)(join(out(), "balance.sh"), { env: hdfs.env });
    for (const host of [13, 14]) {
      expect(Math.abs(bytesOn(host) - gainOf(found, host))).toBeLessThan(0.1 * CAPACITY);
    }
    await vi.waitFor(async () => expect((await plan("--tolerance", "5")).bytes).toBe(0), PATIENTLY);
  });

  test("a file that asks for ten replicas does not hold up a decommission", async () => {
    await hdfs.writeFile("/job.jar", { replication: 10, blockSize: 8 * KiB });
    const found = await plan("--drain", addressOf(11));
    expect(found.exit).toBe(0);
    expect(found.warnings).toContainEqual(
      expect.objectContaining({ code: "fewer-replicas", files: ["/job.jar"] }),
    );
    await exclude(readFileSync(join(out(), "exclude-1.txt"), "utf8"));
    await waitFor("the decommission", async () => (await adminStateOf(11)) === "Decommissioned");

    // A host that has died since its decommission stays in the next exclude file.
    await hdfs.stopDataNodes(addressOf(11));
    await hdfs.waitUntilDead(addressOf(11));
    const { excluded } = await plan("--drain", addressOf(12));
    expect(excluded).toEqual([expect.stringContaining(`${addressOf(11)}:`)]);
  });
});
