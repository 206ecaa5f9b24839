import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { addressOf, listingOf, save, savedReport, startOnRacks } from "../support/hdfs/racks.mjs";
import { startHdfs, waitFor } from "../support/hdfs-cluster.mjs";
import { topoJson } from "../support/topo-json.mjs";

const RACKS = {
  "/dc1/rack1": ["127.0.0.11", "127.0.0.12", "127.0.0.13"],
  "/dc1/rack2": ["127.0.0.21", "127.0.0.22"],
  "/dc1/rack3": ["127.0.0.31", "127.0.0.32"],
};
const [RACK1, RACK2, RACK3] = Object.values(RACKS);
const MiB = 2 ** 20;

let hdfs;

const dataNodes = (addresses) => addresses.map((address) => ({ address }));
const audit = (listing, ...args) => topoJson(["audit", "-", ...args], listing);
const fsckOf = async (path, ...flags) =>
  (await hdfs.run("fsck", path, "-files", "-blocks", ...flags)).stdout;
const fsck = (...flags) => fsckOf("/", ...flags);

function saveTable() {
  const rows = Object.entries(RACKS).flatMap(([rack, hosts]) =>
    hosts.map((host) => `${host} ${rack}\n`),
  );
  return save(hdfs, "topology.data", rows.join(""));
}

function switchRacksOn() {
  return hdfs.restartNameNode({
    "net.topology.node.switch.mapping.impl": "org.apache.hadoop.net.TableMapping",
    "net.topology.table.file.name": saveTable(),
  });
}

