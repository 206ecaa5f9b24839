// Records the fixtures of packages/audit/test/fixtures from a real HDFS of any release from 2.7:
//
//   node interop/recorders/hdfs.mjs Unwell 2.10.2 FOLDER
//   node interop/recorders/hdfs.mjs Federation 3.4.1 FOLDER
//   node interop/recorders/hdfs.mjs Large 3.5.0 FOLDER
//
// It needs Linux, Maven and Java 17. The cluster has a network and a host name of its own.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { clusterSettings, writeSettings } from "../support/hdfs/settings.mjs";

const [scenario, release, out] = process.argv.slice(2);
const IDS = [11, 12, 13, 21, 22, 31, 32];
const folder = mkdtempSync(join(tmpdir(), "topo-recorder-"));
const nearby = (path) => fileURLToPath(new URL(path, import.meta.url));
const run = (command, ...args) => execFileSync(command, args, { cwd: folder, stdio: "inherit" });

function save(name, text) {
  mkdirSync(join(folder, name, ".."), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function fetchJars() {
  const hasClientJar = !release.startsWith("2.7");
  const profiles = [hasClientJar && "-Pclient", scenario === "Federation" && "-Prouter"];
  run(
    "mvn",
    ...["-q", "-B", "-f", nearby("pom.xml"), ...profiles.filter(Boolean)],
    ...[`-Dhadoop.version=${release}`, `-Dmdep.outputFile=${join(folder, "jars")}`],
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
  );
  return readFileSync(join(folder, "jars"), "utf8").trim();
}

const FEDERATION = {
  "dfs.nameservices": "ns0,ns1",
  "dfs.namenode.rpc-address.ns0": "nn.test:8020",
  "dfs.namenode.rpc-address.ns1": "nn.test:8021",
  "dfs.namenode.http-address.ns0": "nn.test:9870",
  "dfs.namenode.http-address.ns1": "nn.test:9871",
  "dfs.federation.router.rpc-address": "nn.test:8888",
  "dfs.federation.router.http-address": "nn.test:50071",
  "dfs.federation.router.monitor.namenode": "ns0,ns1",
  "dfs.federation.router.monitor.localnamenode.enable": false,
  "dfs.federation.router.safemode.enable": false,
  "dfs.federation.router.default.nameserviceId": "ns0",
  "dfs.federation.router.cache.ttl": 5000,
  "dfs.federation.router.store.driver.class":
    "org.apache.hadoop.hdfs.server.federation.store.driver.impl.StateStoreFileImpl",
  "dfs.federation.router.store.driver.file.directory": join(folder, "state"),
  "ipc.client.connect.max.retries": 0,
};

const racks = IDS.map((id) => `127.0.0.${id} /dc1/rack${Math.floor(id / 10)}\n`);
writeSettings(folder, {
  ...clusterSettings(folder, "nn.test"),
  "net.topology.node.switch.mapping.impl": "org.apache.hadoop.net.TableMapping",
  "net.topology.table.file.name": save("racks", racks.join("")),
  "dfs.hosts.exclude": save("exclude", ""),
  "dfs.permissions.enabled": false,
  "dfs.webhdfs.enabled": false,
  // Nothing is copied, so a broken state holds still. Hadoop 2 knows the setting by the first name.
  "dfs.namenode.replication.interval": 3600,
  "dfs.namenode.redundancy.interval.seconds": 3600,
  "dfs.namenode.replication.considerLoad": false,
  "dfs.namenode.stale.datanode.interval": 5000,
  ...(scenario === "Federation" && FEDERATION),
});
for (const name of ["hdfs", "datanode", "router", "static"]) {
  save(`webapps/${name}/WEB-INF/web.xml`, "<web-app/>");
}
const names = IDS.map((id) => `127.0.0.${id} dn${id}.test\n`);
const hosts = save("hosts", `127.0.0.1 nn.test localhost\n${names.join("")}`);

const classpath = [folder, fetchJars()].join(delimiter);
const sources = ["java/Recorder", `java/${scenario}`, "../java/hdfs/BoundSocketFactory"];
run(
  "javac",
  "-proc:none",
  "-nowarn",
  "-cp",
  classpath,
  "-d",
  folder,
  ...sources.map((name) => nearby(`${name}.java`)),
);
mkdirSync(out, { recursive: true });
const opened = ["java.lang", "java.nio", "sun.nio.ch", "sun.net.dns", "sun.net.util"];
const isolated = 'ip link set lo up && hostname nn.test && HADOOP_USER_NAME=hdfs exec "$@"';
run(
  ...["unshare", "--map-root-user", "--net", "--uts", "sh", "-c", isolated, "sh", "java"],
  ...opened.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
  ...["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.net.preferIPv4Stack=true"],
  ...[`-Dlog4j.configuration=file:${nearby("../support/hdfs/log4j.properties")}`],
  ...[`-Dtopo.log=${join(folder, "hadoop.log")}`, `-Dtopo.out=${resolve(out)}`],
  ...[`-Djdk.net.hosts.file=${hosts}`, "-cp", classpath, "Recorder", scenario],
);
// After a failure the folder stays, with hadoop.log in it.
rmSync(folder, { recursive: true });
