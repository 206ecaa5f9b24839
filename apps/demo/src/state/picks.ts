import { computed, signal } from "@preact/signals";
import type { PolicyName } from "@topo/placement";
import { type Item, lineage } from "../map/item";
import { tree, treeText } from "./drawn";

export type StepName = "distance" | "write" | "read" | "fail" | "compare";

export const step = signal<StepName>("distance");
export const policy = signal<PolicyName>("hdfs");
export const replicas = signal(3);
export const spreadOverDataCentres = signal(false);

/** What every job that places blocks starts from; undefined while there is no tree. */
export const setting = computed(() => {
  if (!treeText.value || !tree.value) return undefined;
  const spreadDepth = spreadOverDataCentres.value ? 1 : undefined;
  return { treeText: treeText.value, replicas: replicas.value, spreadDepth };
});

/**
 * A host that the user has picked. It is kept by name, to outlive edits of the table. Until then
 * the host at `share` of the way through the table stands in, so that every step shows something.
 */
export function pickedHost(share: number) {
  const name = signal<string | undefined>(undefined);
  const host = computed(() => {
    const { members } = tree.value!.root;
    const picked = name.value === undefined ? undefined : tree.value!.get(name.value);
    return picked ?? members[Math.round(share * (members.length - 1))]!;
  });
  return { name, host };
}

export const failedPaths = signal<readonly string[]>([]);

export const failed = computed(() =>
  failedPaths.value.flatMap((path): Item | Item[] => {
    return tree.value?.domain(path) ?? tree.value?.get(path) ?? [];
  }),
);

/** Fails an item, or restores it along with whatever failure it is part of. */
export function toggleFailure(item: Item): void {
  const above = lineage(item);
  const isDown = failed.value.some((other) => above.includes(other));
  const next = isDown
    ? failed.value.filter((other) => !above.includes(other))
    : [...failed.value.filter((other) => !lineage(other).includes(item)), item];
  failedPaths.value = next.map(({ path }) => path);
}
