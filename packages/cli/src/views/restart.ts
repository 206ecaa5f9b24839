import { hostLabels, type RestartReport } from "@topo/audit";
import { counted, grouped, printable } from "topo-internal";
import { withFlags } from "../flags";
import { columns } from "./columns";

function headline({ batches, lowerBound, blocked, done, words }: RestartReport): string {
  const besides = done.length > 0 ? ` Done already: ${counted(done.length, words.host)}.` : "";
  if (batches.length === 0) {
    return `${blocked.length > 0 ? "Nothing can be restarted safely." : "Nothing is left to restart."}${besides}`;
  }
  const plan = `Restart ${counted(batches.flat().length, words.host)} in ${counted(batches.length, "batch", "batches")}.`;
  const bound =
    lowerBound === batches.length
      ? "No plan has fewer."
      : `The lower bound is ${grouped(lowerBound)}.`;
  return `${plan} ${bound}${besides}`;
}

export function restartView(plan: RestartReport): string[] {
  const { batches, obstacles, advice, words } = plan;
  const labels = hostLabels(plan);
  const label = (name: string) => printable(labels.get(name) ?? name);
  const racks = new Map(plan.hosts.map(({ name, rack }) => [name, rack]));
  const placeOf = (batch: readonly string[]) => {
    const found = [...new Set(batch.map((name) => racks.get(name)))];
    if (found.includes(undefined)) return "racks unknown";
    return found.length === 1 ? printable(found[0]!) : counted(found.length, "rack");
  };
  const rows = batches.map((batch, index) => [
    `  ${index + 1}:`,
    placeOf(batch),
    batch.map(label).join(" "),
  ]);
  const blocked = obstacles.flatMap(({ message, byHost }) => {
    const details = byHost.map(({ name, blocks, example }) => [
      `  ${label(name)}`,
      counted(blocks, words.block),
      printable(`such as ${example.file}, ${words.block} ${example.block}`),
    ]);
    return ["", printable(withFlags(message)), ...columns(details, { right: [1] })];
  });
  return [
    headline(plan),
    ...columns(rows, { right: [0] }),
    ...(batches.length > 0 ? ["", printable(withFlags(plan.promise))] : []),
    ...advice.map(({ message }) => printable(message)),
    ...blocked,
  ];
}
