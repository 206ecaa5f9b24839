// `topo audit` against a ten-line Python script that only counts the blocks on one rack.
import { fileURLToPath } from "node:url";
import {
  listing,
  MILLION,
  measureRun,
  measureTopo,
  table,
  writeCluster,
} from "../support/audit-runs.mjs";
import { median } from "../support/measure.mjs";
import { duration, printTable, ratio } from "../support/report.mjs";

const ROUNDS = 3;
const FILES = { one: "One block each", many: "1 to 80 blocks" };
const FORMS = {
  "-racks": {},
  "-racks -replicaDetails": { details: true },
  "-locations, and a table": { locations: true },
};

function compare(shape) {
  const { audit, verdict, misReplicated } = writeCluster(MILLION, { racks: 250, ...shape });
  const name = shape.locations ? "single_rack_by_table" : "single_rack";
  const script = fileURLToPath(new URL(`../python/${name}.py`, import.meta.url));
  // In turns, so that a busy moment falls on both.
  const rounds = Array.from({ length: ROUNDS }, () => [
    measureRun(["python3", script, listing, table], new RegExp(`^${misReplicated}\n`)),
    measureTopo(audit, verdict),
  ]);
  const [python, topo] = [0, 1].map((side) => median(rounds.map((round) => round[side].time)));
  return [duration(python), duration(topo), ratio(python / topo), ratio(2)];
}

printTable(
  "A million blocks on 10,000 hosts, whole command",
  [
    "Files",
    "Listed with",
    "Python, single-rack blocks only",
    "topo audit, everything",
    "Speed-up",
    "Target",
  ],
  Object.entries(FILES).flatMap(([files, label]) =>
    Object.entries(FORMS).map(([flags, form]) => [label, flags, ...compare({ files, ...form })]),
  ),
);
