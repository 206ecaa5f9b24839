import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import { connectKafka, controlKafka, THROTTLE_KEYS } from "@topo/connect";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Links } from "../../packages/connect/src/kafka/client/links";
import { describeQuorumV1 } from "../../packages/connect/src/kafka/client/requests";
import { startKafka } from "../support/kafka-cluster.mjs";
import {
  addAccount,
  certificateAuthority,
  PASSWORD,
  PORTS,
  securedSettings,
  waitUntilBrokersKnowAll,
} from "../support/kafka-security.mjs";
import {
  createTopics,
  describeTopics,
  RACKS,
  waitUntilOutOfSync,
} from "../support/unwell-kafka.mjs";

const TOPO = fileURLToPath(new URL("../../packages/cli/bin/topo.cjs", import.meta.url));
const NO_NAMES = fileURLToPath(new URL("../support/no-names.cjs", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "topo-live-"));
const authority = certificateAuthority(cwd);
const silent = createServer((socket) => socket.on("error", () => {}));
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 250 });
let kafka;
let env;

beforeAll(async () => {
  await once(silent.listen(0, "127.0.0.1"), "listening");
  const odd = { 3: `127.0.0.1:${silent.address().port}`, 5: "k5.invalid:9096" };
  const settings = securedSettings(authority, (id) => odd[id]);
  kafka = await startKafka(RACKS, { byAddress: true, settings });
  env = { PATH: [kafka.bin, process.env.PATH].join(delimiter), DEBUG: "*" };
  createTopics(kafka);
  addAccount(kafka, "watcher", "--cluster --topic *");
  addAccount(kafka, "tenant", "--cluster --topic orders");
  addAccount(kafka, "outsider", "--topic orders");
  addAccount(kafka, "glancer", "--cluster --topic *", ["Describe"]);
  addAccount(kafka, "mover", "--cluster --topic orders", ["Alter", "AlterConfigs"]);
  kafka.tool(
    "AclCommand",
    ..."--add --allow-principal User:mover --operation Describe --topic *".split(" "),
  );
  await waitUntilBrokersKnowAll(kafka);
});

afterAll(async () => {
  silent.close();
  await kafka?.stop();
  rmSync(cwd, { recursive: true });
});

