// Tables: loading and look-up beside Hadoop's TableMapping, and the command beside an empty Node.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readInventory, writeInventory } from "@topo/inventory";
import {
  median,
  scratchFolder,
  timeCommand,
  timeHadoop,
  timeOperations,
  topoBin,
} from "../support/measure.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const folder = scratchFolder();
const QUERIES = 10_000;

const ipv4 = (i) => `10.${i >> 16}.${(i >> 8) & 255}.${i & 255}`;
const ipv6 = (i) => `2001:db8:0:0:0:0:${(i >> 16).toString(16)}:${(i & 0xffff).toString(16)}`;
const nameOf = (i) => `dn${i}.hadoop.example`;
const rackOf = (i) => `/dc${Math.floor(i / 2000)}/rack${Math.floor(i / 40)}`;
const linesOf = (size, line) => Array.from({ length: size }, (_, i) => `${line(i)}\n`).join("");

function fileOf(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** As `timeOperations`, for one operation that is awaited. */
async function timeAsync(operation, { warmUpMs = 1500, measureMs = 700 } = {}) {
  for (const end = performance.now() + warmUpMs; performance.now() < end; ) await operation();
  const times = [];
  for (const end = performance.now() + measureMs; times.length < 3 || performance.now() < end; ) {
    const start = performance.now();
    await operation();
    times.push((performance.now() - start) * 1e6);
  }
  return median(times);
}

async function compareWithHadoop() {
  const tables = [
    ["IPv4", 1000, ipv4],
    ["IPv4", 10_000, ipv4],
    ["IPv4", 100_000, ipv4],
    ["IPv6", 10_000, ipv6],
  ].map(([kind, size, address]) => {
    const file = fileOf(
      `${kind}-${size}`,
      linesOf(size, (i) => `${address(i)} ${rackOf(i)}`),
    );
    fileOf(
      `${kind}-${size}.queries`,
      linesOf(QUERIES, (i) => address((i * 7919) % size)),
    );
    return { label: `${count(size)} ${kind}`, file };
  });
  const hadoop = timeHadoop(
    "TableBench",
    tables.map(({ file }) => file),
  );
  const rows = [];
  for (const { label, file } of tables) {
    const load = () => readInventory(readFileSync(file));
    const inventory = await load();
    const queries = readFileSync(`${file}.queries`, "utf8").trim().split("\n");
    if (!queries.every((query) => inventory.locate(query))) throw new Error(`A miss in ${label}`);
    const times = {
      load: await timeAsync(load),
      "look-up": timeOperations(() => queries.map((query) => inventory.locate(query)).length),
    };
    if (label === "10,000 IPv4") {
      times["load, then look up each once"] = await timeAsync(async () =>
        queries.map((await load()).locate),
      );
      // A tidy table answers without its records; commands that list hosts pay for them too.
      times["load with every record"] = await timeAsync(async () => (await load()).hosts);
      hadoop[`load with every record ${file}`] = hadoop[`load ${file}`];
    }
    for (const [operation, ours] of Object.entries(times)) {
      const theirs = hadoop[`${operation} ${file}`];
      rows.push([label, operation, duration(ours), duration(theirs), ratio(theirs / ours)]);
    }
  }
  printTable(
    "Tables beside TableMapping",
    ["Rows", "Operation", "topo", "Hadoop", "Faster by"],
    rows,
  );
}

function compareWithEmptyNode() {
  const empty = fileOf("empty.cjs", "");
  const rows = [
    ["10, two columns", 10, (i) => `${ipv4(i)} ${rackOf(i)}`],
    ["10,000, two columns", 10_000, (i) => `${ipv4(i)} ${rackOf(i)}`],
    ["10,000, three columns", 10_000, (i) => `${ipv4(i)} ${nameOf(i)} ${rackOf(i)}`],
    ["10,000, by short name", 10_000, (i) => `${ipv4(i)} ${nameOf(i)} ${rackOf(i)}`, "dn7"],
    ["10,000, hand-kept", 10_000, (i) => `${ipv4(i)} DN${i} ${rackOf(i)}/ # slot ${i % 40}`],
    ["10,000, one a CIDR row", 10_000, (i) => `${i ? ipv4(i) : "192.0.2.0/24"} ${rackOf(i)}`],
    [
      "10,000, short IPv6",
      10_000,
      (i) => `2001:db8::${(i + 1).toString(16)} ${rackOf(i)}`,
      "2001:db8::7",
    ],
    [
      "10,000 as CSV",
      10_000,
      (i) => `${i ? "" : "ip,host,rack\n"}${ipv4(i)},${nameOf(i)},${rackOf(i)}`,
    ],
  ].map(([label, size, line, host = ipv4(7)]) => {
    const args = [topoBin, "resolve", "--table", fileOf("cold", linesOf(size, line)), host];
    // In turns, so that a busy moment slows both.
    const pairs = Array.from({ length: 25 }, () =>
      [args, [empty]].map((own) => timeCommand(process.execPath, own, { runs: 1 })),
    );
    const [ours, bare] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    return [label, duration(ours), duration(bare), ratio(ours / bare)];
  });
  printTable("topo resolve beside an empty Node start", ["Rows", "topo", "Node", "Takes"], rows);
}

async function timeFormats() {
  const sizes = [10_000, 100_000];
  const inventories = await Promise.all(
    sizes.map((size) =>
      readInventory(linesOf(size, (i) => `${ipv4(i)} ${nameOf(i)} ${rackOf(i)}`)),
    ),
  );
  const rows = [];
  for (const format of ["table", "json", "csv", "ambari", "cloudera", "cassandra", "slurm"]) {
    const times = [];
    for (const inventory of inventories) {
      const { text } = await writeInventory(inventory, format);
      times.push(
        duration(await timeAsync(() => readInventory(text), { warmUpMs: 0, measureMs: 300 })),
      );
    }
    rows.push([format, ...times]);
  }
  printTable(
    "Reading each format",
    ["Format", ...sizes.map((size) => `${count(size)} hosts`)],
    rows,
  );
}

await compareWithHadoop();
compareWithEmptyNode();
await timeFormats();
