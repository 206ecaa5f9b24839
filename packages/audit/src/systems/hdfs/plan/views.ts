import { byteSize, duration, percent, printable } from "topo-internal";
import type { Load } from "../../../plan/plan";
import type { PlanView } from "../../../plan/planner";
import type { HdfsPlan } from "./plan";
import { hdfsSummary, hostNamer } from "./summary";

const howFull = ({ fullness }: Load) => (fullness === undefined ? "-" : percent(fullness));
const signed = (bytes: number) =>
  bytes === 0 ? "0" : `${bytes > 0 ? "+" : "-"}${byteSize(Math.abs(bytes))}`;

function rackTable({ racks, spaceJudged, maintenance }: HdfsPlan): string[][] {
  if (maintenance) return [];
  const rows = racks.map(({ path, before, after }) => [
    printable(path),
    byteSize(before.bytes),
    signed(after.bytes - before.bytes),
    ...(spaceJudged ? [howFull(before), howFull(after)] : []),
  ]);
  const heading = ["Rack", "Holds", "Change", ...(spaceJudged ? ["Used now", "Afterwards"] : [])];
  return rows.length > 0 ? [heading, ...rows] : [];
}

function stageLines(plan: HdfsPlan): string[] {
  if (!plan.feasible || plan.stages.length < 2) return [];
  const someNamed = hostNamer(plan);
  return plan.stages.map(({ hosts, bytes, seconds }, at) => {
    const time = seconds === undefined ? "" : `, ${duration(seconds)}`;
    return printable(`  Stage ${at + 1}: ${someNamed(hosts)}, ${byteSize(bytes)}${time}`);
  });
}

/** Each rack before and after, then the verdict and the stages. */
export function hdfsView(plan: HdfsPlan): PlanView {
  return { table: rackTable(plan), lines: [...hdfsSummary(plan), ...stageLines(plan)] };
}
