// What the audit suites share: a listing and its table on disk, and checked runs of the command.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeListing } from "./fsck-listing.mjs";
import { scratchFolder, topoBin } from "./measure.mjs";
import { count } from "./report.mjs";

export const MILLION = 1_000_000;
export const folder = scratchFolder();
export const listing = join(folder, "fsck.txt");
export const table = join(folder, "topology.data");

export const megabytes = (bytes) => `${count(Math.round(bytes / 1e6))} MB`;

/** Writes `listing` and `table`. `audit` holds the arguments of their audit, and `verdict` its result. */
export function writeCluster(blocks, shape = {}) {
  const { hosts, misReplicated } = writeListing(listing, blocks, shape);
  writeFileSync(table, hosts.map(({ address, location }) => `${address} ${location}\n`).join(""));
  return {
    hosts,
    misReplicated,
    audit: ["audit", listing, ...(shape.locations ? ["--table", table] : [])],
    verdict: new RegExp(`mis-replicated +${count(misReplicated)}\\s`),
  };
}

/** The nanoseconds and peak resident bytes of one run, whose output must match `expected`. */
export function measureRun(command, expected) {
  const start = performance.now();
  const { stdout, stderr } = spawnSync("time", ["-f", "%M", ...command], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const time = (performance.now() - start) * 1e6;
  if (!expected.test(stdout)) {
    throw new Error(`No ${expected} from ${command.slice(0, 5).join(" ")}: ${stderr}`);
  }
  return { time, memory: 1024 * Number(stderr.trim().split("\n").at(-1)) };
}

export const measureTopo = (args, expected) =>
  measureRun([process.execPath, topoBin, ...args], expected);
