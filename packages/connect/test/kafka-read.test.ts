import {
  auditListing,
  brokerList,
  kafkaSource,
  planChange,
  planRepair,
  planRestart,
  readTopics,
  repairSummary,
} from "@topo/audit";
import { TopoError } from "@topo/core";
import { readInventory } from "@topo/inventory";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readKafka } from "../src/index";

const broker = (id, more) => ({ id, host: `k${id}.test`, port: 9092, rack: `r${id}`, ...more });
const partition = {
  partition: 0,
  leader: 1,
  replicas: [1, 2],
  isr: [1, 2],
  adding: [],
  removing: [],
};
const disks = (id, logs = ["t-0"], more = {}) => ({
  broker: id,
  logs: logs.map((name) => ({ partition: name, size: 1 })),
  failed: [],
  disks: [],
  ...more,
});

function read({
  brokers = [broker(1), broker(2)],
  logDirs = [disks(1), disks(2)],
  secret = [],
  isRestricted = false,
  voters = [],
  controllers = async () => ({ leader: 1, voters }),
  addresses = { "k1.test": ["10.0.0.1"], "k2.test": ["10.0.0.2"] },
}) {
  const topics = [{ name: "t", minIsr: 1, partitions: [partition] }];
  return readKafka({
    snapshot: async () => ({ brokers, topics, doubts: [] }),
    controllers,
    addressesOf: async (host) =>
      addresses[host] ?? (/^c\d/.test(host) ? [`10.0.1.${host[1]}`] : []),
    logDirs: async () => logDirs,
    forbidden: async (names) => names.filter((name) => isRestricted || secret.includes(name)),
  });
}

async function verdict(cluster) {
  const { input, options } = await read(cluster);
  const { ok, failure } = await auditListing(input, { ...options, fail: ["2"] });
  return { ok, safe: failure.safe };
}

test("a topic that only the logs show spoils the verdict, unless it has just been deleted", async () => {
  const logDirs = [disks(1), disks(2, ["t-0", "pay-roll-12"])];
  expect(await verdict({ logDirs, secret: ["pay-roll"] })).toEqual({ ok: false, safe: false });
  expect(await verdict({ logDirs })).toEqual({ ok: true, safe: true });
});

test("so does a running broker that does not list its logs", async () => {
  expect(await verdict({ logDirs: [disks(1)] })).toEqual({ ok: false, safe: false });
});

test("a broker may not stop if the controllers would lose their majority", async () => {
  const voters = (...lags) => lags.map((lag, at) => ({ id: at + 1, host: `c${at}.test`, lag }));
  expect((await verdict({ voters: voters(0, 10, 10) })).safe).toBe(true);
  expect((await verdict({ voters: voters(0, 10, 60_000) })).safe).toBe(false);
  expect((await verdict({ voters: voters(0, 10, undefined) })).safe).toBe(false);
  expect((await verdict({ voters: voters(0, 10) })).safe).toBe(false);
  expect((await verdict({ voters: voters(0, undefined, 10) })).safe).toBe(true);
  expect((await verdict({ voters: voters(0) })).safe).toBe(true);
});

test("a rack may not stop if it holds, or may hold, most controllers of their own machines", async () => {
  const voters = [7, 8, 9].map((id) => ({ id, host: `c${id}.test`, lag: 0 }));
  const { input, options } = await read({ voters });
  async function doubtsOf(fail, controllers) {
    const inventory = controllers && (await readInventory(`k1 /r1\nk2 /r2\n${controllers}`));
    const { failure } = await auditListing(input, { ...options, inventory, fail: [fail] });
    return failure.doubts.map(({ message }) => message).join();
  }
  expect(await doubtsOf("2")).toBe("");
  expect(await doubtsOf("/r2")).toMatch(/not known where .* run \(c7.test, c8.test, c9.test\)/);
  expect(await doubtsOf("/r2", "c7 /r1\nc8 /r2\nc9 /r3")).toBe("");
  expect(await doubtsOf("/r2", "c7 /r1\nc8 /r3")).toBe("");
  expect(await doubtsOf("/r2", "c7 /r1\nc8 /r2\nc9 /default-rack")).toMatch(/run \(c9.test\)/);
  expect(await doubtsOf("/r2", "c7 /r1\nc8 /r2\nc9 /r2")).toMatch(
    /With 3 of 3 up, the KRaft controllers would lose the majority/,
  );
});

