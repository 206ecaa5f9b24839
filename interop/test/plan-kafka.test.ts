// topo apply on real brokers, under a writer. Before each test the cluster is put back as it began.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { planChange, planFiles } from "@topo/audit";
import { readInventory } from "@topo/inventory";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { waitFor } from "../support/hdfs-cluster.mjs";
import { startKafka } from "../support/kafka-cluster.mjs";
import {
  addAccount,
  certificateAuthority,
  PASSWORD,
  PORTS,
  securedSettings,
} from "../support/kafka-security.mjs";

const TOPO = fileURLToPath(new URL("../../packages/cli/bin/topo.cjs", import.meta.url));
const ORDERS = [
  [3, 1, 2],
  [1, 3, 2],
  [2, 3, 1],
];
const home = mkdtempSync(join(tmpdir(), "topo-apply-"));
const authority = certificateAuthority(home);
const stopped = new Set();
let kafka;
let cwd;
let stopProducer;
let first;
let ownThrottles;
const children = [];

const describeTopics = () => kafka.tool("TopicCommand", "--describe");
const partitions = () =>
  [
    ...describeTopics().matchAll(
      /Topic: (\S+)\tPartition: (\d+)\tLeader: (\S+)\tReplicas: (\S+)\tIsr: (\S*)/g,
    ),
  ].map(([, topic, number, leader, replicas, inSync]) => ({
    name: `${topic}-${number}`,
    leader,
    replicas: replicas.split(","),
    inSync: inSync.split(","),
  }));
const assignment = () =>
  Object.fromEntries(partitions().map(({ name, replicas }) => [name, replicas]));
const heldBy = (id) => partitions().filter(({ replicas }) => replicas.includes(`${id}`)).length;
const isInSync = () =>
  partitions().every(({ replicas, inSync }) => inSync.length === replicas.length);
const isLed = () => partitions().every(({ leader, replicas }) => leader === replicas[0]);
const configure = (type, name, setting, verb = "--add-config") =>
  kafka.tool(
    "ConfigCommand",
    "--alter",
    "--entity-type",
    type,
    "--entity-name",
    name,
    verb,
    setting,
  );

/** By Kafka's own tool, each as `OWNER KEY=VALUE`. */
const throttles = () =>
  ["brokers", "topics"]
    .flatMap((type) =>
      kafka.tool("ConfigCommand", "--describe", "--entity-type", type).split("configs for "),
    )
    .flatMap((part) =>
      (part.match(/(?<=^ +)\S+(?:throttled|log\.dirs\.io)\S+/gm) ?? []).map(
        (setting) => `${part.split(" are")[0]} ${setting}`,
      ),
    )
    .sort();

/** Starts a program. `said` waits for some text, and `ended` has the exit status and all output. */
function start(program, args) {
  const env = { PATH: `${kafka.bin}:${process.env.PATH}` };
  const server = args.includes("--bootstrap-server") ? [] : ["--bootstrap-server", kafka.server];
  const child = spawn(program, [...args, ...server], { cwd, env });
  children.push(child);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return {
    child,
    said: (words) => expect.poll(() => output, { timeout: 60_000 }).toMatch(words),
    ended: once(child, "close").then(([exit]) => ({ exit, output })),
  };
}
const topo = (line) => start(process.execPath, [TOPO, ...line.split(" ")]);
const apply = (line) => topo(`apply ${line} --yes`);

async function expectEnd({ ended }, exit, ...words) {
  const result = await ended;
  expect(result.exit, result.output).toBe(exit);
  for (const each of words) expect(result.output).toMatch(each);
  expect(result.output).not.toMatch(/^\s+at |Unexpected failure/m);
  if (exit !== 0) expect(result.output).not.toMatch(/may stop|stages are done/);
}
const plan = (line) => expectEnd(topo(`plan ${line}`), 0);

/** Starts a plan under a throttle that lets no copy end, and waits for its first stage. */
async function stuck(line) {
  const run = apply(`${line} --throttle 1`);
  await run.said("copied");
  return run;
}

async function stopBroker(id) {
  await kafka.stopBroker(id);
  stopped.add(id);
  await waitFor(`broker ${id} to leave`, () =>
    partitions().every(({ inSync }) => !inSync.includes(`${id}`)),
  );
}

