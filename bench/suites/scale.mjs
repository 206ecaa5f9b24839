// Each command on tables of awkward shapes: ten times the hosts should cost about ten times as much.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, topoBin } from "../support/measure.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const SIZES = [10, 100_000, 1_000_000];
const cwd = scratchFolder();

const ipv4 = (host) => `10.${host >> 16}.${(host >> 8) & 255}.${host & 255}`;
const ipv6 = (host) => `2001:db8::${(host >> 16).toString(16)}:${(host & 0xffff).toString(16)}`;
const racksOf40 = (host) => `/dc${host % 2}/rack${Math.floor(host / 80)}`;
const eightLevels = (host) =>
  Array.from({ length: 8 }, (_, level) => `/l${(host >> (2 * level)) & 3}`).join("");

const SHAPES = {
  "racks of 40": (host) => `${ipv4(host)} dn${host}.example ${racksOf40(host)}`,
  "one huge rack": (host) => `${ipv4(host)} dn${host}.example /dc0/rack${host < 3 ? host : 0}`,
  "a rack per host": (host) => `${ipv4(host)} dn${host}.example /dc${host % 2}/rack${host}`,
  "eight levels": (host) => `${ipv4(host)} dn${host}.example ${eightLevels(host)}`,
  "IPv6, long names": (host) =>
    `${ipv6(host)} dn${host}.${"long-department-name.".repeat(4)}example ${racksOf40(host)}`,
};

const COMMANDS = {
  resolve: "resolve --table t dn1",
  print: "print --table t",
  check: "check --table t",
  place: "place --table t --blocks 1000",
  nearest: "nearest --table t dn1 dn2 dn3",
  script: "script --table t --out t.sh",
  convert: "convert --table t --to csv",
  diff: "diff t t",
  simulate: "simulate --table t --policy hdfs",
};
/** The other shapes run these alone: between them they read, check, build, walk and place. */
const ON_EVERY_SHAPE = ["print", "check", "place"];

/** One run, timed by GNU time, which also knows the peak memory. */
function measure(command) {
  const start = performance.now();
  const args = ["-f", "%M", "-o", "peak", process.execPath, topoBin, ...command.split(" ")];
  const { status, stderr } = spawnSync("time", args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`topo ${command} failed: ${stderr}`);
  const time = (performance.now() - start) * 1e6;
  return { time, megabytes: Math.round(Number(readFileSync(join(cwd, "peak"), "utf8")) / 1024) };
}

const rows = Object.entries(SHAPES).flatMap(([shape, row], index) => {
  const names = index === 0 ? Object.keys(COMMANDS) : ON_EVERY_SHAPE;
  const bySize = SIZES.map((size) => {
    writeFileSync(join(cwd, "t"), Array.from({ length: size }, (_, host) => row(host)).join("\n"));
    return names.map((name) => measure(COMMANDS[name]));
  });
  return names.map((name, column) => {
    const runs = bySize.map((results) => results[column]);
    const cells = runs.map(({ time, megabytes }) => `${duration(time)}, ${count(megabytes)} MB`);
    return [shape, name, ...cells, ratio(runs.at(-1).time / runs.at(-2).time)];
  });
});
printTable(
  "Commands by size of table",
  ["Shape", "Command", ...SIZES.map(count), "Last step"],
  rows,
);
