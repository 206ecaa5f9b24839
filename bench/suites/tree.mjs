// The built @topo/core beside Hadoop's NetworkTopology, on the same hosts and the same picks.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NetworkTopology } from "@topo/core";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { scratchFolder, timeHadoop, timeOperations } from "../support/measure.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const SIZES = [1_000, 10_000, 100_000];
const HOSTS_PER_RACK = 40;
const DATA_CENTRES = 5;
const PICKS = 4096;
const ROUNDS = PICKS - 3;

function writeInputs(size) {
  const folder = scratchFolder();
  const files = [join(folder, "hosts"), join(folder, "picks")];
  const rows = Array.from({ length: size }, (_, host) => {
    const rack = Math.floor(host / HOSTS_PER_RACK);
    return `dn${host}.example /dc${rack % DATA_CENTRES}/rack${rack}`;
  });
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
  const picked = picks.map((index) => ({ name: rows[index][0], location: rows[index][1] }));
  const paths = picked.map(({ name, location }) => [location, name].join("/"));
  const outside = picked.map(({ location }) => ["~", location].join(""));
  const hosts = picked.map(({ name }) => tree.get(name));
  const done = (sum) => (sum > 0 ? ROUNDS : Number.NaN);
  return {
    build: () => build(rows).hostCount,
    "look-up"() {
      let sum = 0;
      for (let i = 0; i < ROUNDS; i++) if (tree.get(paths[i]) !== undefined) sum++;
      return done(sum);
    },
    distance() {
      let sum = 0;
      for (let i = 0; i < ROUNDS; i++) sum += tree.distance(hosts[i], hosts[i + 1]);
      return done(sum);
    },
    "random choice"() {
      let sum = 0;
      for (let i = 0; i < ROUNDS; i++) if (tree.chooseRandom() !== undefined) sum++;
      return done(sum);
    },
    "choice outside a rack, two excluded"() {
      let sum = 0;
      for (let i = 0; i < ROUNDS; i++) {
        if (
          tree.chooseRandom({ scope: outside[i], exclude: [hosts[i + 1], hosts[i + 2]] }) !==
          undefined
        )
          sum++;
      }
      return done(sum);
    },
    "sort three replicas"() {
      let sum = 0;
      for (let i = 0; i < ROUNDS; i++) {
        const replicas = tree.sortByDistance(hosts[i], [hosts[i + 1], hosts[i + 2], hosts[i + 3]]);
        if (replicas[0] === hosts[i + 1]) sum++;
      }
      return done(sum);
    },
    "remove and add"() {
      for (let i = 0; i < ROUNDS; i++) {
        tree.remove(hosts[i]);
        hosts[i] = tree.add(picked[i]);
      }
      return ROUNDS;
    },
  };
}

const linesOf = (file) => readFileSync(file, "utf8").split("\n");

for (const size of SIZES) {
  const files = writeInputs(size);
  const hadoop = timeHadoop("TreeBench", files);
  const rows = linesOf(files[0]).map((line) => line.split(" "));
  const results = Object.entries(rounds(rows, linesOf(files[1]).map(Number))).map(
    ([operation, round]) => [operation, hadoop[operation], timeOperations(round)],
  );
  const logs = results.map(([, theirs, ours]) => Math.log(theirs / ours));
  const mean = Math.exp(logs.reduce((a, b) => a + b) / logs.length);
  printTable(
    `Tree, ${count(size)} hosts`,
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
