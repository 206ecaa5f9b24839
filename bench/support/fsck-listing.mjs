// Writes what `hdfs fsck -files -blocks` prints on Hadoop 3, for a made-up cluster of any size.
import { closeSync, openSync, writeSync } from "node:fs";
import { seededRandom } from "@topo/placement";

const POOL = "BP-1073547519-10.255.0.1-1798984721692";
const BLOCK_BYTES = 128 * 2 ** 20;
const FILES_IN_A_DIRECTORY = 20;
const DISKS_IN_A_HOST = 12;

function hostsOf({ racks, hostsInRack, levels, ipv6 }) {
  return Array.from({ length: racks * hostsInRack }, (_, id) => {
    const rack = Math.floor(id / hostsInRack);
    const above = Array.from({ length: levels - 1 }, (_, level) => `/dc${rack % (2 << level)}`);
    const address = ipv6 ? `2001:db8:0:0:0:0:1:${id.toString(16)}` : `10.1.${id >> 8}.${id & 255}`;
    return { address, location: `${above.join("")}/rack${rack}` };
  });
}

/** How many blocks a file has, from a source of random numbers. */
const BLOCKS_IN_A_FILE = {
  one: () => 1,
  // Most files have one block, and the mean is two.
  mixed: (random) => (random() < 0.75 ? 1 : 2 + Math.floor(random() * 7)),
  many: (random) => 1 + Math.floor(random() * 80),
};

/**
 * `misplaced` is the share of blocks on one rack, and `files` is a key of `BLOCKS_IN_A_FILE`. With
 * `striped` all files are RS-6-3. `locations` and `details` stand for fsck's `-locations`, in place
 * of `-racks`, and `-replicaDetails`. Returns the hosts and what an audit should count.
 */
export function writeListing(path, blocks, options = {}) {
  const usual = { racks: 100, hostsInRack: 40, levels: 2, misplaced: 0.02, files: "mixed" };
  const shape = {
    ...usual,
    striped: false,
    locations: false,
    details: false,
    ipv6: false,
    ...options,
  };
  const { racks, hostsInRack, striped, locations, details } = shape;
  const random = seededRandom(1);
  const below = (limit) => Math.floor(random() * limit);
  const hosts = hostsOf(shape);
  const hex = (digits) =>
    below(16 ** digits)
      .toString(16)
      .padStart(digits, "0");
  const diskIds = Array.from({ length: 1000 }, () => `DS-${[8, 4, 4, 4, 12].map(hex).join("-")}`);
  const state = details ? "(LIVE)" : "";
  const names = hosts.map(({ address, location }) =>
    locations ? `DatanodeInfoWithStorage[${address}:9866` : `${location}/${address}:9866${state}`,
  );
  function replicaOn(host) {
    if (!locations) return names[host];
    const disk = (host * DISKS_IN_A_HOST + below(DISKS_IN_A_HOST)) % diskIds.length;
    return `${names[host]},${diskIds[disk]},${disk % DISKS_IN_A_HOST ? "DISK" : "SSD"}]${state}`;
  }
  const totals = { files: 0, blocks: 0, misReplicated: 0 };

  function place(isMisplaced) {
    const [rack, slot, step] = [below(racks), below(hostsInRack), 1 + below(racks - 1)];
    const host = (r, s) => replicaOn((r % racks) * hostsInRack + (s % hostsInRack));
    if (striped) return Array.from({ length: 9 }, (_, at) => host(rack + at, below(hostsInRack)));
    if (isMisplaced || racks === 1) return [0, 1, 2].map((at) => host(rack, slot + at));
    if (hostsInRack === 1) return [0, 1, 2].map((at) => host(rack + at, 0));
    const other = slot + 1 + below(hostsInRack - 1);
    return [host(rack, below(hostsInRack)), host(rack + step, slot), host(rack + step, other)];
  }

  function blockLine(index, warnings) {
    const isMisplaced = !striped && racks > 1 && hostsInRack > 2 && random() < shape.misplaced;
    const serial = totals.blocks++;
    const id = (part) =>
      striped ? `-92233720${36854775792 - serial * 16 - part}` : 1073741825 + serial;
    const name = `${POOL}:blk_${id(0)}_${1001 + serial}`;
    const list = place(isMisplaced).map((host, at) => (striped ? `blk_${id(at)}:${host}` : host));
    if (isMisplaced) {
      totals.misReplicated++;
      warnings.push(
        ` Replica placement policy is violated for ${name}. Block should be additionally replicated on 1 more rack(s). Total number of racks in the cluster: ${racks}\n`,
      );
    }
    return `${index}. ${name} len=${BLOCK_BYTES} Live_repl=${list.length}  [${list.join(", ")}]\n`;
  }

  function fileLines(directory) {
    const count = Math.min(blocks - totals.blocks, BLOCKS_IN_A_FILE[shape.files](random));
    const warnings = [];
    const lines = Array.from({ length: count }, (_, index) => blockLine(index, warnings));
    const policy = striped ? "erasure-coded: policy=RS-6-3-1024k" : "replicated: replication=3";
    const file = `${directory}/part-${totals.files++}.snappy.parquet`;
    return `${file} ${count * BLOCK_BYTES} bytes, ${policy}, ${count} block(s): ${warnings.join("") || " OK\n"}${lines.join("")}\n`;
  }

  const out = openSync(path, "w");
  writeSync(out, "FSCK started by hdfs (auth:SIMPLE) from /10.255.0.1 for path / at Sun Jan 03\n");
  for (let day = 0; totals.blocks < blocks; day++) {
    const directory = `/warehouse/table${Math.floor(day / 365)}/day=${day % 365}`;
    let text = `${directory} <dir>\n`;
    for (let file = 0; file < FILES_IN_A_DIRECTORY && totals.blocks < blocks; file++) {
      text += fileLines(directory);
    }
    writeSync(out, text);
  }
  const summary = [
    "Status: HEALTHY",
    ` Number of data-nodes:\t${hosts.length}`,
    ` Number of racks:\t\t${racks}`,
    ` Total files:\t${totals.files}`,
    ` Total blocks (validated):\t${blocks}`,
    ` Mis-replicated blocks:\t\t${totals.misReplicated}`,
    " Blocks queued for replication:\t0",
    "The filesystem under path '/' is HEALTHY\n",
  ];
  writeSync(out, summary.join("\n"));
  closeSync(out);
  return { hosts, ...totals };
}
