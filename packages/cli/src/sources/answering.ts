import { normalizeLocation } from "@topo/core";
import { describeFinding } from "@topo/inventory";
import { DEFAULT_RACK, withFallback } from "@topo/resolvers";
import type { Context } from "../context";
import { type OpenMapping, openMapping } from "./mapping";
import type { Answer, SourceValues } from "./source";
import { loadInventory } from "./table";

/** A mapping with its fallback. With `--conf`, it warns where Hadoop would answer otherwise. */
export async function openAnswering(context: Context, values: SourceValues) {
  const mapping = await openMapping(context, values, (file) =>
    loadInventory(context, values, file),
  );
  for (const finding of mapping.findings ?? []) context.warn(describeFinding(finding));
  const unknown = new Set<string>();
  const resolver = withFallback(mapping.resolver, {
    // A table has already taken --default in.
    location: mapping.inventory ? undefined : values.default,
    nodeGroups: values["node-groups"],
    onFallback: (name) => unknown.add(name),
  });

  async function answer(names: readonly string[]): Promise<Answer[]> {
    unknown.clear();
    const locations = await resolver.resolve(names);
    const answers = names.map((name, index) => ({
      name,
      location: locations[index]!,
      fallback: unknown.has(name),
    }));
    if (values.conf !== undefined) {
      for (const { message } of await hadoopDifferences(mapping, answers)) context.warn(message);
    }
    return answers;
  }

  return { inventory: mapping.inventory, answer };
}

/** The answers that the configured Hadoop would not give, each with its place in the list. */
export async function hadoopDifferences(
  { hadoop, resolver }: OpenMapping,
  answers: readonly Answer[],
): Promise<{ index: number; message: string }[]> {
  const theirs = hadoop
    ? await hadoop.resolve(answers.map(({ name }) => name))
    : answers.map(({ location, fallback }) => (fallback ? resolver.fallback : location));
  return answers.flatMap(({ name, location }, index) => {
    const other = theirs[index] ?? DEFAULT_RACK;
    if (other.startsWith("/") && normalizeLocation(other) === location) return [];
    return { index, message: `Hadoop itself would answer ${other} for ${name}, not ${location}.` };
  });
}
