// A real HDFS on loopback, from the jars of interop/maven/hadoop. Several can run at once.
//
//   const hdfs = await startHdfs({
//     settings: { "net.topology.script.file.name": script },
//     dataNodes: [{ address: "127.0.0.11", name: "dn1.test" }, { address: "127.0.0.12" }],
//   });
//   onTestFinished(() => hdfs.stop());
//   await hdfs.writeFile("/a", { bytes: 4096, blockSize: 1024, replication: 2 });
//   const { status, stdout } = await hdfs.run("fsck", "/", "-files", "-blocks", "-racks");
//
// Daemons and tools are Hadoop's own classes in one JVM, which ends when this process does.
// The NameNode sees each DataNode at its own address and clients at 127.0.0.1. Java resolves
// names from a hosts file that lists the DataNodes, and never asks the system's resolver.
import { randomInt } from "node:crypto";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startJvm } from "./hdfs/jvm.mjs";
import {
  clusterSettings,
  dataNodeSettings,
  HTTP_PORT,
  journalSettings,
  pairSettings,
  writeSettings,
} from "./hdfs/settings.mjs";

/** Polls until `probe` gives a truthy value, and returns it. `what` names it in the failure. */
export async function waitFor(what, probe, { seconds = 120 } = {}) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(200)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Waited ${seconds} s in vain for ${what}`);
}

/**
 * Formats and starts a cluster, and returns once all `dataNodes` (see `startDataNode`) have
 * joined. `settings` are Hadoop's, and override those of hdfs/settings.mjs. To hold a broken
 * state still, set `dfs.namenode.redundancy.interval.seconds` to 3600. With `journalNodes`,
 * a list of addresses, it is the HA name service `prod`, whose NameNode `a` is active. Each
 * NameNode gets its own copy of `files`, texts by name, which a setting finds with `ownFile`.
 */
export async function startHdfs({
  settings = {},
  dataNodes = [],
  journalNodes = undefined,
  files = {},
} = {}) {
  const cluster = new HdfsCluster(files);
  try {
    await cluster.start(settings, dataNodes, journalNodes);
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

/** Hadoop fills in Java's properties, and each JVM has a folder of its own. */
export const ownFile = (name) => `\${java.io.tmpdir}/${name}`;

class HdfsCluster {
  /** Removed by `stop`; tests may keep their own files here. */
  folder = mkdtempSync(join(tmpdir(), "topo-hdfs-"));
  /** Holds the core-site.xml and hdfs-site.xml that the cluster runs on. */
  confFolder = join(this.folder, "conf");
  /** Holds an `hdfs` executable, which does what `run` does. */
  binFolder = join(this.folder, "bin");
  /** For `spawn`: this process's environment with `hdfs` on the PATH. */
  env = { ...process.env, PATH: [this.binFolder, process.env.PATH].join(delimiter) };
  /** The names that Java knows, in the layout of /etc/hosts. Lines added later count at once. */
  hostsFile = join(this.folder, "hosts");
  logFile = join(this.folder, "hadoop.log");
  /** Where each NameNode has its own `files`. */
  nameNodeFolders = [];

  // An address of its own lets the NameNode keep its usual ports beside another cluster.
  #address = `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;
  /** The NameNode's web address. The second of an HA pair has the next port. */
  url = `http://${this.#address}:${HTTP_PORT}`;
  #settings = clusterSettings(this.folder, this.#address);
  #ports = new Map();
  #jvm;
  #secondJvm;
  #files;

  constructor(files) {
    this.#files = files;
  }

  #startJvm(folder) {
    this.nameNodeFolders.push(folder);
    for (const [name, text] of Object.entries(this.#files)) writeFileSync(join(folder, name), text);
    return startJvm({ ...this, folder, binFolder: join(folder, "bin") });
  }

  async start(settings, dataNodes, journalNodes) {
    writeFileSync(this.hostsFile, `127.0.0.1 localhost ${hostname()}\n${this.#address} nn.test\n`);
    for (const node of dataNodes) this.#addName(node);
    writeSettings(this.confFolder, this.#settings);
    this.#jvm = await this.#startJvm(this.folder);
    await (journalNodes ? this.#startPair(settings, journalNodes) : this.restartNameNode(settings));
    for (const { refusal } of await Promise.all(dataNodes.map((n) => this.startDataNode(n)))) {
      if (refusal) throw new Error(refusal);
    }
  }

  async #startPair(settings, journalNodes) {
    const port = randomInt(10_000, 30_000);
    const journals = journalNodes.map((address) => `${address}:${port}`);
    Object.assign(this.#settings, pairSettings(this.#address, journals), settings);
    writeSettings(this.confFolder, this.#settings);
    for (const journal of journals) {
      await this.#jvm.send("startJournalNode", { settings: journalSettings(this.folder, journal) });
    }
    const [a, b] = ["a", "b"].map((id) => ({
      settings: { "dfs.ha.namenode.id": id, "dfs.namenode.name.dir": join(this.folder, id) },
    }));
    // Two NameNodes in one JVM would show the same JMX beans.
    this.#secondJvm = await this.#startJvm(mkdtempSync(join(this.folder, "second-")));
    await this.#jvm.send("format", a);
    cpSync(join(this.folder, "a"), join(this.folder, "b"), { recursive: true });
    await Promise.all([this.#jvm.send("startStandby", a), this.#secondJvm.send("startStandby", b)]);
    await this.haAdmin("-transitionToActive", "a");
  }

  async haAdmin(...args) {
    const { status, stderr } = await this.run("haadmin", ...args);
    if (status !== 0) throw new Error(stderr);
  }

  /** Stops the NameNode, or `a` of an HA pair, for good. */
  stopNameNode() {
    return this.#jvm.send("stopNameNode");
  }

  /** Ends the JVM and removes the folder. Safe to call twice. */
  async stop() {
    await Promise.all([this.#jvm?.stop(), this.#secondJvm?.stop()]);
    rmSync(this.folder, { recursive: true, force: true });
  }

  /**
   * Restarts the NameNode with these changes to the settings (`undefined` drops one). Returns
   * when as many DataNodes are live as before and safe mode is over. With `wait: false` it returns
   * at once, for a restart after which DataNodes are refused or blocks are missing.
   */
  async restartNameNode(changes = {}, { wait = true } = {}) {
    const live = this.#ports.size > 0 ? (await this.liveDataNodes()).length : 0;
    writeSettings(this.confFolder, Object.assign(this.#settings, changes));
    await this.#jvm.send("startNameNode");
    if (!wait) return;
    await waitFor(`${live} DataNodes to report and safe mode to end`, async () => {
      const { LiveNodes, Safemode } = await this.bean("NameNodeInfo");
      // In minutes. Before a node's first report it is the time since the machine started.
      const reported = Object.values(JSON.parse(LiveNodes)).filter(
        ({ capacity, lastBlockReport }) => capacity > 0 && lastBlockReport < 2,
      );
      return reported.length >= live && Safemode === "";
    });
  }

  /**
   * Starts a DataNode at `address` (127.0.0.2 or above), or starts it again with the blocks and
   * port it had. Returns `{ port }` once it has joined, or `{ port, refusal }` with the NameNode's
   * reason. A refused DataNode tries again every five seconds, until it is stopped.
   */
  async startDataNode({ address, name = defaultName(address), settings = {} }) {
    this.#addName({ address, name });
    const logStart = this.log().length;
    const own = dataNodeSettings(this.folder, {
      address,
      name,
      port: this.#ports.get(address) ?? 0,
    });
    await this.#jvm.send("startDataNode", { address, settings: { ...own, ...settings } });
    return waitFor(`DataNode ${address} to join or be refused`, async () => {
      const { uuid, registered, port } = await this.#jvm.send("dataNodeState", { address });
      this.#ports.set(address, port);
      if (registered) return (await this.liveDataNodes()).includes(address) && { port };
      const failure = new RegExp(`Initialization failed for .*${uuid}\\) service to \\S+ (.*)`);
      const refusal = failure.exec(this.log().slice(logStart))?.[1];
      return refusal && { port, refusal };
    });
  }

  /** Stops DataNodes. The NameNode counts them as live for 11 s more: see `waitUntilDead`. */
  async stopDataNodes(...addresses) {
    await Promise.all(addresses.map((address) => this.#jvm.send("stopDataNode", { address })));
  }

  /** Makes a DataNode's disk seem this large, and returns once the NameNode has heard of it. */
  async setCapacity(address, bytes) {
    await this.#jvm.send("setCapacity", { address, bytes });
    await waitFor(`${address} to report its capacity`, async () => {
      const nodes = Object.values(JSON.parse((await this.bean("NameNodeInfo")).LiveNodes));
      return nodes.some(
        (node) => node.xferaddr.startsWith(`${address}:`) && node.capacity === bytes,
      );
    });
  }

  /** The addresses of the DataNodes that can take blocks, as the NameNode sees it. */
  async liveDataNodes() {
    const nodes = Object.values(JSON.parse((await this.bean("NameNodeInfo")).LiveNodes));
    return nodes.filter((node) => node.capacity > 0).map((node) => node.xferaddr.split(":")[0]);
  }

  async waitUntilLive(...addresses) {
    await waitFor(`${addresses} to be live`, async () => {
      const live = await this.liveDataNodes();
      return addresses.every((address) => live.includes(address));
    });
  }

  /** Returns when the NameNode has given these DataNodes up and has forgotten their replicas. */
  async waitUntilDead(...addresses) {
    await waitFor(`${addresses} to be dead`, async () => {
      const dead = Object.values(JSON.parse((await this.bean("NameNodeInfo")).DeadNodes));
      const { stdout } = await this.run("fsck", "/", "-files", "-blocks", "-locations");
      const isDead = (prefix) =>
        dead.some((node) => node.xferaddr.startsWith(prefix)) && !stdout.includes(`[${prefix}`);
      return addresses.every((address) => isDead(`${address}:`));
    });
  }

  /**
   * Runs `hdfs ARGS…` (dfs, dfsadmin, fsck, ec, debug, storagepolicies) and returns
   * `{ status, stdout, stderr }`. It has no standard input, and local paths must be absolute.
   */
  run(...args) {
    return this.#jvm.send("run", { args });
  }

  /**
   * Writes `bytes` zeros. Options: `replication`; `blockSize` (a multiple of 512; 1 MiB unless
   * given); `erasureCoding`, a policy such as "RS-3-2-1024k"; `writer`, the client's address;
   * `favored`, the addresses of DataNodes to prefer; `leaveOpen`.
   */
  async writeFile(path, { bytes = 1024, favored, ...options } = Object()) {
    const withPorts = favored?.map((address) => `${address}:${this.#ports.get(address)}`);
    await this.#jvm.send("writeFile", { file: { path, bytes, favored: withPorts, ...options } });
  }

  /** The text that the NameNode's /jmx page gives for one of its beans, such as "NameNodeInfo". */
  async jmx(name, port = HTTP_PORT) {
    const query = `Hadoop:service=NameNode,name=${name}`;
    return (await fetch(`http://${this.#address}:${port}/jmx?qry=${query}`)).text();
  }

  /** The attributes of that bean. Counts of queued blocks lag by seconds. */
  async bean(name, port = HTTP_PORT) {
    return JSON.parse(await this.jmx(name, port)).beans[0];
  }

  /** All that the daemons have logged so far. */
  log() {
    return readFileSync(this.logFile, "utf8");
  }

  #addName({ address, name = defaultName(address) }) {
    const line = `${address} ${name}\n`;
    if (!readFileSync(this.hostsFile, "utf8").includes(line)) appendFileSync(this.hostsFile, line);
  }
}

const defaultName = (address) => `dn${address.split(".").at(-1)}.test`;