async function startBroker(id) {
  await kafka.startBroker(id);
  stopped.delete(id);
  const isListed = new RegExp(`id: ${id} .*isFenced: false`);
  await waitFor(`broker ${id} to join`, () =>
    isListed.test(kafka.tool("BrokerApiVersionsCommand")),
  );
}

const reassign = (verb, file) =>
  kafka.tool("reassign.ReassignPartitionsCommand", ...verb, "--reassignment-json-file", file);
const isMoving = () => describeTopics().includes("Adding Replicas");

function setOwnThrottles() {
  configure("brokers", "1", "leader.replication.throttled.rate=123456789");
  configure("topics", "orders", "follower.replication.throttled.replicas=[0:1,1:1]");
}

beforeAll(async () => {
  const secured = securedSettings(authority, () => undefined);
  const settings = (host, id) => ({
    ...secured(host, id),
    "log.dirs": ["a", "b"].map((disk) => join(home, `${id}${disk}`)).join(","),
    // Small fetches let a throttle bite, and only topo is to elect leaders.
    "replica.fetch.max.bytes": 32_768,
    "auto.leader.rebalance.enable": false,
    "broker.session.timeout.ms": 9000,
  });
  kafka = await startKafka(["a", "b", "c", "c"], { settings, byAddress: true });
  const script = `#!/bin/sh\nexec '${process.execPath}' '${TOPO}' "$@"\n`;
  writeFileSync(join(kafka.bin, "topo"), script, { mode: 0o755 });
  const reading = ["Describe", "DescribeConfigs"];
  addAccount(kafka, "operator", "--cluster --topic *", [...reading, "Alter", "AlterConfigs"]);
  addAccount(kafka, "mover", "--cluster --topic *", [...reading, "Alter"]);
  addAccount(kafka, "tuner", "--cluster --topic *", [...reading, "AlterConfigs"]);
  kafka.createTopic(
    "orders",
    ORDERS.map((ids) => ids.join(":")).join(","),
    "min.insync.replicas=2",
  );
  stopProducer = await kafka.produce("orders");
  setOwnThrottles();
  await waitFor("the operator's throttles", () => throttles().length === 2);
  await waitFor("replicas in sync", isInSync);
  [first, ownThrottles] = [assignment(), throttles()];
});

beforeEach(async () => {
  cwd = mkdtempSync(join(home, "test-"));
  for (const child of children.splice(0)) child.kill("SIGKILL");
  for (const id of stopped) await startBroker(id);
  if (describeTopics().includes("Topic: late"))
    kafka.tool("TopicCommand", "--delete", "--topic", "late");
  const left = throttles();
  for (const setting of left.filter((each) => !ownThrottles.includes(each))) {
    const [type, name, key] = setting.split(/[ =]/);
    configure(`${type}s`, name, key, "--delete-config");
  }
  if (ownThrottles.some((each) => !left.includes(each))) setOwnThrottles();
  const file = join(cwd, "first.json");
  const partitions = ORDERS.map((replicas, partition) => ({
    topic: "orders",
    partition,
    replicas,
  }));
  writeFileSync(file, JSON.stringify({ version: 1, partitions }));
  reassign(["--execute", "--additional"], file);
  await expect
    .poll(() => [assignment(), isInSync(), throttles()], { timeout: 120_000, interval: 250 })
    .toEqual([first, true, ownThrottles]);
});

afterAll(async () => {
  for (const child of children) child.kill("SIGKILL");
  const writes = await stopProducer?.();
  await kafka?.stop();
  rmSync(home, { recursive: true });
  expect(writes).toMatchObject({ refused: 0, lost: 0 });
  expect(writes.acknowledged).toBeGreaterThan(0);
});

test("a copy to a broker that stops is named, and is rolled back while it is down", async () => {
  await plan("--drain 3 --batch-moves 1 --out drain");
  await expectEnd(topo("apply drain"), 2, "--yes");
  const run = await stuck("drain --wait 6s");
  const second = apply("drain");
  await stopBroker(4);
  await expectEnd(second, 2, "Another topo");
  await expectEnd(run, 1, "Broker 4 is down", /orders-\d is not reaching broker 4 \(.* to go\)/);
  await expectEnd(apply("drain --rollback"), 0, "Rolled back", "still set on broker 4.");
  expect(assignment()).toEqual(first);
  await startBroker(4);
  await expectEnd(apply("drain --rollback"), 0);
  expect(throttles()).toEqual(ownThrottles);
});

