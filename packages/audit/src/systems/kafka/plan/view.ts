import { byteSize, groupBy, grouped, percent, printable, sum } from "topo-internal";
import type { Load, LoadChange } from "../../../plan/plan";
import type { PlanView } from "../../../plan/planner";
import type { KafkaPlan } from "./plan";
import { reassignmentText } from "./reassignment-text";
import { kafkaSummary } from "./summary";

/** Each rack's load before and after, with its brokers below it, and then the summary. */
export function kafkaView(plan: KafkaPlan): PlanView {
  const { hosts, racks, hasSizes, reassignment, traffic } = plan;
  const change = (before: string, after: string) =>
    before === after ? before : `${before} -> ${after}`;
  const sizeOf = ({ bytes, fullness }: Load) =>
    byteSize(bytes) + (fullness === undefined ? "" : ` (${percent(fullness)})`);
  const rates = new Map(traffic?.hosts.map((host) => [host.name, host]));
  const rateOf = (names: readonly string[], field: "in" | "led") => {
    const at = (time: keyof LoadChange) =>
      `${byteSize(sum(names.map((name) => rates.get(name)![time][field])))}/s`;
    return names.length > 0 ? change(at("before"), at("after")) : "";
  };
  const row = (label: string, { before, after }: LoadChange, names: readonly string[]) => [
    printable(label),
    change(grouped(before.replicas), grouped(after.replicas)),
    names.length > 0 ? change(grouped(before.leaders!), grouped(after.leaders!)) : "",
    ...(hasSizes ? [change(sizeOf(before), sizeOf(after))] : []),
    ...(traffic ? [rateOf(names, "in"), rateOf(names, "led")] : []),
  ];
  const columns = [
    ...(hasSizes ? ["Size"] : []),
    ...(traffic ? ["Traffic in", "Traffic led"] : []),
  ];
  const rows = [["Rack and broker", "Replicas", "Leaders", ...columns]];
  const isIn = (location: string, path: string) => `${location}/`.startsWith(`${path}/`);
  const showsDisks = plan.diskMoves.count + plan.drainedDisks.length > 0;
  const disks = groupBy(showsDisks ? plan.disks : [], ({ broker }) => broker);
  const unshown = new Set(racks);
  for (const host of hosts) {
    const rack = racks.find(({ path }) => isIn(host.location, path));
    if (rack && unshown.delete(rack)) {
      const names = hosts.flatMap(({ name, location }) => (isIn(location, rack.path) ? name : []));
      rows.push(row(rack.path, rack, names));
    }
    const note = rack || racks.length === 0 ? "" : " (rack unknown)";
    rows.push(
      row(`${rack ? "  " : ""}${host.name} ${host.hostname ?? ""}`.trimEnd() + note, host, [
        host.name,
      ]),
    );
    for (const disk of disks.get(host.name) ?? []) rows.push(row(`    ${disk.path}`, disk, []));
  }
  const data = reassignment ? reassignmentText(reassignment) : "";
  return { table: reassignment || traffic ? rows : [], lines: kafkaSummary(plan), data };
}
