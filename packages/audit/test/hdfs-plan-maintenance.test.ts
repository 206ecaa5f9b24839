import { describe, expect, test } from "vitest";
import { planChange, planSummary } from "../src/index";
import {
  coded,
  codesOf,
  file,
  MiB,
  name,
  plan,
  planOn,
  reportOf,
  roomy,
} from "./hdfs-plan-support";
import { codeOf, fsckText } from "./support";

const HOSTS = roomy(11, 12, 13, 21, 22, 23, 31, 32, 33, 41);
const JSON_HOSTS = {
  "dfs.namenode.hosts.provider.classname":
    "org.apache.hadoop.hdfs.server.blockmanagement.CombinedHostFileManager",
};
const configured = (settings) => ({ nameNodes: [{ settings: { ...JSON_HOSTS, ...settings } }] });
const leastLive = (count) => configured({ "dfs.namenode.maintenance.replication.min": `${count}` });
const maintain = (files, hosts, options = {}, changes = {}) =>
  plan(files, HOSTS, { maintain: hosts.map(name), maintenanceSeconds: 7200, ...options }, changes);

describe("maintenance", () => {
  const FILES = [file("/a", 4, [11, 21, 22]), file("/one", 2, [11])];

  test("copies only the blocks that would have no live replica", async () => {
    const found = await maintain(FILES, [11]);
    expect(found).toMatchObject({ feasible: true, replicas: 2, bytes: 200 * MiB, drained: [] });
    expect(planSummary(found)[0]).toBe(
      `YES, 1 host (${name(11)}) can go into maintenance for 2 h.`,
    );
  });

  test("copies as much as the NameNode's minimum asks for, but no more than a file does", async () => {
    expect((await maintain(FILES, [11, 21], leastLive(2))).replicas).toBe(4 + 2);
    expect(codesOf((await maintain(FILES, [11], leastLive(0))).obstacles)).toEqual([
      "no-live-replica",
    ]);
  });

  test("warns of replicas that the listing lacks, and refuses if none would be copied", async () => {
    const codesWith = async (count) => {
      const found = await maintain([FILES[0]], [11], leastLive(count), { 11: { blocks: 40 } });
      return [found.warnings, found.obstacles].map(codesOf);
    };
    expect(await codesWith(1)).toEqual([["unlisted-replicas"], []]);
    expect(await codesWith(0)).toEqual([[], ["unlisted-replicas"]]);
  });

  test("is refused, as by topo apply, for a provider of hosts that is not Hadoop's", async () => {
    const own = configured({ "dfs.namenode.hosts.provider.classname": "com.example.Hosts" });
    expect(codesOf((await maintain(FILES, [11], own)).obstacles)).toEqual(["plain-hosts-file"]);
  });

  test("tells two DataNodes of one host name apart", async () => {
    const twins = { 11: { hostname: "dn" }, 12: { hostname: "dn" } };
    expect(planSummary(await maintain(FILES, [11], {}, twins))[0]).toContain(name(11));
  });

  test("keeps as many parts of a coded group as reading takes", async () => {
    const files = [coded("/c", [11, 12, 13, 21, 22, 23, 31, 32, 33])];
    expect(await maintain(files, [11, 12, 13])).toMatchObject({ feasible: true, replicas: 0 });
    expect(await maintain(files, [11, 12, 13, 21])).toMatchObject({ feasible: true, replicas: 1 });
    const refused = await maintain(files, [11, 12, 13, 21, 22]);
    expect(codesOf(refused.obstacles)).toEqual(["too-few-hosts"]);
  });

  test("says what one more failure would cost", async () => {
    const files = [file("/a", 4, [11, 21, 22]), file("/b", 3, [11, 21, 31]), file("/c", 9, [33])];
    const costOf = async (hosts) => (await maintain(files, hosts)).maintenance;
    expect(await costOf([11])).toMatchObject({
      worstHost: undefined,
      worstRack: { name: "/r2", blocks: 4 },
    });
    expect((await costOf([11, 21])).worstHost).toEqual({ name: name(22), blocks: 4 });
    expect(await costOf([31])).toMatchObject({ worstHost: undefined, worstRack: undefined });
  });

  test("does not count on a copy from hosts that are silent", async () => {
    const silent = { 11: { state: "stale" }, 21: { state: "stale" } };
    const found = await maintain([file("/a", 1, [11, 21])], [11, 21], {}, silent);
    expect(codesOf(found.obstacles)).toEqual(["undependable-hosts"]);
  });

  test("does not count on a replica in memory", async () => {
    const files = [file("/a", 1, [11, 21])];
    const stored = (host, type) => `DatanodeInfoWithStorage[${name(host)},DS-1,${type}]`;
    const codesWith = async (type) => {
      const text = fsckText(files).replace(
        /\[\/r1.*\]/,
        `[${stored(11, "DISK")}, ${stored(21, type)}]`,
      );
      const request = { maintain: [name(11)], maintenanceSeconds: 60 };
      return codesOf(
        (await planOn(text, { status: reportOf(files, HOSTS), ...request })).obstacles,
      );
    };
    expect(await codesWith("SSD")).toEqual([]);
    expect(await codesWith("RAM_DISK")).toEqual(["volatile-replicas"]);
  });

  test("is refused for a dead host while a block is missing", async () => {
    const files = [FILES[0], file("/gone", 1, [], { replication: 3 })];
    const dead = { 41: { state: "dead" } };
    expect(codesOf((await maintain(files, [41], {}, dead)).obstacles)).toEqual(["missing"]);
    expect((await maintain(files, [33], {}, dead)).feasible).toBe(true);
  });

  test("counts no replica of a host that is leaving or silent", async () => {
    const files = [file("/a", 1, [11, 21])];
    const leaving = { 21: { state: "leaving", entersMaintenance: true } };
    expect((await maintain(files, [11], {}, leaving)).replicas).toBe(1);
    const silent = await maintain(files, [11], {}, { 21: { state: "stale" } });
    expect(codesOf(silent.obstacles)).toEqual(["undependable-hosts"]);
  });

  test("can be asked about again while the hosts enter it", async () => {
    const entering = { 11: { state: "leaving", entersMaintenance: true } };
    expect(await maintain(FILES, [11], {}, entering)).toMatchObject({
      feasible: true,
      replicas: 2,
    });
  });

  test.each([
    ["excluded-hosts", {}, { 11: { state: "leaving", excluded: true } }],
    ["plain-hosts-file", { nameNodes: [{ settings: {} }] }, {}],
    [
      "too-many-hosts",
      configured({ "dfs.namenode.decommission.max.concurrent.tracked.nodes": "1" }),
      { 41: { state: "maintenance" } },
    ],
  ])("is refused for %s", async (code, options, changes) => {
    expect(codesOf((await maintain(FILES, [11], options, changes)).obstacles)).toEqual([code]);
  });

  test.each([
    { maintenanceSeconds: undefined },
    { maintain: undefined },
    { drain: [name(12)] },
    { batchHosts: 1 },
  ])("is an error with %o", async (options) => {
    expect(await codeOf(maintain(FILES, [11], options))).toBe("invalid-option");
  });
});

