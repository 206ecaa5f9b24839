// `topo restart` and each format of `topo audit`, on a usual cluster and on one ten times as large.
import { join } from "node:path";
import { folder, listing, measureTopo, megabytes, writeCluster } from "../support/audit-runs.mjs";
import { duration, printTable, ratio } from "../support/report.mjs";

const baseline = join(folder, "baseline.json");

function measureAll(scale) {
  const { audit, verdict, misReplicated } = writeCluster(300_000 * scale, { racks: 25 * scale });
  const format = (name, expected) => measureTopo([...audit, "--format", name], expected);
  const restart = (...args) => measureTopo(["restart", listing, ...args], /\d batches/);
  return Object.entries({
    audit: measureTopo(audit, verdict),
    "audit --format json": measureTopo([...audit, "--json", "--out", baseline], /^/),
    "audit --baseline": measureTopo([...audit, "--baseline", baseline], /baseline/i),
    "audit --format prometheus": format("prometheus", new RegExp(` ${misReplicated}\n`)),
    "audit --format nagios": format("nagios", new RegExp(`=${misReplicated}\\b`)),
    "audit --format html": format("html", /<\/html>/),
    restart: restart(),
    "restart --max-hosts 20": restart("--max-hosts", "20"),
  });
}

const [usual, large] = [1, 10].map(measureAll);
printTable(
  "300,000 blocks on 1,000 hosts, and ten times as many of both",
  ["Command", "Usual", "Ten times", "Peak memory", "Growth", "Target"],
  usual.map(([label, { time }], at) => {
    const after = large[at][1];
    const growth = [ratio(after.time / time), `at most ${ratio(10)}`];
    return [label, duration(time), duration(after.time), megabytes(after.memory), ...growth];
  }),
);
