import { computed, signal } from "@preact/signals";
import type { PolicyName } from "@topo/placement";
import { tree, treeText } from "./drawn";
import { step } from "./picks";

export const SPREADING_POLICIES: readonly PolicyName[] = ["rack-fault-tolerant", "stable"];

export const policy = signal<PolicyName>("hdfs");
export const replicas = signal(3);
export const chosenSpreadDepth = signal<number | undefined>(undefined);

/** The levels above the racks that the panel offers to spread over. */
export const spreadDepths = computed(() => {
  const applies = step.value === "compare" || SPREADING_POLICIES.includes(policy.value);
  const length = applies && tree.value ? tree.value.rackDepth - 1 : 0;
  return Array.from({ length }, (_, index) => index + 1);
});

/** A choice that the panel does not show is not in force. */
const spreadDepth = computed(() =>
  spreadDepths.value.find((depth) => depth === chosenSpreadDepth.value),
);

/** What every job that places blocks starts from; undefined while there is no tree. */
export const setting = computed(() => {
  if (!treeText.value || !tree.value) return undefined;
  return { treeText: treeText.value, replicas: replicas.value, spreadDepth: spreadDepth.value };
});
