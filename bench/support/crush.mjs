// Ceph's crushtool on its fastest kind of map: rows of racks of devices, with no host buckets.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { scratchFolder, timeCommand } from "./measure.mjs";

const folder = scratchFolder();
let maps = 0;

/** @typedef {{ add?: number, remove?: number, rack?: number }} Change */

/** The cluster of `topologyOf`, less device `remove` or with device `add` in `rack`. */
export function crushOf(
  { hosts, hostsInRack },
  replicas,
  /** @type {Change} */ { add, remove, rack } = {},
) {
  const map = join(folder, `map${maps++}`);
  const crushtool = (text, ...args) =>
    execFileSync("crushtool", [...text.split(" "), ...args], {
      encoding: "utf8",
      maxBuffer: Infinity,
    });
  const edit = (text) => crushtool(text, "-i", map, "-o", map);
  const racksInRow = Math.ceil(Math.sqrt(hosts / hostsInRack));
  const layers = `rack straw2 ${hostsInRack} row straw2 ${racksInRow} root straw2 0`;
  // The rule that comes with a built map puts each replica in a rack of its own.
  crushtool(`--build --num_osds ${hosts} ${layers}`, "-o", map);
  if (add !== undefined) edit(`--add-item ${add} 1 osd.${add} --loc rack rack${rack}`);
  if (remove !== undefined) edit(`--remove-item osd.${remove}`);

  const test = (keys) => `--test --rule 0 --num-rep ${replicas} --min-x 0 --max-x ${keys - 1}`;
  return {
    /** Nanoseconds for one key, less start-up and the reading of the map, with nothing printed. */
    time(keys) {
      const run = (count) =>
        timeCommand("crushtool", ["-i", map, ...test(count).split(" "), "--show-bad-mappings"], {
          runs: 3,
        });
      return (run(keys) - run(1)) / (keys - 1);
    },
    /** The device numbers for each key. */
    answers(keys) {
      const output = crushtool(`${test(keys)} --show-mappings`, "-i", map);
      return Array.from(output.matchAll(/\[.*\]/g), ([list]) => JSON.parse(list));
    },
  };
}
