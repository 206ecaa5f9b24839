import { describe, expect, test } from "vitest";
import { planChange, planFiles, planSummary } from "../src/index";
import { codesOf, file, MiB, name, plan, planOn, reportOf, roomy } from "./hdfs-plan-support";
import { fsckText, table } from "./support";

const GiB = 2 ** 30;
const tableOf = (...hosts) =>
  table(hosts.map((host) => `192.0.2.${host} dn${host} /r${Math.floor(host / 10)}\n`).join(""));

describe("hosts that only the table lists", () => {
  const FILES = [file("/a", 30, [11, 21])];
  const HOSTS = { 11: 40, 12: 20, 13: 5, 21: 100 };
  const drain = async (added, options = {}) =>
    plan(FILES, HOSTS, {
      drain: ["dn11"],
      inventory: await tableOf(11, 12, 13, 21, ...added),
      ...options,
    });

  test("take their peers' size, and the YES says that it rests on them", async () => {
    expect(codesOf((await drain([])).obstacles)).toEqual(["no-room"]);
    const found = await drain([14]);
    expect(planSummary(found)[0]).toBe(
      "YES, 1 host (dn11) can be decommissioned. That rests on 1 host (dn14) that only the table lists, taken to hold 2.0 GiB each, so add them first.",
    );
    const { hosts } = JSON.parse(planFiles(found).at(-1).text);
    expect(hosts.map(({ address }) => address)).toEqual([11, 12, 13, 21].map(name));
  });

  test("take a stated size", async () => {
    const found = await drain([14, 15], { capacity: 200 * MiB });
    expect(planSummary(found)[0]).toMatch(/^NO, .* even with 2 hosts .* 200.0 MiB each/);
  });

  test("are not counted on where the others are enough", async () => {
    const found = await drain([14], { drain: ["dn13"] });
    expect([found.feasible, found.newcomers]).toEqual([true, undefined]);
  });

  test("are no DataNodes if they run a NameNode", async () => {
    const quorums = [{ name: "the NameNodes", hosts: ["dn14"], needs: 1, down: [] }];
    const found = await planChange(() => [{ chunks: fsckText(FILES), quorums }], {
      status: reportOf(FILES, HOSTS),
      inventory: await tableOf(11, 12, 13, 21, 14),
      drain: ["dn11"],
    });
    expect([found.feasible, found.newcomers]).toEqual([false, undefined]);
  });

  test("are in no stored stage", async () => {
    const found = await drain([31], { drain: ["dn13", "dn31"] });
    expect(JSON.parse(planFiles(found).at(-1).text).stages[0].hosts).toEqual([name(13)]);
  });
});

describe("the space that a DataNode keeps spare", () => {
  const KEY = "dfs.datanode.round-robin-volume-choosing-policy.additional-available-space";
  const drain = (version, nameNodes = undefined) =>
    plan(
      [file("/a", 10, [11, 21])],
      { 11: 15, 12: 15, 21: 15 },
      { drain: [name(11)], nameNodes },
      { 12: { version } },
    );

  test("is no room in Hadoop 3.5, unless the settings say otherwise", async () => {
    expect(codesOf((await drain("3.5.0")).obstacles)).toEqual(["no-room"]);
    expect((await drain("3.3.6")).feasible).toBe(true);
    expect((await drain("3.5.0", [{ settings: { [KEY]: "0" } }])).feasible).toBe(true);
    expect((await drain("3.4.1", [{ settings: { [KEY]: `${GiB}` } }])).feasible).toBe(false);
  });

  test("is a warning where the release is not known", async () => {
    expect(codesOf((await drain(undefined)).warnings)).toEqual(["spare-space"]);
  });
});

