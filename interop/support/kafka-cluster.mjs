// Real Kafka brokers on loopback, in one JVM that ends when this process does.
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { compileJava, runJava } from "./java.mjs";

const SOURCE = fileURLToPath(new URL("../java/kafka/KafkaBrokers.java", import.meta.url));

/** Starts broker 1, 2 and so on in the given racks, as `kN.test`. Broker 1 is also the controller. */
export async function startKafka(racks) {
  const classpath = compileJava("kafka", [SOURCE]);
  const folder = mkdtempSync(join(tmpdir(), "topo-kafka-"));
  const hostsFile = join(folder, "hosts");
  const network = `127.${randomInt(1, 255)}.${randomInt(256)}`;
  const names = racks.map((_, index) => `${network}.${index + 1} k${index + 1}.test\n`);
  writeFileSync(hostsFile, `127.0.0.1 localhost ${hostname()}\n${names.join("")}`);
  const files = racks.map((rack, index) => writeProperties(folder, index + 1, rack));
  const flags = [`-Djdk.net.hosts.file=${hostsFile}`, "-XX:TieredStopAtLevel=1", "-cp", classpath];
  const jvm = spawn("java", [...flags, "KafkaBrokers", ...files], { stdio: ["pipe", "pipe", 2] });
  const exited = once(jvm, "exit");
  const cluster = {
    folder,
    /** Runs a class of org.apache.kafka.tools against the cluster, and returns its output. */
    tool: (name, ...args) =>
      runJava(
        classpath,
        `org.apache.kafka.tools.${name}`,
        ["--bootstrap-server", "k1.test:9092", ...args],
        { hostsFile },
      ),
    stopBroker: (id) => jvm.stdin.write(`${id - 1}\n`),
    async stop() {
      jvm.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
  for await (const line of createInterface(jvm.stdout)) if (line === "ready") return cluster;
  await cluster.stop();
  throw new Error("The brokers did not start");
}

function writeProperties(folder, id, rack) {
  const file = join(folder, `${id}.properties`);
  const listener = `PLAINTEXT://k${id}.test:9092`;
  const properties = {
    "node.id": id,
    "broker.rack": rack,
    "process.roles": id === 1 ? "broker,controller" : "broker",
    listeners: id === 1 ? `${listener},CONTROLLER://k1.test:9093` : listener,
    "controller.listener.names": "CONTROLLER",
    "controller.quorum.voters": "1@k1.test:9093",
    "log.dirs": join(folder, `data${id}`),
    "log.cleaner.dedupe.buffer.size": 2 ** 21,
    // A busy machine must not get a broker fenced.
    "broker.session.timeout.ms": 60_000,
  };
  const lines = Object.entries(properties).map(([key, value]) => `${key}=${value}\n`);
  writeFileSync(file, lines.join(""));
  return file;
}
