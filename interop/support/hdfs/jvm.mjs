import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileJava } from "../java.mjs";
import { request } from "./request.mjs";

const nearby = (path) => fileURLToPath(new URL(path, import.meta.url));

function compileServer() {
  const folder = nearby("../../java/hdfs");
  const sources = readdirSync(folder).map((file) => join(folder, file));
  return compileJava("hadoop", sources);
}

const shellWords = (words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

/**
 * A tool that waits gets a JVM of its own, so that it holds up no other and a signal ends it. With
 * OWN_JVM=yes any tool does, as with Hadoop's script.
 */
function writeHdfsExecutable(binFolder, socketPath, javaArgs) {
  const script = `#!/bin/sh
case "$OWN_JVM$*" in yes* | "dfs -setrep -w "* | balancer*) exec java ${shellWords(javaArgs)} Tools "$@" ;; esac
exec ${shellWords([process.execPath, nearby("command.mjs"), socketPath])} "$@"
`;
  mkdirSync(binFolder);
  writeFileSync(join(binFolder, "hdfs"), script, { mode: 0o755 });
}

/** The daemons insist on their web pages, which the jars lack. /jmx and /fsck need none. */
function emptyWebApps(folder) {
  for (const name of ["hdfs", "datanode", "journal", "static"]) {
    mkdirSync(join(folder, "webapps", name), { recursive: true });
  }
  return folder;
}

/** Starts the one JVM that holds a cluster's daemons and tools, and writes `hdfs` to reach it. */
export async function startJvm({
  folder,
  confFolder,
  binFolder,
  hostsFile,
  logFile,
  javaFlags = /** @type {string[]} */ ([]),
}) {
  const socketPath = join(folder, "control");
  const classpath = [confFolder, emptyWebApps(join(folder, "web")), compileServer()];
  const args = [
    ...javaFlags,
    // The JVM lives briefly and shares few cores: compile quickly and collect on one thread.
    ...["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"],
    ...["-Dfile.encoding=UTF-8", `-Djava.io.tmpdir=${folder}`],
    ...[`-Djdk.net.hosts.file=${hostsFile}`, "-Djava.net.preferIPv4Stack=true"],
    ...["-Dsun.net.inetaddr.ttl=0", "-Dsun.net.inetaddr.negative.ttl=0"],
    ...[`-Dlog4j.configuration=file:${nearby("log4j.properties")}`, `-Dtopo.log=${logFile}`],
    ...["-cp", classpath.join(delimiter)],
  ];
  writeHdfsExecutable(binFolder, socketPath, args);
  const java = spawn("java", [...args, "ClusterServer", socketPath], {
    cwd: folder,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(java, "exit");
  await Promise.race([once(java.stdout, "data"), exit]);
  if (java.exitCode !== null) throw new Error(`Java ended with status ${java.exitCode}`);
  java.stdout.resume();
  return {
    send: (action, fields) => request(socketPath, { action, ...fields }),
    async stop() {
      java.kill("SIGKILL");
      await exit;
    },
  };
}
