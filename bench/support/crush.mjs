// Ceph's crushtool on its fastest kind of map: rows of racks of devices, with no host buckets.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, timeCommand } from "./measure.mjs";

// The "optimal" profile of current Ceph.
const TUNABLES = {
  choose_local_tries: 0,
  choose_local_fallback_tries: 0,
  choose_total_tries: 50,
  chooseleaf_descend_once: 1,
  chooseleaf_vary_r: 1,
  chooseleaf_stable: 1,
  straw_calc_version: 1,
  allowed_bucket_algs: 54,
};

const folder = scratchFolder();
let maps = 0;

function mapText(topology) {
  let buckets = 0;
  const bucket = (type, name, items) => {
    const lines = items.map((item) => `item ${item.name} weight ${item.weight}\n`).join("");
    const text = `${type} ${name} {\nid -${++buckets}\nalg straw2\nhash 0\n${lines}}`;
    return { name, text, weight: items.reduce((total, item) => total + item.weight, 0) };
  };
  // CRUSH holds a weight in 16.16 bits, which 100,000 whole ones would overflow.
  const device = ({ name }) => ({ name, weight: 0.25 });
  const racks = topology.racks().map((rack) => bucket("rack", rack.name, rack.members.map(device)));
  const width = Math.ceil(Math.sqrt(racks.length));
  const rows = Array.from({ length: Math.ceil(racks.length / width) }, (_, row) =>
    bucket("row", `row${row}`, racks.slice(row * width, (row + 1) * width)),
  );
  return [
    ...Object.entries(TUNABLES).map(([name, value]) => `tunable ${name} ${value}`),
    ...topology.hosts().map(({ name }) => `device ${name.replace("host", "")} ${name}`),
    "type 0 osd\ntype 1 rack\ntype 2 row\ntype 3 root",
    ...[...racks, ...rows, bucket("root", "top", rows)].map(({ text }) => text),
    "rule spread {\nid 0\ntype replicated\nmin_size 1\nmax_size 10\nstep take top\nstep chooseleaf firstn 0 type rack\nstep emit\n}\n",
  ].join("\n");
}

/** Compiles a topology whose hosts are named `host0`, `host1`, … */
export function crushOf(topology, replicas) {
  const map = join(folder, `map${maps++}`);
  writeFileSync(`${map}.txt`, mapText(topology));
  execFileSync("crushtool", ["-c", `${map}.txt`, "-o", map]);
  const test = (keys) =>
    `--test --rule 0 --num-rep ${replicas} --min-x 0 --max-x ${keys - 1}`.split(" ");
  return {
    /** Nanoseconds for one key, less start-up and the reading of the map. */
    time(keys) {
      const run = (count) =>
        timeCommand("crushtool", ["-i", map, ...test(count), "--show-bad-mappings"], { runs: 3 });
      return (run(keys) - run(1)) / (keys - 1);
    },
    /** The hosts' names for each key. */
    answers(keys) {
      const args = ["-i", map, ...test(keys), "--show-mappings"];
      const output = execFileSync("crushtool", args, { encoding: "utf8", maxBuffer: Infinity });
      return Array.from(output.matchAll(/\[(.*)\]/g), ([, ids]) =>
        ids.split(",").map((id) => `host${id}`),
      );
    },
  };
}