test("a repair is not complete with a hidden topic, or a running broker of unknown rack", async () => {
  async function repair(cluster) {
    const { input, options } = await read(cluster);
    const plan = await planRepair(input, options);
    return [plan.complete, repairSummary(plan).at(-1)];
  }
  expect(await repair({})).toEqual([true, "Nothing to move."]);
  expect(await repair({ logDirs: [disks(1), disks(2, ["pay-0"])], secret: ["pay"] })).toEqual([
    false,
    expect.stringMatching(/^Not complete/),
  ]);
  expect(await repair({ brokers: [broker(1), broker(2, { rack: undefined })] })).toEqual([
    false,
    expect.stringMatching(/^Not repaired: 1 partition.*unknown/),
  ]);
});

test("a broker that does not answer holds no copy", async () => {
  const brokers = [broker(1, { fault: "It is silent." }), broker(2)];
  expect(await verdict({ brokers, logDirs: [disks(2)] })).toEqual({ ok: false, safe: false });
});

test("a broker with no rack stands at a placeholder as deep as the other racks", async () => {
  const { options } = await read({
    brokers: [broker(1, { rack: "/dc1/r1" }), broker(2, { rack: undefined })],
  });
  const locations = options.brokers.hosts.map(({ location }) => location);
  expect(locations).toEqual(["/dc1/r1", "/default-dc/default-rack"]);
});

test("two log directories on one volume count its space once", async () => {
  const volume = (path, usable) => ({ path, total: 4e12, usable });
  const three = [volume("/a/1", 1e12), volume("/a/2", 1e12 - 4096), volume("/b", 3e12)];
  const { logDirs } = await read({ logDirs: [disks(1, [], { disks: three }), disks(2)] });
  expect(logDirs[0]).toMatchObject({ capacity: 8e12, free: 4e12 });
  expect(logDirs[0].disks.map(({ volume }) => volume)).toEqual(["/a/1", "/a/1", "/b"]);
  expect(logDirs[1].capacity).toBeUndefined();
});

test("a new broker's empty disks each count, if an older broker shows them to be separate", async () => {
  const pair = (...free) => ({
    disks: free.map((usable, at) => ({ path: `/d${at}`, total: 4e12, usable })),
  });
  const logDirs = [disks(1, [], pair(1e12, 2e12)), disks(2, [], pair(4e12, 4e12))];
  expect((await read({ logDirs })).logDirs[1]).toMatchObject({ capacity: 8e12, free: 8e12 });
});

test("a plan puts no replica on a broker whose disk is full", async () => {
  const drainTo = async (usable) => {
    const disk = { disks: [{ path: "/d", total: 1000, usable }] };
    const { input, options, logDirs } = await read({
      brokers: [broker(1), broker(2), broker(3)],
      logDirs: [disks(1), disks(2), disks(3, [], disk)],
    });
    return (await planChange(input, { ...options, logDirs, drain: ["2"] })).feasible;
  };
  expect([await drainTo(900), await drainTo(10)]).toEqual([true, false]);
});