describe("space by storage type", () => {
  const drain = (ARCHIVE, options = {}) => {
    const storageTypes = { DISK: { used: 0, free: 300 * GiB, hosts: 4 }, ARCHIVE };
    return plan([file("/a", 10, [11, 21])], roomy(11, 12, 21, 22), {
      drain: [name(11)],
      nameNodes: [{ storageTypes }],
      ...options,
    });
  };

  test("refuses where every host has the type, and the others have too little of it", async () => {
    const full = await drain({ used: 32 * GiB, free: 8 * GiB, hosts: 4 });
    expect(full.obstacles).toMatchObject([
      { message: expect.stringMatching(/2.0 GiB of ARCHIVE/) },
    ]);
    expect((await drain({ used: 28 * GiB, free: 12 * GiB, hosts: 4 })).feasible).toBe(true);
  });

  test("warns where it is not known which hosts have it", async () => {
    const found = await drain({ used: 16 * GiB, free: 4 * GiB, hosts: 2 });
    expect([found.feasible, codesOf(found.warnings)]).toEqual([true, ["no-room-by-type"]]);
  });
});

describe("data centres", () => {
  const at = (rack, host) => `/${rack[0]}/${rack}/192.0.2.${host}:9866`;
  const [a1, a2, a3, b1, b2] = [at("a1", 1), at("a2", 2), at("a2", 3), at("b1", 4), at("b1", 5)];
  const status = [a1, a2, a3, b1, b2].map((path) => ({
    address: path.split("/")[3],
    location: path.replace(/\/[^/]*$/, ""),
    state: "live",
  }));
  const drain = (blocks, drain, options = {}) =>
    planOn(
      fsckText([{ path: "/f", replication: 2, blocks: blocks.map((replicas) => ({ replicas })) }]),
      { status, drain, ...options },
    );

  test("are not left to the NameNode's chance while the cluster outlasts any one", async () => {
    expect(codesOf((await drain([[a1, b1]], ["192.0.2.4"])).obstacles)).toEqual(["left-to-chance"]);
    expect((await drain([[a1, b1]], ["192.0.2.4"], { spreadDepth: 1 })).feasible).toBe(true);
    expect((await drain([[a1, b1]], ["192.0.2.1"])).feasible).toBe(true);
  });

  test("are a warning where the failure of one loses blocks already", async () => {
    const found = await drain(
      [
        [a1, b1],
        [a1, a2],
      ],
      ["192.0.2.4"],
    );
    expect([found.feasible, codesOf(found.warnings)]).toEqual([true, ["fewer-data-centres"]]);
  });

  test("are balanced apart while the cluster outlasts any one", async () => {
    const found = await drain(Array(8).fill([a1, b1]), undefined);
    expect(found.balancer.command.match(/-include \S+/g)).toEqual([
      "-include 192.0.2.1:9866,192.0.2.2:9866,192.0.2.3:9866",
      "-include 192.0.2.4:9866,192.0.2.5:9866",
    ]);
    expect(planSummary(found)[0]).toMatch(/of its data centre's average/);
    expect((await drain([[a1, a2]], undefined)).balancer.byDataCentre).toBe(false);
  });

  test("are an obstacle where no choice of hosts keeps two", async () => {
    const found = await drain(
      [
        [a1, b1],
        [a1, a2],
      ],
      ["/b"],
    );
    expect(codesOf(found.obstacles)).toEqual(["fault-tolerance"]);
  });
});

test("a replica beyond the replication is no safety to be kept", async () => {
  const files = [file("/one", 1, [11, 21], { replication: 1 })];
  expect((await plan(files, roomy(11, 21), { drain: [name(11)] })).obstacles).toEqual([]);
});

test("a drain of hosts that are decommissioned says so", async () => {
  const changes = { 21: { state: "decommissioned" }, 22: { state: "decommissioned" } };
  const files = [file("/a", 1, [11, 12, 21], { replication: 2 })];
  const summaryOf = async (...hosts) =>
    planSummary(await plan(files, roomy(11, 12, 13, 21, 22), { drain: hosts.map(name) }, changes));
  expect((await summaryOf(21, 22))[0]).toMatch(/^Nothing to do: .* 2 hosts .* already complete/);
  expect((await summaryOf(13, 21))[1]).toBe(`Already decommissioned: 1 host (${name(21)}).`);
});
