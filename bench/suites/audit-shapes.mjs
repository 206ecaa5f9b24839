// The time and memory of `topo audit` as listings grow and vary.
import { statSync } from "node:fs";
import { listing, MILLION, measureTopo, megabytes, writeCluster } from "../support/audit-runs.mjs";
import { count, duration, printTable } from "../support/report.mjs";

function row(label, blocks, shape = {}) {
  const { audit, verdict } = writeCluster(blocks, shape);
  const { time, memory } = measureTopo(audit, verdict);
  const size = megabytes(statSync(listing).size);
  return [label, count(blocks), size, duration(time), duration(time / blocks), megabytes(memory)];
}

printTable(
  "topo audit by size and shape (100 racks of 40 hosts, unless said)",
  ["Listing", "Blocks", "Size", "Time", "A block", "Peak memory"],
  [
    ...[MILLION / 10, MILLION, 10 * MILLION].map((blocks) => row("-racks", blocks)),
    row("erasure-coded, RS-6-3", MILLION, { striped: true }),
    row("every block misplaced", MILLION, { misplaced: 1 }),
    row("12 hosts", MILLION, { racks: 3, hostsInRack: 4 }),
    row("one rack", MILLION, { racks: 1, hostsInRack: 4000 }),
    row("a rack for each host", MILLION, { racks: 4000, hostsInRack: 1 }),
    row("eight levels, IPv6", MILLION, { levels: 8, ipv6: true }),
  ],
);