test.each([{ drain: ["/r1"] }, { maintain: ["/r1"], maintenanceSeconds: 60 }])(
  "%o goes ahead, but keeps the machines of a quorum on",
  async (change) => {
    const files = [file("/a", 1, [11, 21, 31])];
    const hosts = ["192.0.2.11", "192.0.2.12", "192.0.2.21"];
    const quorums = [{ name: "the JournalNodes", hosts, down: [] }];
    const found = await planChange(() => [{ chunks: fsckText(files), quorums }], {
      status: reportOf(files, HOSTS),
      ...change,
    });
    expect(found).toMatchObject({ feasible: true, keepOn: [name(11), name(12)] });
    expect(codesOf(found.warnings)).toContain("quorum-too-small");
    expect(planSummary(found)[1]).toMatch(/^Do not switch off 2 hosts/);
  },
);

test("a request that is refused before the scan lets go of its listing", async () => {
  let isOpen = true;
  function* chunks() {
    try {
      yield fsckText([file("/f", 1, [11, 21, 22])]);
    } finally {
      isOpen = false;
    }
  }
  const request = { drain: [name(11)], tolerance: 0.05 };
  await expect(planChange(() => [{ chunks: chunks() }], request)).rejects.toThrow("tolerance");
  expect(isOpen).toBe(false);
});
