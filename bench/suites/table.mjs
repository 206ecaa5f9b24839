// Tables: loading and look-up beside Hadoop's TableMapping, and the command beside an empty Node.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { javaAddress, readInventory } from "@topo/inventory";
import {
  median,
  scratchFolder,
  timeCommand,
  timeHadoop,
  timeOperations,
  topoBin,
} from "../support/measure.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";
import {
  FORMATS,
  ipv4,
  ipv6,
  linesOf,
  locationOf,
  nameOf,
  rackOf,
  siteOf,
} from "../support/tables.mjs";

const folder = scratchFolder();
const QUERIES = 10_000;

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
    { kind: "IPv4", size: 10_000, address: ipv4 },
    { kind: "IPv4", size: 100_000, address: ipv4 },
    { kind: "IPv6", size: 10_000, address: (host) => javaAddress(ipv6(host)) },
  ].map(({ kind, size, address }) => {
    const file = fileOf(
      `${kind}-${size}`,
      linesOf(size, (host) => `${address(host)} ${locationOf(host)}`),
    );
    fileOf(
      `${kind}-${size}.queries`,
      linesOf(QUERIES, (query) => address((query * 31) % size)),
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

const ROWS = 10_000;
const plain = (line, size = ROWS) => ({ text: linesOf(size, line), target: 3 });
const csv = (text) => ({ text, target: 4 });

function compareWithEmptyNode() {
  const shapes = {
    "10 rows": plain((host) => `${nameOf(host)} ${locationOf(host)}`, 10),
    "Two columns": plain((host) => `${nameOf(host)} ${locationOf(host)}`),
    "Three columns": plain((host) => `${ipv4(host)} ${nameOf(host)} ${locationOf(host)}`),
    "Comments, capitals and CRLF": plain(
      (host) => `${ipv4(host)}\tDN${host}\t${locationOf(host)}/ # slot ${host % 40}\r`,
    ),
    Commas: plain((host) => `${nameOf(host)}, ${locationOf(host)}`),
    "Racks with no slash": plain((host) => `${nameOf(host)} ${rackOf(host)}`),
    "Short IPv6": plain((host) => `${ipv6(host)} ${nameOf(host)} ${locationOf(host)}`),
    "Names, then addresses": {
      text: [nameOf, ipv4]
        .map((key) => linesOf(ROWS / 2, (host) => `${key(host)} ${locationOf(host)}`))
        .join(""),
      target: 3,
    },
    "CSV, five columns": csv(FORMATS.CSV(ROWS)),
    "CSV, nine columns with quotes": csv(
      `Hostname,IP Address,Site,Building,Rack,Status,Vendor,Model,Serial\n${linesOf(ROWS, (host) => `${nameOf(host)},${ipv4(host)},${siteOf(host)},North,${rackOf(host)},Active,"Acme, Inc.",19" 2U,SN${host * 31}`)}`,
    ),
  };
  const empty = fileOf("empty.cjs", "");
  const rows = Object.entries(shapes).map(([label, { text, target }]) => {
    const args = [topoBin, "resolve", "--strict", "--table", fileOf("cold", text), "dn7"];
    // In turns, so that a busy moment slows both.
    const pairs = Array.from({ length: 15 }, () =>
      [args, [empty]].map((own) => timeCommand(process.execPath, own, { runs: 1 })),
    );
    const [ours, bare] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    return [label, duration(ours), duration(bare), ratio(ours / bare), `at most ${target}×`];
  });
  printTable(
    `topo resolve on ${count(ROWS)} rows, beside an empty Node start`,
    ["Table", "topo", "Node", "Takes", "Target"],
    rows,
  );
}

async function timeFormats() {
  const sizes = [10_000, 100_000];
  const rows = [];
  for (const [format, textOf] of Object.entries(FORMATS)) {
    const times = [];
    for (const text of sizes.map(textOf)) {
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
