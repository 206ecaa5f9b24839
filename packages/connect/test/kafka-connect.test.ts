import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { rootCertificates } from "node:tls";
import { inspect } from "node:util";
import fc from "fast-check";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { connectKafka, controlKafka } from "../src/index";
import { readSettings } from "../src/kafka/settings/settings";

const cwd = mkdtempSync(join(tmpdir(), "topo-kafka-"));
afterAll(() => rmSync(cwd, { recursive: true }));
const write = (name, text) => writeFileSync(join(cwd, name), text, { mode: 0o755 });
const script = (name, body) => write(name, `#!/bin/sh\n${body}\n`);
const env = { PATH: [cwd, process.env.PATH].join(delimiter) };
const scripts = { bootstrapServer: "127.0.0.1:1", tools: true, cwd, env };

function settingsOf(text) {
  write("client.properties", text);
  return readSettings({ commandConfig: "client.properties", cwd });
}

const LOGIN = "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=M required";

test("any password comes through the quoting of JAAS and of properties", async () => {
  const property = fc.asyncProperty(fc.string({ minLength: 1 }), async (password) => {
    const quoted = password.replace(/["\\]/g, "\\$&").replaceAll("\\", "\\\\");
    const { sasl } = await settingsOf(`${LOGIN} username=me \\\n password="${quoted}";`);
    expect(sasl).toEqual({ mechanism: "PLAIN", username: "me", password });
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  ["a byte-order mark", (text) => `\ufeff${text}`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["old Mac line ends", (text) => text.replace("username", "\\\nusername").replaceAll("\n", "\r")],
  ["Windows line ends", (text) => text.replaceAll("\n", "\r\n")],
  ["spaces", (text) => text.replace(/^([\w.]+)=(.*)$/gm, "  $1 : $2  ")],
])("a file with %s is read", async (_, saved) => {
  const { sasl } = await settingsOf(saved(`${LOGIN} username="a" password="b";\n`));
  expect(sasl).toEqual({ mechanism: "PLAIN", username: "a", password: "b" });
});

const KCAT = "security.protocol=sasl_plaintext\nsasl.mechanisms=PLAIN\nsasl.username=me\n";

test("librdkafka's names are read, and its passwords have no escapes", async () => {
  const { sasl, needsJava } = await settingsOf(`${KCAT}sasl.password=é\\n"x\\\nclient.id=a`);
  expect([sasl, needsJava]).toEqual([
    { mechanism: "PLAIN", username: "me", password: 'é\\n"x\\' },
    undefined,
  ]);
  await expect(settingsOf(KCAT)).rejects.toThrow(/:3: sasl.username is not enough/);
});

test.each([
  ["nothing", ""],
  ["only comments", "# security.protocol=SSL\n"],
  ["JSON", '{"security.protocol": "SSL"}'],
  ["UTF-16 with no mark", Buffer.from("security.protocol=SSL", "utf16le")],
])("a file that holds %s is refused", async (_, text) => {
  await expect(settingsOf(text)).rejects.toThrow(/holds no setting/);
});

test.each([
  [`${KCAT}sasl.password=x`, /librdkafka's names/],
  [Buffer.from("\ufeff# TLS\nsecurity.protocol=SSL", "utf16le"), /byte-order mark/],
  ["\ufeffsecurity.protocol=SSL", /byte-order mark/],
])("Kafka's scripts get no file that they would misread: %#", async (text, cause) => {
  write("odd.properties", text);
  await expect(connectKafka({ ...scripts, commandConfig: "odd.properties" })).rejects.toThrow(
    cause,
  );
});

test("however a file is damaged, no message has a piece of its passwords", async () => {
  write("ca.pem", rootCertificates[0]);
  const piece = fc.stringMatching(/^Qz[a-z\d]{3,6}$/);
  const password = fc
    .tuple(piece, fc.constantFrom("", " ", "#", "=", "-", ".", "/", "\\\\", ":"), piece)
    .map((parts) => parts.join(""));
  const dialects = [
    (secret, is) => [
      `sasl.mechanism${is}PLAIN`,
      `ssl.truststore.location${is}ca.pem`,
      `ssl.truststore.password${is}${secret}`,
      `sasl.jaas.config${is}M required \\\n username="me" \\\n password="${secret}";`,
    ],
    (secret, is) => [
      `sasl.mechanisms${is}PLAIN`,
      `ssl.ca.location${is}ca.pem`,
      `sasl.username${is}me`,
      `sasl.password${is}${secret}`,
    ],
  ];
  const lines = fc
    .tuple(fc.constantFrom(...dialects), password, fc.constantFrom("=", ":", " ", " = "))
    .map(([dialect, secret, is]) => [`security.protocol${is}SASL_SSL`, ...dialect(secret, is)])
    .chain((all) => fc.shuffledSubarray(all, { minLength: all.length }));
  // Each replaces a line end, a quote, a backslash or a separator.
  const damage = fc.tuple(fc.nat(), fc.constantFrom("", " ", "\\\n", "\n", "\\", '"', "\n#"));
  let refused = 0;
  const property = fc.asyncProperty(
    lines,
    fc.array(damage, { minLength: 1, maxLength: 3 }),
    async (all, damages) => {
      const text = damages.reduce((whole, [choice, other]) => {
        const places = [...whole.matchAll(/[\n"\\=]/g)];
        const { index } = places[choice % places.length];
        return whole.slice(0, index) + other + whole.slice(index + 1);
      }, all.join("\n"));
      const said = await settingsOf(text).then(
        // At worst, a script repeats every key and value that Java would find.
        ({ needsJava, properties }) =>
          `${needsJava} ${properties.conceal(`${properties.keys.map((key) => `${key} ${properties.get(key)} `)}`)}`,
        (error) => {
          refused++;
          return inspect(error);
        },
      );
      expect(said).not.toMatch(/qz[a-z\d]{3}/i);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 600 });
  expect(refused).toBeGreaterThan(50);
});

test("a line that has taken in the next one is named", async () => {
  const joined = settingsOf(`${LOGIN.replace("PLAIN\n", "PLAIN\\\n")} password="x";`);
  await expect(joined).rejects.toThrow(/:2: sasl.mechanism must be one name.*run into the next/);
});

test.each([
  ["security.protocol=SASL_SSL", /GSSAPI/],
  ["security.protocol=SASL_SSL\nsasl.mechanism=AWS_MSK_IAM", /AWS_MSK_IAM/],
  [`${LOGIN};`, /no username/],
  [`${LOGIN} username="a" password="b" tokenauth="true";`, /token/],
  [`${LOGIN} username="a" password="b";\nconfig.providers=file`, /config.providers/],
])("only Kafka's scripts can use %j", async (text, reason) => {
  expect((await settingsOf(text)).needsJava).toMatch(reason);
});

test("a setting that cannot be right is refused before anything is sent", async () => {
  await expect(settingsOf("security.protocol=TLS")).rejects.toThrow(/security.protocol must be/);
  await expect(settingsOf('security.protocol="SSL"')).rejects.toThrow(/Quotes/);
  const missing = settingsOf("security.protocol=SSL\nssl.keystore.location=gone.p12");
  await expect(missing).rejects.toMatchObject({
    code: "cannot-read",
    file: "client.properties",
    line: 2,
  });
  const cut = settingsOf(
    "security.protocol=SSL\nssl.keystore.key=-----BEGIN A----------END A-----",
  );
  await expect(cut).rejects.toMatchObject({ code: "invalid-setting" });
  for (const bootstrapServer of ["k1", "", "k1:0", "k1:9092,", "--help:1"]) {
    await expect(connectKafka({ bootstrapServer })).rejects.toThrow(/takes HOST:PORT/);
  }
});

test.each([
  ["says nothing", () => {}, /gave no answer in 0.3 s/],
  ["speaks HTTP", (socket) => socket.end("HTTP/1.1 400 Bad\r\n\r\n"), /does not answer as Kafka/],
  [
    "is cut short",
    (socket) => socket.end(Buffer.of(0, 0, 1, 0, 0, 0, 0, 1)),
    /not answer as Kafka/,
  ],
])("a server that %s is an error that names it", async (_, answer, cause) => {
  const server = createServer((socket) =>
    socket.on("error", () => {}).once("data", () => answer(socket)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const bootstrapServer = `127.0.0.1:${server.address().port}`;
  const timeout = /no answer in/.test(cause.source) ? 300 : undefined;
  const { message } = await connectKafka({ bootstrapServer, timeout }).catch((error) => error);
  expect(message).toMatch(cause);
  expect(message).toContain(bootstrapServer);
});

test("a script's complaint is passed on without the password in it", async () => {
  write("secret.properties", `${LOGIN} username="a" password=hunter2 two;`);
  script("kafka-broker-api-versions", `echo "Caused by: no value for 'hunter2'" >&2; exit 1`);
  const reader = await connectKafka({ ...scripts, commandConfig: "secret.properties" });
  await expect(reader.brokers()).rejects.toThrow(/failed: "Caused by: no value for '…'"/);
});

test("throttles that a script did not describe are not taken to be unset", async () => {
  script("kafka-configs.sh", "true");
  const reader = await connectKafka(scripts);
  await expect(reader.throttles("broker", ["1"])).rejects.toThrow(/did not describe broker 1/);
});

test("only throttles that are set are deleted, as older scripts demand", async () => {
  script(
    "kafka-configs.sh",
    `case "$*" in
      *--describe*) printf 'Dynamic configs for broker 1 are:\\n  leader.replication.throttled.rate=null sensitive=true synonyms={}\\n';;
      *follower*) exit 1;;
      *"--delete-config leader.replication.throttled.rate") touch deleted;;
    esac`,
  );
  const cluster = await controlKafka(scripts);
  const [leader, follower] = ["leader", "follower"].map(
    (side) => `${side}.replication.throttled.rate`,
  );
  expect((await cluster.throttles("broker", ["1"])).get("1")).toEqual({ [leader]: null });
  await cluster.setThrottles(
    "broker",
    new Map([["1", { [leader]: undefined, [follower]: undefined }]]),
  );
  expect(existsSync(join(cwd, "deleted"))).toBe(true);
});

test("scripts that cannot change a broker with a dynamic password say so, and how to go on", async () => {
  const said =
    "InvalidConfigurationException: All sensitive broker config entries must be specified for --alter, missing entries: Set(ssl.key.password)";
  script("kafka-configs.sh", `echo '${said}' >&2; exit 1`);
  const changes = new Map([["1", { "leader.replication.throttled.rate": "9" }]]);
  await expect((await controlKafka(scripts)).setThrottles("broker", changes)).rejects.toMatchObject(
    {
      code: "invalid-setting",
      message: expect.stringMatching(/broker 1: .*KAFKA-16181.*scripts of Kafka 4.0/),
    },
  );
});

test("a quorum that a script fails to read is not taken for ZooKeeper", async () => {
  script("kafka-metadata-quorum.sh", "echo 'Error: timed out' >&2; exit 1");
  async function controllersWith(requests) {
    script("kafka-broker-api-versions", `echo 'Metadata(3): 0 to 12 [usable: 12], ${requests}'`);
    return (await connectKafka(scripts)).controllers();
  }
  await expect(controllersWith("DescribeQuorum(55): 0 to 1 [usable: 1]")).rejects.toThrow(
    /timed out/,
  );
  expect(await controllersWith("DescribeQuorum(55): 0 [usable: 0]")).toBeUndefined();
  expect(await controllersWith("DescribeQuorum(55): UNSUPPORTED")).toEqual({ voters: [] });
});

test("a script that fails does not show that a topic is gone", async () => {
  script("kafka-topics.sh", "echo orders");
  script("kafka-reassign-partitions.sh", "echo 'Error: timed out'; exit 1");
  const reader = await connectKafka(scripts);
  expect(await reader.forbidden(["orders"])).toEqual([]);
  await expect(reader.forbidden(["events"])).rejects.toThrow(/timed out/);
});

test("a script with no Kerberos ticket points to kinit", async () => {
  const said =
    "Caused by: LoginException: Could not login: the client is being asked for a password";
  script("kafka-broker-api-versions", `echo '${said}' >&2; exit 1`);
  await expect((await connectKafka(scripts)).brokers()).rejects.toThrow(/Run kinit/);
});
