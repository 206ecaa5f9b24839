// What real brokers of one release cannot be made to do, on brokers that speak just enough Kafka.
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Reader, Writer } from "@platformatic/kafka";
import { auditListing, planRestart } from "@topo/audit";
import { expect, onTestFinished, test, vi } from "vitest";
import { controlKafka, readKafka } from "../src/index";

const [METADATA, HANDSHAKE, VERSIONS, CONFIGS, LOG_DIRS, LOGIN, ELECT, MOVES] = [
  3, 17, 18, 32, 35, 36, 43, 46,
];
const CLUSTER = 60;
const MAY_DESCRIBE_AND_ALTER = (1 << 8) | (1 << 7);
const HOUR = 3_600_000n;
const ids = (writer, list) => writer.appendArray(list, (w, id) => w.appendInt32(id), true, false);

/** Two brokers that hold `t-0`. A broker whose default is undefined does not know the topic yet. */
async function startBrokers({ clusterId = "c", defaults = [1, 1], tags = Buffer.of(0) } = {}) {
  const elections = [];
  const sockets = [];
  const members = (writer) =>
    writer.appendArray(servers, (w, server, at) =>
      w
        .appendInt32(at + 1)
        .appendString("127.0.0.1")
        .appendInt32(server.address().port)
        .appendString(`r${at}`),
    );
  const answers = {
    [VERSIONS]: (out) =>
      out
        .appendInt16(0)
        .appendArray(
          [
            [METADATA, 12],
            [LOG_DIRS, 2],
          ],
          (w, [key, newest]) => w.appendInt16(key).appendInt16(0).appendInt16(newest),
        )
        .appendInt32(0),
    [HANDSHAKE]: (out) => out.appendInt16(0).appendInt32(0),
    [LOGIN]: (out) =>
      out.appendInt16(0).appendString(null).appendBytes(Buffer.of()).appendInt64(HOUR),
    [MOVES]: (out) => ids(out.appendInt32(0).appendInt16(0).appendString(null), []),
    [CLUSTER]: (out) =>
      members(
        out.appendInt32(0).appendInt16(0).appendString(null).appendString(clusterId).appendInt32(1),
      ).appendInt32(MAY_DESCRIBE_AND_ALTER),
    [METADATA]: (out) =>
      members(out.appendInt32(0))
        .appendString(clusterId)
        .appendInt32(1)
        .appendArray(["t"], (topic, name) => {
          topic.appendInt16(0).appendString(name).append(Buffer.alloc(16, 7)).appendBoolean(false);
          const partition = (w, index) => {
            w.appendInt16(0).appendInt32(index).appendInt32(1).appendInt32(0);
            for (const list of [[1, 2], [1, 2], []]) ids(w, list);
            w.append(tags);
          };
          topic.appendArray([0, 1], partition, true, false).appendInt32(0);
        })
        .appendInt32(0),
    [CONFIGS]: (out, _, at) =>
      out.appendInt32(0).appendArray(["t"], (result, name) => {
        result
          .appendInt16(defaults[at] ? 0 : 3)
          .appendString(null)
          .appendInt8(2)
          .appendString(name);
        result.appendArray(defaults[at] ? [defaults[at]] : [], (w, value) => {
          w.appendString("min.insync.replicas").appendString(`${value}`).appendBoolean(false);
          ids(w.appendInt8(4).appendBoolean(false), []).appendInt8(3).appendString(null);
        });
      }),
    [LOG_DIRS]: (out) =>
      out
        .appendInt32(0)
        .appendArray(["/data"], (w, path) => ids(w.appendInt16(0).appendString(path), [])),
    [ELECT](out, request) {
      request.readInt8();
      request.readArray(() => {
        request.readString();
        elections.push(request.readArray(() => request.readInt32(), true, false));
      });
      return ids(out.appendInt32(0).appendInt16(0), []);
    },
  };
  const servers = defaults.map((_, at) =>
    createServer((socket) => {
      sockets.push(socket);
      let pending = Buffer.of();
      socket
        .on("error", () => {})
        .on("data", (chunk) => {
          pending = Buffer.concat([pending, chunk]);
          if (pending.length < 4 || pending.length < 4 + pending.readInt32BE()) return;
          const request = Reader.from(pending).skip(4);
          pending = Buffer.of();
          const key = request.readInt16();
          const out = Writer.create().appendInt32(request.skip(2).readInt32());
          request.readString(false);
          if (key !== VERSIONS && key !== HANDSHAKE) out.appendTaggedFields();
          socket.write(
            answers[key](out, request.skip(1), at).appendTaggedFields().prependLength().buffer,
          );
        });
    }),
  );
  await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
  onTestFinished(() => servers.forEach((server) => void server.close()));
  async function connect(more = {}) {
    const bootstrapServer = `127.0.0.1:${servers[0].address().port}`;
    const cluster = await controlKafka({ bootstrapServer, ...more });
    onTestFinished(() => cluster.close());
    return cluster;
  }
  return { connect, elections, sockets };
}