/** On a busy machine, a broker may be silent for longer than topo waits by default. */
function topo(words, patience = /--bootstrap-server/.test(words) ? ["--timeout", "90s"] : []) {
  return new Promise((done) => {
    const args = ["-r", NO_NAMES, TOPO, ...words.split(" "), ...patience];
    execFile(process.execPath, args, { cwd, env }, (error, stdout, stderr) =>
      done({ exit: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Without what only one kind of input has: the time, a file's name, the disks and the controllers. */
async function answerOf(words) {
  const { exit, stdout, stderr } = await topo(`${words} --json`);
  expect(exit, stderr).toBeLessThan(2);
  const varies = [
    "listedAt",
    "capacity",
    "used",
    "fullness",
    "fullestDisk",
    "fullDisks",
    "listings",
  ];
  const json = JSON.parse(stdout, (key, value) => (varies.includes(key) ? undefined : value));
  const restart = json.restart?.obstacles.filter(({ code }) => !code.startsWith("quorum-"));
  return { exit, ...json, restart };
}

async function expectSameAsExports(...commands) {
  // The tool lists topics in no fixed order, and a report's examples follow the order.
  const topics = describeTopics(kafka).split(/^(?=Topic: )/m);
  writeFileSync(join(cwd, "topics.txt"), topics.sort().join(""));
  writeFileSync(join(cwd, "brokers.txt"), kafka.tool("BrokerApiVersionsCommand"));
  for (const command of commands) {
    const exported = await answerOf(`${command} topics.txt --brokers brokers.txt`);
    const live = `${command} --bootstrap-server ${kafka.server}`;
    expect(await answerOf(live), command).toEqual(exported);
    expect(await answerOf(`${live} --tools`), command).toEqual(exported);
  }
}

test("a well cluster gives the answers of its exports, by either route", async () => {
  await expectSameAsExports("audit", "audit --fail /b", "repair");
  expect(await answerOf(`audit --bootstrap-server ${kafka.server}`)).toMatchObject({
    exit: 0,
    blocks: 7,
  });
});

test("only the live cluster shows that broker 1 is its one controller", async () => {
  for (const route of ["", " --tools"]) {
    const live = `--bootstrap-server ${kafka.server}${route}`;
    const { failure } = await answerOf(`audit ${live} --fail 1`);
    expect(failure).toMatchObject({ safe: false, doubts: [{ code: "controller-quorum" }] });
  }
  const { batches, blocked } = await answerOf(
    "restart topics.txt --brokers brokers.txt --quorum 1",
  );
  expect(blocked).toContain("1");
  expect(await answerOf(`restart --bootstrap-server ${kafka.server}`)).toMatchObject({
    batches,
    blocked,
  });
});

test("the request that Kafka 3.3 to 3.8 get names the same controllers", async () => {
  const links = new Links([kafka.server], {}, 90_000, 90_000);
  onTestFinished(() => links.close());
  const asked = [{ topicName: "__cluster_metadata", partitions: [{ partitionIndex: 0 }] }];
  const { topics } = await (await links.any()).exchange((send) => send(describeQuorumV1, asked));
  const [{ leaderId, currentVoters, observers }] = topics[0].partitions;
  expect([leaderId, currentVoters.length, observers.length]).toEqual([1, 1, 5]);
  expect(Date.now() - Number(currentVoters[0].lastCaughtUpTimestamp)).toBeLessThan(60_000);
});

test("the audit has each disk's real size, and a plan has sizes and the cluster's id", async () => {
  const json = async (words) =>
    JSON.parse((await topo(`${words} --bootstrap-server ${kafka.server} --json`)).stdout);
  const plan = await json("plan --drain 3 5 --out drain");
  expect(plan).toMatchObject({ hasSizes: true, drained: ["3", "5"] });
  const [, id] = /^cluster\.id=(.*)$/m.exec(
    readFileSync(join(kafka.folder, "data1/meta.properties"), "utf8"),
  );
  expect(readFileSync(join(cwd, "drain/plan.json"), "utf8")).toContain(id);
  const [host] = (await json("audit")).hosts;
  const { blocks, bavail, bsize } = statfsSync(kafka.folder);
  expect(host.capacity).toBe(blocks * bsize);
  expect(host.used / host.capacity).toBeCloseTo(1 - bavail / blocks, 1);
});

describe.each([
  ["the client", false],
  ["Kafka's scripts", true],
])("through %s", (_, tools) => {
  const open = async (opener) => {
    const cluster = await opener({ timeout: 90_000, bootstrapServer: kafka.server, tools, env });
    onTestFinished(() => cluster.close());
    return cluster;
  };

  test("a reader names the controllers, and has no call that writes", async () => {
    const reader = await open(connectKafka);
    expect(await reader.controllers()).toEqual({
      leader: 1,
      voters: [{ id: 1, host: kafka.hostOf(1), lag: 0 }],
    });
    expect((await reader.snapshot()).clusterId).toMatch(/^[\w-]{22}$/);
    for (const call of ["reassign", "cancel", "setThrottles", "electLeaders"]) {
      expect(call in reader).toBe(false);
    }
  });

  test("throttles are set, read back and deleted", async () => {
    const cluster = await open(controlKafka);
    for (const [owner, name, other, value] of [
      ["broker", "2", "3", "5000000"],
      ["topic", "orders", "events", "0:1,1:2"],
    ]) {
      const [key] = THROTTLE_KEYS[owner];
      const read = async () => Object.fromEntries(await cluster.throttles(owner, [name, other]));
      await cluster.setThrottles(owner, new Map([[name, { [key]: value }]]));
      await eventually(async () =>
        expect(await read()).toEqual({ [name]: { [key]: value }, [other]: {} }),
      );
      const none = Object.fromEntries(THROTTLE_KEYS[owner].map((key) => [key, undefined]));
      await cluster.setThrottles(owner, new Map([[name, none]]));
      await eventually(async () => expect(await read()).toEqual({ [name]: {}, [other]: {} }));
    }
  });

  test("a partition is reassigned, and its preferred leader elected", async () => {
    const cluster = await open(controlKafka);
    const now = async () => (await cluster.snapshot()).topics[0].partitions[0];
    const replicas = (await now()).replicas.toReversed();
    const moved = [{ topic: "events", partition: 0, replicas }];
    await cluster.reassign(moved);
    await eventually(async () => expect((await now()).replicas).toEqual(replicas));
    await cluster.electLeaders(moved);
    await eventually(async () => expect((await now()).leader).toBe(replicas[0]));
    await cluster.electLeaders(moved);
    await cluster.cancel(moved);
    await expect(cluster.reassign([{ ...moved[0], replicas: [99] }])).rejects.toThrow(/99/);
  });
});

describe("with TLS and a login", () => {
  const trust = ["ssl.truststore.type=PEM", `ssl.truststore.location=${authority.file}`];
  const login = (name, password = PASSWORD, mechanism = "SCRAM-SHA-512") => [
    "security.protocol=SASL_SSL",
    `sasl.mechanism=${mechanism}`,
    "sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \\",
    `  username="${name}" password='${password}';`,
  ];
  async function audit(lines, port = PORTS.login, more = "", host = kafka.hostOf(1)) {
    const file = join(cwd, "client.properties");
    writeFileSync(file, lines.join("\r\n"));
    const server = `${host}:${port}`;
    const result = await topo(`audit --bootstrap-server ${server} --command-config ${file}${more}`);
    expect(result.stdout + result.stderr).not.toMatch(/word" 7|hunter2|\n\s+at /);
    return result;
  }
  const healthy = { exit: 0, stdout: expect.stringContaining("HEALTHY"), stderr: "" };

  test("an account that may only describe is enough", async () => {
    expect(await audit([...trust, ...login("watcher")])).toEqual(healthy);
    expect(await audit([...trust, ...login("watcher", PASSWORD, "PLAIN")])).toEqual(healthy);
  });

  test("so is a client certificate: in PEM, in PKCS12 or in the properties", async () => {
    const pem = authority.issue("watcher");
    authority.openssl("pkcs12 -export -in watcher.pem -out watcher.p12 -passout pass:hunter2");
    const inline = (file) =>
      readFileSync(join(cwd, file), "utf8").trim().replaceAll("\n", " \\\n ");
    for (const store of [
      ["ssl.keystore.type=PEM", `ssl.keystore.location=${pem}`],
      ["ssl.keystore.location=watcher.p12", "ssl.keystore.password=hunter2"],
      [
        `ssl.keystore.key=${inline("watcher.key")}`,
        `ssl.keystore.certificate.chain=${inline("watcher.crt")}`,
      ],
    ]) {
      const lines = ["security.protocol=SSL", ...trust, ...store];
      expect(await audit(lines, PORTS.certificate)).toEqual(healthy);
    }
  });

  test("a certificate for another name is refused, unless the settings waive that", async () => {
    const relay = createServer((socket) => {
      const broker = connect(PORTS.login, kafka.hostOf(1));
      pipeline(socket, broker, socket, () => {});
    });
    await once(relay.listen(0, kafka.hostOf(2)), "listening");
    onTestFinished(() => void relay.close());
    const lines = [...trust, ...login("watcher")];
    const through = (lines) => audit(lines, relay.address().port, "", kafka.hostOf(2));
    expect((await through(lines)).stderr).toMatch(/certificate for another name/);
    expect(await through([...lines, "ssl.endpoint.identification.algorithm="])).toEqual(healthy);
  });

  test.each(["JKS", "PKCS12"])("a %s trust store needs no Java", async (type) => {
    const flags = `-importcert -noprompt -storetype ${type} -storepass hunter2 -file ca.crt -keystore trust.${type}`;
    execFileSync("keytool", flags.split(" "), { cwd, stdio: "pipe" });
    const store = [`ssl.truststore.location=trust.${type}`, "ssl.truststore.password=hunter2"];
    expect(await audit([...store, ...login("watcher")])).toEqual(healthy);
  });

  test("a file for kcat is read", async () => {
    const common = [`ssl.ca.location=${authority.file}`, "bootstrap.servers=elsewhere.invalid:1"];
    const scram = [
      "sasl.mechanisms=SCRAM-SHA-512",
      "sasl.username=watcher",
      `sasl.password=${PASSWORD}`,
    ];
    expect(await audit(["security.protocol=sasl_ssl", ...common, ...scram])).toEqual(healthy);
    authority.issue("watcher");
    const own = ["ssl.certificate.location=watcher.crt", "ssl.key.location=watcher.key"];
    expect(await audit(["security.protocol=ssl", ...common, ...own], PORTS.certificate)).toEqual(
      healthy,
    );
  });

  async function controlAs(name, tools) {
    const commandConfig = join(cwd, `${name}.properties`);
    writeFileSync(commandConfig, [...trust, ...login(name)].join("\n"));
    const bootstrapServer = `${kafka.hostOf(1)}:${PORTS.login}`;
    const cluster = await controlKafka({
      timeout: 90_000,
      bootstrapServer,
      commandConfig,
      tools,
      env,
    });
    onTestFinished(() => cluster.close());
    return cluster;
  }

  test("the client names every right that an account lacks, before any change", async () => {
    const changes = { alter: true, throttles: ["orders", "events"] };
    await expect((await controlAs("watcher")).checkRights(changes)).rejects.toThrow(
      /Alter ACL on the cluster.*AlterConfigs ACL on the cluster.*AlterConfigs ACL on topic \w+, \w+\.$/,
    );
    await expect((await controlAs("mover")).checkRights(changes)).rejects.toThrow(
      "The account may not change the throttles. Give it the AlterConfigs ACL on topic events.",
    );
    await (await controlAs("mover")).checkRights({ alter: true, throttles: ["orders"] });
  });

  test.each([false, true])("a refused change names the right; scripts: %s", async (tools) => {
    const cluster = await controlAs("watcher", tools);
    const moved = [{ topic: "events", partition: 0, replicas: [1, 2] }];
    const throttle = (owner, name, value) =>
      cluster.setThrottles(owner, new Map([[name, { [THROTTLE_KEYS[owner][0]]: value }]]));
    for (const [change, right] of [
      [() => cluster.reassign(moved), "Alter ACL on the cluster"],
      [() => cluster.electLeaders(moved), "Alter ACL on the cluster"],
      [() => throttle("broker", "2", "1000"), "AlterConfigs ACL on the cluster"],
      [() => throttle("topic", "orders", "*"), "AlterConfigs ACL on topic orders"],
    ]) {
      const message = expect.stringMatching(`^The account may not [a-z ]+. Give it the ${right}.$`);
      await expect(change()).rejects.toMatchObject({ code: "not-allowed", message });
    }
  });

  test.each([false, true])("a forbidden topic is told from none; scripts: %s", async (tools) => {
    const [watcher, tenant] = await Promise.all(
      ["watcher", "tenant"].map((name) => controlAs(name, tools)),
    );
    const answers = [watcher, tenant].map((account) => account.forbidden(["orders", "absent"]));
    expect(await Promise.all(answers)).toEqual([[], ["absent"]]);
    expect((await watcher.snapshot()).topics.map(({ name }) => name)).not.toContain("absent");
  });

  test.each([
    ["tenant", "", /2 topics that the account may not describe: events, scratch/],
    ["tenant", " --tools", /2 topics that the account may not describe: events, scratch/],
    ["outsider", "", /did not list its log directories/],
    ["glancer", " --min-isr 1", /DescribeConfigs/],
  ])("the %s earns no YES%s", async (name, more, doubt) => {
    const lines = [...trust, ...login(name)];
    const { exit, stdout } = await audit(lines, PORTS.login, `${more} --fail 6 --json`);
    expect(stdout).toMatch(doubt);
    expect({ exit, ...JSON.parse(stdout) }).toMatchObject({
      exit: 1,
      ok: false,
      failure: { safe: false },
    });
  });

  test.each([
    [/refused the login/, [...trust, ...login("watcher", "hunter2")], PORTS.login],
    [
      /does not take SCRAM-SHA-256/,
      [...trust, ...login("watcher", "x", "SCRAM-SHA-256")],
      PORTS.login,
    ],
    [/certificate that is not trusted/, login("watcher"), PORTS.login],
    [/wants a client certificate/, ["security.protocol=SSL", ...trust], PORTS.certificate],
    [/Kafka without TLS/, ["security.protocol=PLAINTEXT"], PORTS.login],
    [/Kafka over TLS/, [...trust, ...login("watcher")], 9092],
    [/with no login/, ["security.protocol=SSL", ...trust], PORTS.login],
    [/controller's port/, ["security.protocol=PLAINTEXT"], 9093],
    [/refused the connection/, ["security.protocol=PLAINTEXT"], 9099],
  ])("a mistake is named: %s", async (cause, lines, port) => {
    const stderr = expect.stringMatching(cause);
    expect(await audit(lines, port)).toEqual({ exit: 2, stdout: "", stderr });
  });
});

test("a silent broker and a name that does not resolve are named, and spoil the verdict", async () => {
  const server = `${kafka.hostOf(1)}:${PORTS.odd}`;
  const { exit, stdout, stderr } = await topo(`audit --bootstrap-server ${server} --json`, []);
  expect(stderr).toMatch(/Broker 3 .* gave no answer in 5 s/);
  expect(stderr).toMatch(/Broker 5 .* k5.invalid:9096 has a name that does not resolve/);
  expect({ exit, ...JSON.parse(stdout) }).toMatchObject({ exit: 1, ok: false });
});

test("with a broker down and a reassignment stuck, the answers are still those of the exports", async () => {
  const cluster = await controlKafka({
    timeout: 90_000,
    bootstrapServer: `${kafka.hostOf(6)}:9092,${kafka.server}`,
  });
  onTestFinished(() => cluster.close());
  await kafka.stopBroker(6);
  await waitUntilOutOfSync(kafka, 6);
  const stuck = [{ topic: "events", partition: 1, replicas: [4, 6, 1] }];
  await cluster.reassign(stuck);
  const now = async () => (await cluster.snapshot()).topics[0].partitions[1];
  await eventually(async () => expect(await now()).toMatchObject({ adding: [6], removing: [5] }));
  await eventually(async () => expect(await cluster.brokers()).toHaveLength(5));
  await expectSameAsExports("audit", "audit --fail 2", "repair");

  const scripts = await controlKafka({
    timeout: 90_000,
    bootstrapServer: kafka.server,
    tools: true,
    env,
  });
  const inOrder = (key, value) => (key === "isr" ? value.toSorted() : value);
  const seenBy = async (route) => JSON.parse(JSON.stringify(await route.snapshot(), inOrder));
  expect(await seenBy(scripts)).toEqual(await seenBy(cluster));
  expect((await cluster.snapshot()).fenced).toEqual([6]);
  for (const route of [cluster, scripts]) {
    expect((await route.logDirs([2, 6])).map(({ broker }) => broker)).toEqual([2]);
    await cluster.reassign(stuck);
    await eventually(async () => expect((await now()).adding).toEqual([6]));
    await route.cancel(stuck);
    await eventually(async () => expect((await now()).replicas.toSorted()).toEqual([1, 4, 5]));
  }
});
