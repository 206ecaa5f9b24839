// One small audit of each system, quick enough to repeat on every Node that topo supports.
import { expect, test, vi } from "vitest";
import { startOnRacks } from "../support/hdfs/racks.mjs";
import { startKafka } from "../support/kafka-cluster.mjs";
import { topo } from "../support/topo-async.mjs";

test.concurrent("the command audits a live HDFS", async ({ onTestFinished }) => {
  const hdfs = await startOnRacks([11, 21]);
  onTestFinished(() => hdfs.stop());
  await hdfs.writeFile("/a", { bytes: 4096, blockSize: 1024, replication: 2 });
  const { json, stderr } = await topo(["audit", "--namenode", hdfs.url, "--json"]);
  expect(json, stderr).toMatchObject({
    blocks: 4,
    missing: 0,
    domains: [{ path: "/rack1" }, { path: "/rack2" }],
  });
});

test.concurrent("the command audits a live Kafka", async ({ onTestFinished }) => {
  const kafka = await startKafka(["a", "b"], { byAddress: true });
  onTestFinished(() => kafka.stop());
  kafka.createTopic("orders", "1:2,2:1,1:2");
  const audit = async () =>
    (await topo(["audit", "--bootstrap-server", kafka.server, "--json"])).json;
  await vi.waitFor(
    async () =>
      expect(await audit()).toMatchObject({
        blocks: 3,
        missing: 0,
        lostIfRackFails: { "/a": 0, "/b": 0 },
      }),
    { timeout: 60_000, interval: 250 },
  );
});
