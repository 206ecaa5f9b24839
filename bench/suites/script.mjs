// The generated topology script beside the scripts that clusters run today.
// hyperfine does the timing: Node's own spawn costs more than these runs.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, topoBin } from "../support/measure.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const cwd = scratchFolder();

const RIVALS = {
  // What guides teach: for each argument, read the file until it is found.
  "bash read-loop": `#!/bin/bash
for host; do
  rack=/default-rack
  while read -r address name location; do
    if [ "$address" = "$host" ] || [ "$name" = "$host" ]; then rack=$location; break; fi
  done < table
  echo "$rack"
done`,
  // Ambari's way: the standard library's INI parser.
  "Python, INI": `#!/usr/bin/python3
import configparser, sys
parser = configparser.ConfigParser()
parser.read("table.ini")
racks = dict(parser.items("network_topology"))
for host in sys.argv[1:]: print(racks.get(host, "/default-rack"))`,
  // The least that Python can do.
  "Python, bare": `#!/usr/bin/python3
import sys
racks = {}
for line in open("table"):
    address, name, location = line.split()
    racks[address] = racks[name] = location
for host in sys.argv[1:]: print(racks.get(host, "/default-rack"))`,
  // mawk is the faster of Debian's two.
  awk: `#!/bin/sh
exec mawk -v hosts="$*" 'BEGIN { n = split(hosts, host, " "); for (i = 1; i <= n; i++) rack[host[i]] = "/default-rack" }
$1 in rack { rack[$1] = $3 }
END { for (i = 1; i <= n; i++) print rack[host[i]] }' table`,
};

/** 200 hosts to a subnet and 40 to a rack; when scattered, addresses say nothing about racks. */
function rowsOf(size, isScattered) {
  return Array.from({ length: size }, (_, index) => {
    const slot = isScattered ? (index * 2_654_435_761) % 13_000_003 : index;
    const subnet = Math.floor(slot / 200);
    const address = `10.${subnet >> 8}.${subnet & 255}.${10 + (slot % 200)}`;
    const rack = Math.floor(index / 40);
    return [address, `dn${index}.hadoop.example`, `/dc${rack % 4}/rack${rack}`];
  });
}

function writeInputs(rows) {
  const write = (file, lines) =>
    writeFileSync(join(cwd, file), `${lines.join("\n")}\n`, { mode: 0o755 });
  write(
    "table",
    rows.map((row) => row.join(" ")),
  );
  write("table.ini", [
    "[network_topology]",
    ...rows.flatMap(([address, name, rack]) => [`${name}=${rack}`, `${address}=${rack}`]),
  ]);
  for (const [index, text] of Object.values(RIVALS).entries()) write(`rival${index}`, [text]);
  // Each table is another cluster, whose hosts would drop out of the last one's file.
  rmSync(join(cwd, "dfs.hosts"), { force: true });
  execFileSync(process.execPath, [topoBin, "script", "--table", "table", "--out", "topo.sh"], {
    cwd,
    stdio: "ignore",
  });
}

/** Median nanoseconds for a command, which must print `expected`. */
function time(command, expected) {
  const [file, ...args] = command;
  const start = performance.now();
  const output = execFileSync(file, args, { cwd, encoding: "utf8" });
  if (output !== expected) throw new Error(`${file} answered ${output}`);
  const once = performance.now() - start;
  // A run of seconds needs neither repeats nor a finer clock.
  if (once > 1000) return once * 1e6;
  const runs = Math.min(200, Math.max(5, Math.round(1000 / once)));
  const flags = ["-N", `--runs=${runs}`, "--output=pipe", "--export-json=times.json"];
  execFileSync("hyperfine", [...flags, [file, ...args].join(" ")], { cwd, stdio: "ignore" });
  return JSON.parse(readFileSync(join(cwd, "times.json"), "utf8")).results[0].median * 1e9;
}

const results = [];
for (const { size, isScattered } of [
  { size: 10, isScattered: false },
  { size: 10_000, isScattered: true },
  { size: 10_000, isScattered: false },
]) {
  const rows = rowsOf(size, isScattered);
  writeInputs(rows);
  for (const argumentCount of [1, 100]) {
    const asked = Array.from(
      { length: argumentCount },
      (_, i) => rows[(size / 2 + i * 7919) % size],
    );
    const expected = asked.map(([, , location]) => `${location}\n`).join("");
    const timeScript = (...command) =>
      time([...command, ...asked.map(([address]) => address)], expected);
    const ours = timeScript("./topo.sh");
    const underBash = timeScript("/bin/bash", "--posix", "./topo.sh");
    const theirs = Object.keys(RIVALS).map((_, index) => timeScript(`./rival${index}`));
    results.push([
      `${count(size)}${isScattered ? ", scattered" : ""}`,
      argumentCount,
      duration(ours),
      `${duration(underBash)} (mawk ${ratio(theirs[3] / underBash)})`,
      ...theirs.map((rival) => `${duration(rival)} (${ratio(rival / ours)})`),
    ]);
  }
}
printTable(
  "One run of a topology script",
  ["Rows", "Arguments", "topo", "topo where sh is bash", ...Object.keys(RIVALS)],
  results,
);
