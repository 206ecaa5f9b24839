// The stable policy against Ceph's crushtool: speed, and the command end to end.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createPolicy } from "@topo/placement";
import { crushOf } from "../support/crush.mjs";
import { scratchFolder, timeCommand, topoBin } from "../support/measure.mjs";
import { SIZES, timeChoose, topologyOf } from "../support/placement.mjs";
import { count, duration, printTable, ratio } from "../support/report.mjs";

const REPLICAS = 3;
const CRUSH_KEYS = 100_000;
const COMMAND_KEYS = 1_000_000;

const table = join(scratchFolder(), "table");

printTable(
  "One key on three racks, against crushtool --test",
  ["Hosts", "crushtool", "stable", "Faster by", "topo place, a million keys printed", "Faster by"],
  SIZES.map((size) => {
    const topology = topologyOf(size);
    const crush = crushOf(size, REPLICAS).time(CRUSH_KEYS);
    const library = timeChoose(createPolicy("stable", topology), topology, REPLICAS);
    writeFileSync(
      table,
      topology
        .hosts()
        .map((host) => `${host.name} ${host.location}\n`)
        .join(""),
    );
    const args = [
      topoBin,
      "place",
      "--table",
      table,
      "--policy",
      "stable",
      "--blocks",
      `${COMMAND_KEYS}`,
    ];
    const command = timeCommand(process.execPath, args, { runs: 3 }) / COMMAND_KEYS;
    const against = (time) => [duration(time), ratio(crush / time)];
    return [count(topology.hostCount), duration(crush), ...against(library), ...against(command)];
  }),
);