test("when another broker stops, the stage ends, its throttle goes, and no other begins", async () => {
  await plan("--drain 3 --batch-moves 1 --out drain");
  const killed = await stuck("drain");
  killed.child.kill("SIGKILL");
  await killed.ended;
  await stopBroker(2);
  await expectEnd(apply("drain --wait 8s"), 1, "Broker 2 is down", "still set on broker 2.");
  expect([heldBy(3), heldBy(4)]).toEqual([2, 1]);
  expect(throttles()).toEqual(ownThrottles);
});

test("a newer plan restores the throttles that SIGHUP left, and stops at a new topic", async () => {
  await plan("--drain 3 --batch-moves 1 --out drain");
  const run = await stuck("drain");
  run.child.kill("SIGHUP");
  await expectEnd(run, 1, "Interrupted", "throttle is still set");
  // A stage file still serves the tool of Kafka itself.
  reassign(["--cancel", "--preserve-throttles"], join(cwd, "drain/stage-001.json"));
  await waitFor("the move to be cancelled", () => !isMoving());
  await expectEnd(topo("plan --drain 3 --out drain"), 0, "Its throttles are still set");
  expect(throttles()).not.toEqual(ownThrottles);

  kafka.createTopic("late", "3:1");
  await expectEnd(apply("drain"), 1, "late-0 is new");
  expect(throttles()).toEqual(ownThrottles);
  await expectEnd(
    apply("drain --allow-new-topics"),
    1,
    "Broker 3 still holds 1 partition (late-0)",
  );
  expect([heldBy(3), throttles()]).toEqual([1, ownThrottles]);
});

test("one plan does not lift the throttle of another, which sets again what is taken away", async () => {
  const rate = "follower.replication.throttled.rate";
  const isSlow = () => throttles().includes(`broker 4 ${rate}=1`);
  await plan("--drain 3 --batch-moves 1 --out x");
  const x = await stuck("x");
  x.child.kill("SIGINT");
  await expectEnd(x, 1, "throttle is still set");
  reassign(["--cancel", "--preserve-throttles"], join(cwd, "x/stage-001.json"));
  await waitFor("the move to be cancelled", () => !isMoving());

  await plan("--replication 4 --out y");
  const y = await stuck("y");
  await expectEnd(apply("x"), 1, "being reassigned by someone else", "throttle is still set");
  expect([isMoving(), isSlow()]).toEqual([true, true]);
  configure("brokers", "1", "leader.replication.throttled.rate", "--delete-config");
  await y.said("Broker 1 lost its throttle");
  await waitFor("the throttle", () =>
    throttles().includes("broker 1 leader.replication.throttled.rate=1"),
  );
});

test("an edited stage, and a topic that was created again, are refused", async () => {
  kafka.createTopic("late", "1:2:3");
  await plan("--drain 3 --out drain");
  const file = join(cwd, "drain/stage-001.json");
  const stage = JSON.parse(readFileSync(file, "utf8"));
  for (const [replicas, words] of [
    [[1], "fewer replicas"],
    [[1, 3, 4], "fewer racks"],
  ]) {
    const partitions = [{ ...stage.partitions[0], replicas, log_dirs: undefined }];
    writeFileSync(file, JSON.stringify({ ...stage, partitions }));
    await expectEnd(apply("drain"), 2, "Stage 1 is not safe", words);
  }
  await plan("--replication 1 --topics late --out cut");
  kafka.tool("TopicCommand", "--delete", "--topic", "late");
  await waitFor("the topic to go", () => !assignment()["late-0"]);
  kafka.createTopic("late", "1:2:3");
  await expectEnd(apply("cut"), 1, "late was deleted and created again");
  expect(assignment()).toEqual({ ...first, "late-0": ["1", "2", "3"] });
});

