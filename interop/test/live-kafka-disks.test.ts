// Three brokers with two log directories each, whose certificates come from an intermediate CA.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { connectKafka, controlKafka, DISK_THROTTLE_KEY, readKafka } from "@topo/connect";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { compileJava } from "../support/java.mjs";
import { startKafka } from "../support/kafka-cluster.mjs";
import {
  addAccount,
  certificateAuthority,
  PASSWORD,
  PORTS,
  securedSettings,
  waitUntilBrokersKnowAll,
} from "../support/kafka-security.mjs";

const PRODUCER = fileURLToPath(new URL("../java/kafka/PacedProducer.java", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "topo-disks-"));
const dir = (id, disk) => join(cwd, `${id}${disk}`);
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 250 });
let kafka;

beforeAll(async () => {
  const authority = certificateAuthority(cwd, { isIntermediate: true });
  const secured = securedSettings(authority, () => undefined);
  const settings = (host, id) => ({
    ...secured(host, id),
    "log.dirs": `${dir(id, "a")},${dir(id, "b")}`,
    "min.insync.replicas": id === 3 ? 2 : 1,
    "connections.max.reauth.ms": 8000,
    "log.initial.task.delay.ms": 0,
    "log.retention.check.interval.ms": 11_000,
    "log.cleaner.backoff.ms": 11_000,
  });
  kafka = await startKafka(["a", "b", "c"], { byAddress: true, settings });
  addAccount(kafka, "watcher", "--cluster --topic *");
  await waitUntilBrokersKnowAll(kafka);
  const login = ["sasl.mechanism=PLAIN", "sasl.username=watcher", `sasl.password=${PASSWORD}`];
  const lines = ["security.protocol=SASL_SSL", `ssl.ca.location=${authority.file}`, ...login];
  writeFileSync(join(cwd, "watcher.conf"), lines.join("\n"));
});

afterAll(async () => {
  await kafka?.stop();
  rmSync(cwd, { recursive: true });
});

async function open(options, opener = controlKafka) {
  const env = { PATH: [kafka.bin, process.env.PATH].join(delimiter) };
  const cluster = await opener({
    timeout: 90_000,
    bootstrapServer: kafka.server,
    cwd,
    env,
    ...options,
  });
  onTestFinished(() => cluster.close());
  return cluster;
}

test("an account that may only describe measures writers to within 10%", async () => {
  const WRITERS = { slow: 50_000, fast: 1_000_000, trimmed: 500_000, compacted: 300_000 };
  const segments = "segment.bytes=1048576";
  for (const topic of ["slow", "fast", "idle"]) kafka.createTopic(topic, "1:2", "retention.ms=-1");
  kafka.createTopic("trimmed", "2:3", segments, "retention.bytes=1048576");
  kafka.createTopic("compacted", "3:1", segments, "cleanup.policy=compact");
  const words = Object.entries(WRITERS).map((writer) => writer.join("="));
  const flags = [
    kafka.javaFlags[0],
    "-XX:TieredStopAtLevel=1",
    "-cp",
    compileJava("kafka", [PRODUCER]),
  ];
  const producer = spawn("java", [...flags, "PacedProducer", kafka.server, ...words]);
  onTestFinished(() => void producer.kill("SIGKILL"));
  await once(producer.stdout, "data");

  const bootstrapServer = `${kafka.hostOf(1)}:${PORTS.login}`;
  const reader = await open({ bootstrapServer, commandConfig: "watcher.conf" }, connectKafka);
  await eventually(async () =>
    expect((await reader.offsets()).get("trimmed-0").start).toBeGreaterThan(0),
  );
  // A writer on a busy machine falls behind its pace and catches up, so it may take several tries.
  async function measure() {
    const { rates } = (await readKafka(reader, { rates: true })).rates;
    const found = Object.fromEntries(rates.map((row) => [row.topic, row.bytesPerSecond]));
    for (const [topic, rate] of Object.entries(WRITERS)) {
      expect(Math.abs(found[topic] / rate - 1), topic).toBeLessThan(0.1);
    }
    expect(found.idle).toBe(0);
  }
  await vi.waitFor(measure, { timeout: 120_000 });
});

test("a topic has the highest default min.insync.replicas, or its own, by either route", async () => {
  // While this feature is on, the controller gives all brokers one default.
  kafka.tool("FeatureCommand", "disable", "--feature", "eligible.leader.replicas.version");
  const defaults =
    "--alter --entity-type brokers --entity-default --delete-config min.insync.replicas";
  kafka.tool("ConfigCommand", ...defaults.split(" "));
  kafka.createTopic("inherits", "1:2:3");
  kafka.createTopic("own", "1:2:3", "min.insync.replicas=1");
  for (const tools of [false, true]) {
    const cluster = await open({ tools });
    await eventually(async () => {
      const { topics } = await cluster.snapshot();
      const minIsrOf = (topic) => topics.find(({ name }) => name === topic).minIsr;
      expect([minIsrOf("inherits"), minIsrOf("own")]).toEqual([2, 1]);
    });
  }
});

describe.each([
  ["client", false],
  ["scripts", true],
])("through the %s", (topic, tools) => {
  test("a replica moves between disks under a throttle, goes back, and is made on a chosen disk", async () => {
    kafka.createTopic(topic, "2");
    kafka.tool(
      "ProducerPerformance",
      ...`--topic ${topic} --num-records 100 --record-size 100000 --throughput -1`.split(" "),
    );
    const cluster = await open({ tools });
    const logsOn = async (id) =>
      (await cluster.logDirs([id]))[0].logs
        .filter(({ partition }) => partition === `${topic}-0`)
        .map((log) => `${log.isFuture ? "future " : ""}${log.dir}`)
        .sort();
    const holds = (id, ...logs) => eventually(async () => expect(await logsOn(id)).toEqual(logs));
    const place = (replicas, ...logDirs) =>
      cluster.reassign([{ topic, partition: 0, replicas, logDirs }]);
    async function throttle(rate) {
      const set = { [DISK_THROTTLE_KEY]: rate };
      await cluster.setThrottles("broker", new Map([["2", set]]));
      await eventually(async () =>
        expect((await cluster.throttles("broker", ["2", "3"])).get("2")).toEqual(set),
      );
    }
    const [home] = await logsOn(2);
    const away = [dir(2, "a"), dir(2, "b")].find((path) => path !== home);

    await throttle("1000");
    await place([2], away);
    await holds(2, home, `future ${away}`);
    await place([2], home);
    await holds(2, home);

    await throttle(undefined);
    await place([2, 3], away, dir(3, "b"));
    await holds(2, away);
    await holds(3, dir(3, "b"));
    await expect(place([2, 3], "/no/such", "any")).rejects.toThrow(/log directory/);
  });
});