function groupsIn(listing) {
  return listing.split(/^(?=\/)/m).flatMap((file) => {
    const [, data, parity] = /policy=\w+-(\d+)-(\d+)-/.exec(file)?.map(Number) ?? [];
    const groups = [...file.matchAll(/(blk_-\d+)_\d+ len=(\d+) Live_repl=\d+\s+\[(.*)\]/g)];
    return groups.map(([, block, bytes, parts]) => {
      const racks = parts.match(/\/rack\d+\//g) ?? [];
      const isCrowded = racks.some(
        (rack) => racks.filter((other) => other === rack).length > parity,
      );
      return {
        block,
        racks,
        data,
        parity,
        needed: Math.min(data, Math.ceil(bytes / MiB)),
        isCrowded,
      };
    });
  });
}

/** Groups with more parts in a rack than they can spare, where there are racks enough for them. */
function crowdedGroupsIn(listing) {
  const rackCount = Number(/Number of racks:\s+(\d+)/.exec(listing)[1]);
  return groupsIn(listing)
    .filter(({ isCrowded, needed, parity }) => isCrowded && rackCount * parity >= needed + parity)
    .map(({ block }) => block);
}

/** Whole groups that are shorter than a stripe and outlast any rack. To topo they are no fault. */
function settledGroupsIn(listing) {
  return groupsIn(listing)
    .filter(
      ({ racks, data, needed, parity, isCrowded }) =>
        racks.length === needed + parity && !isCrowded && needed < data,
    )
    .map(({ block }) => block);
}

/** The blocks that fsck's own warnings and marks name, read without topo. */
function verdictsIn(listing) {
  const named = (pattern) => [...listing.matchAll(pattern)].map(([, block]) => block);
  const gone = new Set([
    ...named(/(blk_-?\d+)_\d+ len=\d+ MISSING!/g),
    ...named(/CORRUPT blockpool \S+ block (blk_-?\d+)/g),
  ]);
  const readable = (pattern) => named(pattern).filter((block) => !gone.has(block)).length;
  // fsck accepts a group that has a part in every rack, however many one rack holds.
  const misplaced = new Set([
    ...named(/policy is violated for \S+:(blk_-?\d+)/g),
    ...crowdedGroupsIn(listing),
  ]);
  for (const block of settledGroupsIn(listing)) misplaced.delete(block);
  const counts = {
    blocks: named(/\(validated\):\t(\d+)/g).reduce((sum, count) => sum + Number(count), 0),
    misReplicated: [...misplaced].filter((block) => !gone.has(block)).length,
    underReplicated: readable(/Under replicated \S+:(blk_-?\d+)/g),
    missing: gone.size,
  };
  return { gone: [...gone].sort(), counts };
}

// An audit that leans on these lines would agree with fsck whatever its own rules said.
const withoutViolations = (listing) =>
  listing.replace(/ Replica placement policy is violated.*/g, "");

describe("data written before racks were switched on", () => {
  let preview;

  beforeAll(async () => {
    hdfs = await startHdfs({
      settings: { "dfs.namenode.redundancy.interval.seconds": 3600 },
      dataNodes: dataNodes([...RACK1, ...RACK2, ...RACK3]),
    });
    const blocks = (count) => ({ bytes: count * 1024, blockSize: 1024 });
    await hdfs.writeFile("/a/one rack, 3 block(s) [1].csv", { ...blocks(3), favored: RACK1 });
    await hdfs.writeFile("/a/机架\nsecond line", { ...blocks(1), favored: RACK1 });
    await hdfs.writeFile("/a/spread", blocks(12));
    await hdfs.writeFile("/a/rotting", { bytes: 777, favored: [RACK1[0], RACK1[1], RACK2[0]] });
    await hdfs.writeFile("/a/empty", { bytes: 0 });
    for (const replication of [1, 2, 10]) {
      await hdfs.writeFile(`/b/copies-${replication}`, { ...blocks(6), replication });
    }
    for (const erasureCoding of ["RS-3-2-1024k", "XOR-2-1-1024k"]) {
      // Less than one cell, less than one stripe of RS-3-2, and several groups.
      for (const bytes of [100, MiB + 1, 13 * MiB]) {
        await hdfs.writeFile(`/${erasureCoding}/${bytes}`, { bytes, erasureCoding });
      }
    }
    const before = await fsck("-racks");
    expect(audit(before)).toMatchObject({ ...verdictsIn(before).counts, misReplicated: 0 });
    preview = audit(before, "--table", saveTable());
    await switchRacksOn();
    const replicasIn = (listing) => listing.match(/\/127\.0\.0\.\d+:/g)?.length;
    await waitFor(
      "every replica",
      async () => replicasIn(await fsck("-racks")) === replicasIn(before),
    );
  });

  afterAll(() => hdfs?.stop());

  test("the counts are fsck's own, in every form of the listing, and as previewed", async () => {
    const report = await savedReport(hdfs);
    const jmx = save(hdfs, "jmx.json", await hdfs.jmx("NameNodeInfo"));
    const listing = await fsck("-racks");
    const locations = withoutViolations(await fsck("-locations"));
    const { counts } = verdictsIn(listing);
    expect(counts.misReplicated).toBeGreaterThanOrEqual(4);
    expect(counts.underReplicated).toBe(6);
    for (const found of [
      preview,
      audit(listing),
      audit(withoutViolations(await fsck("-racks", "-replicaDetails", "-upgradedomains"))),
      audit(locations, "--table", saveTable()),
      audit(locations, "--report", report),
      audit(locations, "--report", jmx),
    ]) {
      expect(found).toMatchObject({ exit: 1, ...counts, lostIfRackFails: preview.lostIfRackFails });
    }
  });

  test.each([
    [[], /none is listed/],
    [["-files"], /blocks are not listed/],
    [["-files", "-blocks"], /name no hosts/],
    [["-blocks", "-racks"], /none is listed/],
  ])("fsck / %j is refused with the right command", async (flags, cause) => {
    const { stdout } = await hdfs.run("fsck", "/", ...flags);
    expect(() => audit(stdout)).toThrow(cause);
    expect(() => audit(stdout)).toThrow("hdfs fsck / -files -blocks -racks");
  });

  test("stopping a rack loses exactly the blocks predicted, one with a corrupt replica too", async () => {
    const [, name] = /(blk_\d+)_\d+ len=777 /.exec(await fsck());
    const disk = join(hdfs.folder, "data", RACK2[0]);
    const replica = readdirSync(disk, { recursive: true }).find((file) => basename(file) === name);
    writeFileSync(join(disk, replica), Buffer.alloc(777, 1));
    await waitFor("a reader to meet the corrupt replica", async () => {
      await hdfs.run("dfs", "-cat", "/a/rotting");
      return (await fsck()).includes("len=777 Live_repl=2");
    });

    const plain = await fsck("-racks");
    const vague = audit(plain, "--fail", "/dc1/rack1");
    expect(vague).toMatchObject(verdictsIn(plain).counts);
    expect(vague.failure.doubts).toMatchObject([{ code: "unverified-replicas" }]);

    const exact = audit(
      await fsck("-racks", "-replicaDetails"),
      "--fail",
      "/dc1/rack1",
      "--list-lost",
    );
    const predicted = exact.failure.lostBlocks.map(({ block }) => block).sort();
    expect(predicted).toContain(name);
    expect(exact.failure.lostBlocks.map(({ file }) => file)).toContain("/a/机架\nsecond line");
    expect([exact.lost, exact.lostIfRackFails["/dc1/rack1"]]).toEqual([
      vague.lost + 1,
      predicted.length,
    ]);

    await hdfs.stopDataNodes(...RACK1);
    await hdfs.waitUntilDead(...RACK1);
    const after = await fsck("-racks");
    expect(verdictsIn(after).gone).toEqual(predicted);
    expect(audit(withoutViolations(after))).toMatchObject({
      ...verdictsIn(after).counts,
      corrupt: 1,
    });

    const report = await savedReport(hdfs);
    expect(audit(plain, "--report", report).missing).toBe(vague.lost);
  });

  test("open files are read when listed, and bar a yes when not", async () => {
    const open = { leaveOpen: true };
    await hdfs.writeFile("/open/log", { ...open, bytes: 2500, blockSize: 1024 });
    await hdfs.writeFile("/open/new", { ...open, bytes: 10 });
    await hdfs.writeFile("/open/closed");
    await hdfs.writeFile("/open/ec/log", {
      ...open,
      bytes: 3 * MiB,
      erasureCoding: "XOR-2-1-1024k",
    });

    const listing = await fsckOf("/open", "-racks", "-openforwrite");
    const host = /127\.0\.0\.\d+:\d+/.exec(
      (await fsckOf("/open/closed", "-racks")).split("len=")[1],
    )[0];
    expect(audit(listing, "--fail", host)).toMatchObject({
      ...verdictsIn(listing).counts,
      open: 3,
      failure: { safe: true },
    });
    expect(audit(await fsckOf("/open", "-racks"), "--fail", host)).toMatchObject({
      exit: 1,
      lost: 0,
      failure: { doubts: [{ code: "unlisted-open-files" }] },
    });
  });

  test("replicas on a host that is being decommissioned count as fsck counts them", async () => {
    const exclude = save(hdfs, "exclude", `${RACK3[0]}\n`);
    await hdfs.restartNameNode({ "dfs.hosts.exclude": exclude }, { wait: false });
    const detailed = await waitFor("the DataNodes to report", async () => {
      const listing = await fsckOf("/b/copies-10", "-racks", "-replicaDetails");
      return listing.match(/Live_repl=3 .*DECOMMISSIONING/g)?.length === 6 && listing;
    });
    for (const listing of [
      detailed,
      await fsck("-racks"),
      await fsck("-racks", "-replicaDetails"),
    ]) {
      expect(audit(listing)).toMatchObject(verdictsIn(listing).counts);
    }
  });
});

describe("an unwell cluster, with open files, a dead DataNode and one decommissioning", () => {
  const FILES = {
    "/kept": { favored: [12, 21, 22], bytes: 3000, blockSize: 1024 },
    "/short": { favored: [11, 13, 32], bytes: 1000 },
    "/leaving": { favored: [31, 21], bytes: 1000 },
    "/ec/group": { bytes: 3 * MiB, erasureCoding: "RS-3-2-1024k" },
    "/open/long": { favored: [12, 13, 22], bytes: 2500, blockSize: 1024, leaveOpen: true },
    "/open/new": { favored: [13, 21], bytes: 10, leaveOpen: true },
  };
  const LIVE = [12, 13, 21, 22, 31, 32].map(addressOf);

  async function unreadable() {
    const paths = [];
    for (const [path, { bytes }] of Object.entries(FILES)) {
      if ((await hdfs.run("dfs", "-cat", path)).stdout.length !== bytes) paths.push(path);
    }
    return paths;
  }

  async function whileStopped(addresses, work) {
    await hdfs.stopDataNodes(...addresses);
    const result = await work();
    for (const address of addresses) await hdfs.startDataNode({ address });
    return result;
  }

  let listing;
  let report;

  beforeAll(async () => {
    hdfs = await startOnRacks([11, 12, 13, 21, 22, 31, 32], {
      "dfs.namenode.redundancy.interval.seconds": 3600,
      // A reader gives up at once on a block that it cannot get.
      "dfs.client.retry.window.base": 1,
      "ipc.client.connect.max.retries": 0,
    });
    for (const [path, { favored, ...file }] of Object.entries(FILES)) {
      await hdfs.writeFile(path, {
        ...file,
        replication: favored?.length,
        favored: favored?.map(addressOf),
      });
    }
    save(hdfs, "exclude", `${addressOf(31)}\n`);
    await hdfs.run("dfsadmin", "-refreshNodes");
    await hdfs.stopDataNodes(addressOf(11));
    await hdfs.waitUntilDead(addressOf(11));
    listing = await listingOf(hdfs);
    report = await savedReport(hdfs);
  });

  afterAll(() => hdfs?.stop());

  test("the most hosts that topo lets stop leave every byte readable", async () => {
    expect(listing).toMatch(/DECOMMISSIONING/);
    expect(audit(listing, "--report", report)).toMatchObject({ exit: 1, open: 2, missing: 0 });
    const isAllowed = (hosts) =>
      audit(listing, "--report", report, "--fail", ...hosts).failure.safe;
    for (const order of [LIVE, LIVE.toReversed()]) {
      const allowed = [];
      for (const host of order) if (isAllowed([...allowed, host])) allowed.push(host);
      expect(allowed).not.toEqual([]);
      expect(await whileStopped(allowed, unreadable), `${allowed}`).toEqual([]);
    }
  });

  test("so does each restart batch", async () => {
    const { batches } = topoJson(["restart", "-", "--report", report], listing);
    expect(batches.length).toBeGreaterThan(1);
    for (const batch of batches) {
      const addresses = batch.map((name) => name.split(":")[0]);
      expect(await whileStopped(addresses, unreadable), `${batch}`).toEqual([]);
    }
  });

  test("and the hosts of a block that is being written are rightly refused", async () => {
    const hosts = FILES["/open/new"].favored.map(addressOf);
    const { failure } = audit(listing, "--report", report, "--fail", ...hosts, "--list-lost");
    expect(failure.lostBlocks.map(({ file }) => file)).toContain("/open/new");
    expect(await whileStopped(hosts, unreadable)).toContain("/open/new");
  });
});
