// The built @topo/core beside Hadoop's NetworkTopology, on the same hosts and the same picks.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NetworkTopology } from "@topo/core";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { scratchFolder, timeHadoop, timeOperations } from "../support/measure.mjs";
import { duration, printTable, ratio } from "../support/report.mjs";

/** Racks of 40 in five data centres, and one deeper tree of uneven racks. */
const even = (host) => {
  const rack = Math.floor(host / 40);
  return `/dc${rack % 5}/rack${rack}`;
};
const deep = (host) => {
  const rack = Math.floor(host / 70) * 3 + [10, 30].filter((end) => host % 70 >= end).length;
  return `/region${rack % 2}/dc${rack % 6}/row${rack % 48}/rack${rack}`;
};
const SHAPES = [
  ["1,000 hosts", 1_000, even],
  ["10,000 hosts", 10_000, even],
  ["10,000 hosts, four levels, racks of 10 to 40", 10_000, deep],
  ["100,000 hosts", 100_000, even],
];
// Each round goes on where the last one stopped, so no cache or branch predictor learns the picks.
const PICKS = 2 ** 20;
const ROUND = 4096;

function writeInputs(size, locationOf) {
  const folder = scratchFolder();
  const files = [join(folder, "hosts"), join(folder, "picks")];
  const rows = Array.from({ length: size }, (_, host) => `dn${host}.example ${locationOf(host)}`);
  const generator = xoroshiro128plus(size);
  const picks = Array.from({ length: PICKS }, () => uniformInt(generator, 0, size - 1));
  writeFileSync(files[0], rows.join("\n"));
  writeFileSync(files[1], picks.join("\n"));
  return files;
}

function build(rows) {
  const tree = new NetworkTopology();
  for (const row of rows) tree.add({ name: row[0], location: row[1] });
  return tree;
}

// Each loop is written out, as in TreeBench.java: a shared one would time its callback instead.
function rounds(rows, picks) {
  const tree = build(rows);
  const paths = rows.map(([name, location]) => [location, name].join("/"));
  const outside = rows.map(([, location]) => ["~", location].join(""));
  const hosts = rows.map(([name]) => tree.get(name));
  let position = 0;
  /** The first of the picks for one round, which may use four for each operation. */
  const next = () => {
    position = (position + 4 * ROUND) % PICKS;
    return position;
  };
  const done = (sum) => (sum > 0 ? ROUND : Number.NaN);
  return {
    build: () => build(rows).hostCount,
    "look-up"() {
      let sum = 0;
      for (let i = 0, p = next(); i < ROUND; i++) {
        if (tree.get(paths[picks[p++]]) !== undefined) sum++;
      }
      return done(sum);
    },
    distance() {
      let sum = 0;
      for (let i = 0, p = next(); i < ROUND; i++) {
        sum += tree.distance(hosts[picks[p++]], hosts[picks[p++]]);
      }
      return done(sum);
    },
    "random choice"() {
      let sum = 0;
      for (let i = 0; i < ROUND; i++) if (tree.chooseRandom() !== undefined) sum++;
      return done(sum);
    },
    "choice outside a rack, two excluded"() {
      let sum = 0;
      for (let i = 0, p = next(); i < ROUND; i++) {
        const scope = outside[picks[p++]];
        const exclude = [hosts[picks[p++]], hosts[picks[p++]]];
        if (tree.chooseRandom({ scope, exclude }) !== undefined) sum++;
      }
      return done(sum);
    },
    "sort three replicas"() {
      let sum = 0;
      for (let i = 0, p = next(); i < ROUND; i++) {
        const replicas = [hosts[picks[p++]], hosts[picks[p++]], hosts[picks[p++]]];
        const first = replicas[0];
        if (tree.sortByDistance(hosts[picks[p++]], replicas)[0] === first) sum++;
      }
      return done(sum);
    },
    "remove and add"() {
      for (let i = 0, p = next(); i < ROUND; i++) {
        const pick = picks[p++];
        tree.remove(hosts[pick]);
        hosts[pick] = tree.add({ name: rows[pick][0], location: rows[pick][1] });
      }
      return ROUND;
    },
  };
}

const linesOf = (file) => readFileSync(file, "utf8").split("\n");

for (const [shape, size, locationOf] of SHAPES) {
  const files = writeInputs(size, locationOf);
  const hadoop = timeHadoop("TreeBench", files);
  const rows = linesOf(files[0]).map((line) => line.split(" "));
  const results = Object.entries(rounds(rows, Int32Array.from(linesOf(files[1]), Number))).map(
    ([operation, round]) => [operation, hadoop[operation], timeOperations(round)],
  );
  const logs = results.map(([, theirs, ours]) => Math.log(theirs / ours));
  const mean = Math.exp(logs.reduce((a, b) => a + b) / logs.length);
  printTable(
    `Tree, ${shape}`,
    ["Operation", "Hadoop", "topo", "Ratio"],
    [
      ...results.map(([name, theirs, ours]) => [
        name,
        duration(theirs),
        duration(ours),
        ratio(theirs / ours),
      ]),
      ["geometric mean", "", "", ratio(mean)],
    ],
  );
}
