import { type HdfsOptions, type HdfsPlan, type Load, planSummary } from "@topo/audit";
import { byteSize, counted, duration, percent, printable, someOf } from "topo-internal";
import { numberOption } from "../arguments";
import type { Values } from "../command";
import { withFlags } from "../flags";
import { columns } from "../views/columns";

export const hdfsOptions = {
  "batch-hosts": {
    value: "N",
    help: "HDFS: the most hosts to decommission in a stage. Default 100",
  },
} as const;

export function hdfsOptionsOf(values: Values<typeof hdfsOptions>): HdfsOptions {
  return { batchHosts: numberOption("batch-hosts", values["batch-hosts"], { min: 1 }) };
}

const howFull = ({ fullness }: Load) => (fullness === undefined ? "-" : percent(fullness));
const signed = (bytes: number) =>
  bytes === 0 ? "0" : `${bytes > 0 ? "+" : "-"}${byteSize(Math.abs(bytes))}`;

function rackTable({ racks, spaceJudged }: HdfsPlan): string[] {
  const rows = racks.map(({ path, before, after }) => [
    printable(path),
    byteSize(before.bytes),
    signed(after.bytes - before.bytes),
    ...(spaceJudged ? [howFull(before), howFull(after)] : []),
  ]);
  const heading = ["Rack", "Holds", "Change", ...(spaceJudged ? ["Used now", "Afterwards"] : [])];
  return rows.length > 0 ? [...columns([heading, ...rows], { right: [1, 2, 3, 4] }), ""] : [];
}

function stageLines({ stages, feasible, hosts }: HdfsPlan): string[] {
  if (!feasible || stages.length < 2) return [];
  const labels = new Map(hosts.map(({ name, hostname }) => [name, hostname ?? name]));
  return stages.map(({ hosts, bytes, seconds }, at) => {
    const names = someOf(hosts.map((name) => labels.get(name)!));
    const time = seconds === undefined ? "" : `, ${duration(seconds)}`;
    return printable(
      `  Stage ${at + 1}: ${counted(hosts.length, "host")} (${names}), ${byteSize(bytes)}${time}`,
    );
  });
}

/** Each rack before and after, then the verdict and the stages. */
export function hdfsView(plan: HdfsPlan): string[] {
  return [...rackTable(plan), ...planSummary(plan).map(withFlags), ...stageLines(plan)];
}
