// `topo audit` against a ten-line Python script, and its time and memory as listings grow and vary.
import { execFileSync, spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeListing } from "../support/fsck-listing.mjs";
import { median, scratchFolder, timeCommand, topoBin } from "../support/measure.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const MILLION = 1_000_000;
const script = fileURLToPath(new URL("../python/single_rack.py", import.meta.url));
const folder = scratchFolder();
const listing = join(folder, "fsck.txt");
const megabytes = (bytes) => `${count(Math.round(bytes / 1e6))} MB`;

/** One run under GNU time: its output, its time and its peak resident memory. */
function run(...args) {
  const start = performance.now();
  const command = ["-f", "%M", process.execPath, topoBin, ...args];
  const { stdout, stderr } = spawnSync("time", command, { encoding: "utf8", maxBuffer: Infinity });
  const time = (performance.now() - start) * 1e6;
  return { stdout, stderr, time, memory: 1024 * Number(stderr.trim().split("\n").at(-1)) };
}

function row(label, blocks, expected, { stdout, stderr, time, memory }) {
  if (!expected.test(stdout)) throw new Error(`${label}: no ${expected} in ${stdout}${stderr}`);
  const size = megabytes(statSync(listing).size);
  return [label, count(blocks), size, duration(time), duration(time / blocks), megabytes(memory)];
}

function auditRow(label, blocks, shape = {}) {
  const { hosts, misReplicated } = writeListing(listing, blocks, shape);
  const table = join(folder, "topology.data");
  writeFileSync(table, hosts.map(({ address, location }) => `${address} ${location}\n`).join(""));
  const result = run("audit", listing, ...(shape.locations ? ["--table", table] : []));
  return row(label, blocks, new RegExp(`mis-replicated +${count(misReplicated)}\n`), result);
}

const { misReplicated } = writeListing(listing, MILLION);
if (Number(execFileSync("python3", [script, listing])) !== misReplicated) {
  throw new Error("The Python script counts otherwise");
}
// In turns, so that a busy moment falls on both.
const rounds = Array.from({ length: 5 }, () => [
  timeCommand("python3", [script, listing], { runs: 1 }),
  timeCommand(process.execPath, [topoBin, "audit", listing], { runs: 1, statuses: [1] }),
]);
const [python, topo] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
printTable(
  "A million blocks in 500,000 files on 4,000 hosts, whole command",
  ["Python, single-rack blocks only", "topo audit, everything", "Speed-up"],
  [[duration(python), duration(topo), ratio(python / topo)]],
);

const moves = new RegExp(`^${count(misReplicated)} moves`);
const others = [
  row(
    "--fail, two racks",
    MILLION,
    /NO, that loses/,
    run("audit", listing, "--fail", "/dc0/rack0", "/dc1/rack1"),
  ),
  row("topo repair", MILLION, moves, run("repair", listing, "--out", join(folder, "repair.sh"))),
];
printTable(
  "topo audit by size and shape (100 racks of 40 hosts, unless said)",
  ["Listing", "Blocks", "Size", "Time", "A block", "Peak memory"],
  [
    ...[MILLION / 10, MILLION, 10 * MILLION].map((blocks) => auditRow("-racks", blocks)),
    auditRow("-locations and a table", MILLION, { locations: true }),
    auditRow("erasure-coded, RS-6-3", MILLION, { striped: true }),
    auditRow("every block misplaced", MILLION, { misplaced: 1 }),
    auditRow("12 hosts", MILLION, { racks: 3, hostsInRack: 4 }),
    auditRow("20,000 hosts", MILLION, { racks: 500 }),
    auditRow("one rack", MILLION, { racks: 1, hostsInRack: 4000 }),
    auditRow("a rack for each host", MILLION, { racks: 4000, hostsInRack: 1 }),
    auditRow("eight levels, IPv6", MILLION, { levels: 8, ipv6: true }),
    ...others,
  ],
);
