import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { waitFor } from "../support/hdfs-cluster.mjs";
import { startKafka } from "../support/kafka-cluster.mjs";
import { topoJson } from "../support/topo-json.mjs";

let kafka;
let stopProducer;
let first;
const plans = [];

const describeTopics = () => kafka.tool("TopicCommand", "--describe");
const partitions = () =>
  [
    ...describeTopics().matchAll(
      /Topic: (\S+)\tPartition: (\d+)\tLeader: (\S+)\tReplicas: (\S+)\tIsr: (\S*)/g,
    ),
  ]
    .map(([, topic, number, leader, replicas, inSync]) => ({
      name: `${topic}-${number}`,
      leader,
      replicas: replicas.split(","),
      inSync: inSync.split(","),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
const assignment = () =>
  Object.fromEntries(partitions().map(({ name, replicas }) => [name, replicas]));
const heldBy = (id) => partitions().filter(({ replicas }) => replicas.includes(id)).length;
const isSettled = () =>
  partitions().every(
    ({ leader, replicas, inSync }) => leader === replicas[0] && inSync.length === replicas.length,
  );
const throttles = () =>
  kafka.tool("ConfigCommand", "--describe", "--entity-type", "brokers") + describeTopics();

function saved(name, text) {
  writeFileSync(join(kafka.folder, name), text);
  return join(kafka.folder, name);
}

function plan(name, ...args) {
  const folder = join(kafka.folder, name);
  const brokers = saved("brokers.txt", kafka.tool("BrokerApiVersionsCommand"));
  const logDirs = saved("log-dirs.txt", kafka.tool("LogDirsCommand", "--describe"));
  const inputs = ["-", "--brokers", brokers, "--log-dirs", logDirs];
  const result = topoJson(["plan", ...inputs, "--out", folder, ...args], describeTopics());
  expect(result).toMatchObject({ exit: 0, feasible: true });
  const command = (more) => [
    join(folder, "run.sh"),
    ["--bootstrap-server", kafka.server, ...more],
    { env: { PATH: `${kafka.bin}:${process.env.PATH}` }, encoding: "utf8" },
  ];
  return {
    ...result,
    run: (...more) => spawnSync(...command(more)),
    /** Starts the script under a throttle that lets nothing end, and stops it in mid-stage. */
    async interrupt() {
      const script = spawn(...command(["--throttle", "1"]));
      for await (const text of script.stdout)
        if (`${text}`.includes("still copying")) script.kill();
      if (script.exitCode === null) await once(script, "exit");
      expect(describeTopics()).toContain("Adding Replicas");
    },
  };
}

async function expectDone(result) {
  expect(result).toMatchObject({ status: 0 });
  await waitFor("preferred leaders and replicas in sync", isSettled);
  await waitFor("the throttle to be lifted", () => !throttles().includes("throttled"));
}

beforeAll(async () => {
  // Small fetches let a throttle bite, and only the script is to elect leaders.
  const settings = { "replica.fetch.max.bytes": 32_768, "auto.leader.rebalance.enable": false };
  kafka = await startKafka(["a", "b", "c", "a", "b", "c"], { running: 3, settings });
  kafka.createTopic("orders", "1:2:3,1:3:2,1:2:3,2:3:1", "min.insync.replicas=2");
  kafka.createTopic("audit.log", "1:2,2:3,3:1");
  stopProducer = await kafka.produce("orders", "audit.log");
  await waitFor("replicas in sync", isSettled);
  first = assignment();
  for (const id of [4, 5, 6]) kafka.startBroker(id);
  await waitFor(
    "the new brokers",
    () => kafka.tool("BrokerApiVersionsCommand").match(/-> \(/g).length === 6,
  );
});

afterAll(() => kafka?.stop());

test("the cluster grows, although the script is stopped in the middle of a stage", async () => {
  const grow = plan("grow", "--throttle", "10MB", "--batch-moves", "5");
  plans.push(grow);
  expect([grow.moves.length, grow.lowerBound]).toEqual([9, 9]);
  expect(grow.bytes).toBeGreaterThan(0);
  await grow.interrupt();
  await expectDone(grow.run());
  expect(["1", "2", "3", "4", "5", "6"].map(heldBy)).toEqual([3, 3, 3, 3, 3, 3]);
  for (const { name, after } of grow.hosts) {
    expect(partitions().filter(({ leader }) => leader === name)).toHaveLength(after.leaders);
  }
});

test("a stage that is under way is cancelled and rolled back", async () => {
  const before = assignment();
  const drain = plan("abandoned", "--drain", "5");
  await drain.interrupt();
  await expectDone(drain.run("--rollback"));
  expect(assignment()).toEqual(before);
});

test("a broker is drained, and a plan from before that is refused", async () => {
  const outdated = plan("outdated", "--drain", "6");
  const drain = plan("drain", "--drain", "k2.test");
  plans.push(drain);
  await expectDone(drain.run());
  expect(heldBy("2")).toBe(0);
  expect(outdated.run()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("has changed"),
  });
  expect(heldBy("6")).toBe(3);
});

test("a replication factor is raised", async () => {
  const raise = plan("raise", "--replication", "3", "--topics", "audit.*");
  plans.push(raise);
  await expectDone(raise.run());
  expect(partitions().map(({ inSync }) => inSync.length)).toEqual([3, 3, 3, 3, 3, 3, 3]);
  const brokers = join(kafka.folder, "brokers.txt");
  expect(topoJson(["audit", "-", "--brokers", brokers], describeTopics()).exit).toBe(0);
});

test("the rollbacks restore the first assignment, and the producer has lost nothing", async () => {
  expect(plans).toHaveLength(3);
  for (const { run } of plans.reverse()) await expectDone(run("--rollback"));
  expect(assignment()).toEqual(first);
  const { acknowledged, refused, lost } = await stopProducer();
  expect({ refused, lost }).toEqual({ refused: 0, lost: 0 });
  expect(acknowledged).toBeGreaterThan(2000);
});

test("a dead broker is drained under a throttle", async () => {
  kafka.stopBroker(3);
  await waitFor(
    "broker 3 to leave",
    () => !/id: 3 .*-> \(/.test(kafka.tool("BrokerApiVersionsCommand")),
  );
  await waitFor("new leaders", () => partitions().every(({ inSync }) => !inSync.includes("3")));
  // Kafka's tool waits this long for the dead broker to take the throttle.
  const config = saved(
    "client.properties",
    "default.api.timeout.ms=10000\nrequest.timeout.ms=9000\n",
  );
  const { status } = plan("dead", "--drain", "3", "--throttle", "10MB").run(
    "--command-config",
    config,
  );
  expect([status, heldBy("3")]).toEqual([0, 0]);
  await waitFor("replicas in sync", isSettled);
});
