// Runs the Java programs of the interop tests and the benchmarks against jars from Maven.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const interop = fileURLToPath(new URL("..", import.meta.url));
const cache = join(interop, ".cache");

function digest(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}

/** Test files run side by side, so one makes each entry of the cache, and the others wait for it. */
function makeOnce(entry, command, args) {
  const done = `${entry}.done`;
  if (existsSync(done)) return;
  mkdirSync(cache, { recursive: true });
  const script = '[ -e "$0" ] || { "$@" && touch "$0"; }';
  execFileSync("flock", [join(cache, "lock"), "sh", "-c", script, done, command, ...args], {
    stdio: ["ignore", 2, 2],
  });
}

/** The jars that `interop/maven/<project>/pom.xml` lists, fetched on first use. */
function mavenClasspath(project) {
  const pom = join(interop, "maven", project, "pom.xml");
  const listing = join(cache, `${project}-${digest([pom])}.classpath`);
  const goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
  makeOnce(listing, "mvn", ["-q", "-B", "-f", pom, goal, `-Dmdep.outputFile=${listing}`]);
  return readFileSync(listing, "utf8").trim();
}

/** Compiles Java source files against a project's jars; returns the classpath that runs them. */
export function compileJava(project, sources) {
  const jars = mavenClasspath(project);
  const classes = join(cache, `classes-${digest(sources)}`);
  const flags = ["-proc:none", "-encoding", "UTF-8", "-cp", jars, "-d", classes];
  makeOnce(classes, "javac", [...flags, ...sources]);
  return [classes, jars].join(delimiter);
}

/** Runs a class to its end and returns its output. Names resolve from `hostsFile` alone. */
export function runJava(
  classpath,
  mainClass,
  args = [],
  { input = "", hostsFile = "/dev/null" } = {},
) {
  const flags = [
    `-Djdk.net.hosts.file=${hostsFile}`,
    `-Dlog4j.configuration=file:${join(interop, "support", "log4j.properties")}`,
  ];
  return execFileSync("java", [...flags, "-cp", classpath, mainClass, ...args], {
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}
