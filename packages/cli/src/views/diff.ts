import type { InventoryDiff } from "@topo/inventory";
import { grouped, printable } from "topo-internal";
import type { Colors } from "../context";

export function* diffLines(diff: InventoryDiff, { green, red, yellow }: Colors): Generator<string> {
  if (!diff.differs) return yield "No differences.";
  const { added, removed, moved, readdressed } = diff;
  for (const { name, location } of added) yield green(printable(`+ ${name} ${location}`));
  for (const { name, location } of removed) yield red(printable(`- ${name} ${location}`));
  for (const { name, from, to } of moved) yield yellow(printable(`~ ${name} ${from} -> ${to}`));
  for (const { name, from, to } of readdressed)
    yield yellow(printable(`~ ${name} ${from} -> ${to}`));

  const counts = Object.entries({ added, removed, moved, readdressed }).filter(
    ([, list]) => list.length > 0,
  );
  yield `\n${counts.map(([change, list]) => `${grouped(list.length)} ${change}`).join(", ")}`;
  yield diff.needsRestart
    ? "This needs a NameNode restart: it keeps the first rack it learns for each address."
    : "A NameNode that runs a topology script needs no restart for this.";
}