test("any listing gives the same report when it is first read into a snapshot", async () => {
  const line = fc
    .shuffledSubarray([1, 2, 3, 4], { minLength: 2 })
    .chain((replicas) =>
      fc.tuple(fc.constant(replicas), fc.subarray(replicas), fc.boolean(), fc.boolean()),
    )
    .map(([replicas, isr, isLed, moves]) => {
      const move = moves
        ? `\tAdding Replicas: ${replicas[0]}\tRemoving Replicas: ${replicas[1]}`
        : "";
      return `Leader: ${(isLed && isr[0]) || "none"}\tReplicas: ${replicas}\tIsr: ${isr}${move}`;
    });
  const topic = fc.tuple(fc.integer({ min: 1, max: 3 }), fc.array(line, { minLength: 1 }));
  const property = fc.asyncProperty(
    fc.array(topic, { minLength: 1, maxLength: 4 }),
    async (all) => {
      const text = all
        .flatMap(([minIsr, lines], t) => [
          `Topic: t${t}\tTopicId: id${t}\tPartitionCount: ${lines.length}\tConfigs: min.insync.replicas=${minIsr}`,
          ...lines.map((rest, at) => `\tTopic: t${t}\tPartition: ${at}\t${rest}`),
        ])
        .join("\n");
      const source = kafkaSource({ brokers: [], ...(await readTopics(text)) });
      const options = { brokers: brokerList([1, 2, 3, 4].map((id) => broker(id))) };
      expect(await auditListing(source, options)).toEqual(await auditListing(text, options));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ["K2.test", false],
  ["c1.test", true],
  ["alias-of-1", true],
  ["alias-of-2", false],
  ["unresolved", false],
  ["localhost", false],
  [undefined, false],
])("may broker 2 stop, with the only controller on %s? %s", async (host, safe) => {
  const addresses = {
    "k1.test": ["10.0.0.1"],
    "k2.test": ["10.0.0.2", "fd00::2"],
    "alias-of-1": ["10.0.0.1"],
    "alias-of-2": ["fd00::2"],
    localhost: ["127.0.0.1"],
  };
  expect((await verdict({ voters: [{ id: 100, host, lag: 0 }], addresses })).safe).toBe(safe);
});

test("a controller may be on the machine of a broker whose name does not resolve", async () => {
  const voters = [{ id: 100, host: "c1.test", lag: 0 }];
  expect((await verdict({ voters, addresses: { "k1.test": ["10.0.0.1"] } })).safe).toBe(false);
});

test("no batch holds two machines that may each have a controller", async () => {
  const brokers = [1, 2, 3, 4].map((id) => broker(id));
  const { input, options } = await read({
    brokers,
    logDirs: brokers.map(({ id }) => disks(id)),
    voters: [7, 8, 9].map((id) => ({ id, lag: 0 })),
  });
  expect((await planRestart(input, options)).batches.map(({ length }) => length)).toEqual([
    1, 1, 1, 1,
  ]);
});

test.each([
  ["fails", () => Promise.reject(new TopoError("cannot-read", "It timed out.")), undefined],
  ["can never be made", async () => undefined, true],
])("a read of the controllers that %s is a doubt", async (_, controllers, lasting) => {
  const { input, options } = await read({ controllers });
  const { failure } = await auditListing(input, { ...options, fail: ["2"] });
  expect(failure.doubts.map((doubt) => [doubt.code, doubt.lasting])).toEqual([
    ["unread-quorum", lasting],
  ]);
});

test("a replica that a broker with a failed disk does not list is no copy", async () => {
  const lost = disks(1, [], { failed: ["/data2"] });
  expect(await verdict({ logDirs: [lost, disks(2)] })).toEqual({ ok: false, safe: false });
  const kept = disks(1, ["t-0"], { failed: ["/data2"] });
  expect((await verdict({ logDirs: [kept, disks(2)] })).safe).toBe(true);
});

test("a failed disk may hold a topic that a restricted account cannot see", async () => {
  const logDirs = [disks(1, ["t-0"], { failed: ["/data2"] }), disks(2)];
  const { snapshot } = await read({ logDirs, isRestricted: true });
  expect(snapshot.doubts).toMatchObject([{ code: "hidden-topics", hosts: ["1"] }]);
  expect((await read({ isRestricted: true })).snapshot.doubts).toEqual([]);
});