const snapshotWith = async (traits) => (await (await startBrokers(traits)).connect()).snapshot();

test.each([
  ["one tagged field", Buffer.of(1, 0, 2, 9, 9)],
  [
    "two, of which one is long",
    Buffer.of(2, 0, 1, 9, 0x90, 0x4e, 0xc8, 0x01, ...Buffer.alloc(200, 5)),
  ],
])("partitions with %s are read", async (_, tags) => {
  const { topics } = await snapshotWith({ tags });
  expect(topics[0].partitions.map(({ partition, isr }) => `${partition}: ${isr}`)).toEqual([
    "0: 1,2",
    "1: 1,2",
  ]);
});

test("moves between disks throttle no topic, and still need the right on the cluster", async () => {
  const cluster = await (await startBrokers()).connect();
  await expect(cluster.checkRights({ alter: true, throttles: [] })).rejects.toThrow(
    "AlterConfigs ACL on the cluster",
  );
});

test("a topic inherits the highest of the brokers' defaults", async () => {
  expect(await snapshotWith({ defaults: [1, 2] })).toMatchObject({
    topics: [{ minIsr: 2 }],
    doubts: [],
  });
  const { doubts } = await snapshotWith({ defaults: [1, undefined] });
  expect(doubts).toMatchObject([{ code: "unread-settings", hosts: ["2"] }]);
});

test.each([
  ["c", true],
  ["redpanda.0c1f", false],
])("may a broker of the cluster %s stop? %s", async (clusterId, safe) => {
  const { input, options } = await readKafka(await (await startBrokers({ clusterId })).connect());
  const { failure } = await auditListing(input, { ...options, fail: ["2"] });
  expect(failure).toMatchObject({
    safe,
    doubts: safe ? [] : [{ code: "not-kafka", lasting: true }],
  });
  expect((await planRestart(input, options)).batches).toHaveLength(safe ? 2 : 0);
});

test("a disk whose space is not told has none stated", async () => {
  const { logDirs } = await readKafka(await (await startBrokers()).connect());
  expect(logDirs[0]).toEqual({ broker: 1, logs: [], failed: [], disks: [{ path: "/data" }] });
});

test("a large election is sent in parts that KRaft takes", async () => {
  const { connect, elections } = await startBrokers();
  const numbers = Array.from({ length: 10_001 }, (_, at) => at);
  await (await connect()).electLeaders(numbers.map((partition) => ({ topic: "t", partition })));
  expect(elections.flat()).toEqual(numbers);
  expect(Math.max(...elections.map(({ length }) => length))).toBeLessThan(10_000);
});

test("no timer for logging in again outlives a connection that the broker ends", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "topo-kafka-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const login = "sasl.mechanism=PLAIN\nsasl.username=a\nsasl.password=b";
  writeFileSync(join(cwd, "client"), `security.protocol=SASL_PLAINTEXT\n${login}`);
  const { connect, sockets } = await startBrokers();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const cluster = await connect({ cwd, commandConfig: "client" });
  expect(vi.getTimerCount()).toBe(1);
  await once(sockets[0].end(), "close");
  await cluster.brokers().catch(() => {});
  await cluster.close();
  await vi.waitFor(() => expect(vi.getTimerCount()).toBe(0));
});