test("over TLS, an account that lacks a right is refused at once, and one that has all drains", async () => {
  const as = (name) => {
    const lines = [
      "security.protocol=SASL_SSL",
      "sasl.mechanism=SCRAM-SHA-512",
      `sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required username="${name}" password='${PASSWORD}';`,
      "ssl.truststore.type=PEM",
      `ssl.truststore.location=${authority.file}`,
    ];
    writeFileSync(join(cwd, name), lines.join("\n"));
    return `--bootstrap-server ${kafka.hostOf(1)}:${PORTS.login} --command-config ${join(cwd, name)}`;
  };
  await plan(`--drain 3 --out drain ${as("mover")}`);
  await expectEnd(apply(`drain ${as("mover")}`), 2, /AlterConfigs ACL/);
  await expectEnd(apply(`drain ${as("tuner")}`), 2, /Alter ACL/);
  const { exit, output } = await apply(`drain --tools ${as("mover")}`).ended;
  expect([exit, output]).toEqual([1, expect.stringMatching(/unchecked.*AlterConfigs ACL/s)]);
  expect(output).not.toContain("still set");
  expect([assignment(), throttles()]).toEqual([first, ownThrottles]);
  await expectEnd(apply(`drain ${as("operator")}`), 0, "You may stop broker 3.");
  expect([heldBy(3), isInSync(), throttles()]).toEqual([0, true, ownThrottles]);
});

test("a disk is emptied, after a move was cancelled, and the disks are then evened", async () => {
  const [a, b] = ["1a", "1b"].map((name) => join(home, name));
  /** The partitions in each directory of broker 1, with a + for one that is on its way there. */
  const held = () => {
    const report = kafka.tool("LogDirsCommand", "--describe", "--broker-list", "1");
    const { logDirs } = JSON.parse(/^\{.*/m.exec(report)[0]).brokers[0];
    return [a, b].map((dir) =>
      logDirs
        .find(({ logDir }) => logDir === dir)
        .partitions.map(({ partition, isFuture }) => `${partition}${isFuture ? "+" : ""}`)
        .sort(),
    );
  };
  const before = held();
  const [full, other] = before[0].length > before[1].length ? [a, b] : [b, a];
  await plan(`--drain 1:${full} --out empty`);
  const run = await stuck("empty");
  run.child.kill("SIGINT");
  await expectEnd(run, 1, "to move to another disk", "throttle is still set on broker 1.");
  expect(throttles()).toContain("broker 1 replica.alter.log.dirs.io.max.bytes.per.second=1");
  expect(held().join()).toContain("+");
  await expectEnd(apply("empty --rollback"), 0, "Rolled back");
  expect([held(), throttles()]).toEqual([before, ownThrottles]);

  await expectEnd(apply("empty"), 0, `${full} of broker 1 holds no replica`);
  expect(held()[[a, b].indexOf(other)]).toEqual(Object.keys(first));
  expect([held().flat().length, assignment(), throttles()]).toEqual([3, first, ownThrottles]);

  // Three partitions of one size are at best two and one.
  await plan("--balance disks --tolerance 40 --out even");
  await expectEnd(apply("even"), 0, "All stages are done.");
  expect(
    held()
      .map(({ length }) => length)
      .sort(),
  ).toEqual([1, 2]);
  expect([assignment(), isInSync(), throttles()]).toEqual([first, true, ownThrottles]);
});

test("the files of planFiles alone, made from exports, are run by their run.sh", async () => {
  const brokers = await readInventory(kafka.tool("BrokerApiVersionsCommand"));
  const files = planFiles(await planChange(describeTopics(), { brokers, drain: ["3"] }));
  mkdirSync(join(cwd, "the zip"));
  for (const { name, text } of files) writeFileSync(join(cwd, "the zip", name), text);
  await expectEnd(start("sh", ["the zip/run.sh"]), 0, "You may stop broker 3.");
  expect([heldBy(3), isInSync(), throttles()]).toEqual([0, true, ownThrottles]);
});

test("a dead broker is replaced under a throttle, through Kafka's tools", async () => {
  await stopBroker(3);
  await plan("--drain 3 --out dead");
  await expectEnd(apply("dead --tools"), 0, "You may stop broker 3.");
  expect([heldBy(3), isInSync(), isLed(), throttles()]).toEqual([0, true, true, ownThrottles]);
});

test("a higher replication factor is rolled back, after another plan took its folder", async () => {
  await plan("--replication 4 --out raise");
  await expectEnd(apply("raise"), 0, "All stages are done.");
  expect([heldBy(4), isInSync()]).toEqual([3, true]);
  const { output } = await topo("plan --replication 2 --out raise").ended;
  await expectEnd(apply(`${/raise\/earlier-\w+/.exec(output)} --rollback`), 0, "Rolled back");
  expect([assignment(), isLed(), throttles()]).toEqual([first, true, ownThrottles]);
});
