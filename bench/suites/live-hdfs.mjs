// A whole `topo audit --namenode` against `hdfs fsck` alone, on a real NameNode, open and secured.
import { equal } from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { startOnRacks } from "../../interop/support/hdfs/racks.mjs";
import { startSecuredHdfs } from "../../interop/support/secured-hdfs.mjs";
import { listing, MILLION, measureTopo, megabytes, writeCluster } from "../support/audit-runs.mjs";
import { median, timeCommand, topoBin } from "../support/measure.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const HOSTS = [11, 12, 21];
const SNAPSHOTS = 30;
const FILES = 20;
const BLOCKS = 10_000;
const FSCK = [
  "fsck",
  "/",
  "-files",
  "-blocks",
  "-racks",
  "-openforwrite",
  "-replicaDetails",
  "-maintenance",
];

/** `flags` make fsck list what topo does. */
function compare(title, url, env, flags = []) {
  const audit = [topoBin, "audit", "--namenode", url, "--json"];
  // It exits 0, so it found the cluster well. This shows that it found every block, once.
  equal(
    JSON.parse(`${execFileSync(process.execPath, audit, { env, stdio: "pipe" })}`).blocks,
    BLOCKS,
  );
  // In turns, so that a busy moment falls on both.
  const rounds = Array.from({ length: 5 }, () => [
    timeCommand("hdfs", [...FSCK, ...flags], { runs: 1, env }),
    timeCommand(process.execPath, audit, { runs: 1, env }),
  ]);
  const [fsck, topo] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  return [title, duration(fsck), duration(topo), ratio(fsck / topo)];
}

/** With its snapshots, the listing is 31 times as long. */
async function measure(name, hdfs, env, target) {
  try {
    const file = { blockSize: 512, bytes: (512 * BLOCKS) / FILES };
    await Promise.all(
      Array.from({ length: FILES }, (_, at) => hdfs.writeFile(`/data/${at}`, file)),
    );
    const plain = compare(name, hdfs.url, env);
    await hdfs.run("dfsadmin", "-allowSnapshot", "/data");
    for (let at = 0; at < SNAPSHOTS; at++)
      await hdfs.run("dfs", "-createSnapshot", "/data", `s${at}`);
    const long = compare(`${name}, ${SNAPSHOTS} snapshots`, hdfs.url, env, ["-includeSnapshots"]);
    return [
      [...plain, ratio(target)],
      [...long, ratio(1)],
    ];
  } finally {
    await hdfs.stop();
  }
}

const open = await startOnRacks(HOSTS);
const openRows = await measure("Open", open, { ...open.env, OWN_JVM: "yes" }, 1);
const secured = await startSecuredHdfs(HOSTS);
const securedRows = await measure("Kerberos and HTTPS", secured, secured.envOf("hdfs"), 2);
printTable(
  `A live HDFS audit of ${count(BLOCKS)} blocks, whole command`,
  ["Cluster", "hdfs fsck > /dev/null", "topo audit --namenode", "Speed-up", "Target"],
  [...openRows, ...securedRows],
);

const rows = [];
for (const blocks of [MILLION / 4, MILLION, 4 * MILLION]) {
  const { verdict } = writeCluster(blocks, { racks: 25, details: true });
  const script = fileURLToPath(new URL("../support/listing-server.mjs", import.meta.url));
  const server = spawn(process.execPath, [script, listing]);
  try {
    const [url] = await once(server.stdout, "data");
    const { time, memory } = measureTopo(["audit", "--namenode", `${url}`.trim()], verdict);
    rows.push([count(blocks), duration(time), megabytes(memory)]);
  } finally {
    server.kill();
  }
}
printTable(
  "The same, from a stand-in that serves a made-up listing",
  ["Blocks", "Time", "Peak memory"],
  rows,
);
