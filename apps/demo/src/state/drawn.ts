import { computed } from "@preact/signals";
import { treeFromText } from "../work/tree-text";
import { audited } from "./listing";
import { lastGood } from "./table";

export const treeText = computed(() => audited.value?.treeText ?? lastGood.value?.treeText);

/** The hosts on the map: a listing's if one is open, or else the last good table's. */
export const tree = computed(() => {
  const restored = treeText.value === undefined ? undefined : treeFromText(treeText.value);
  return restored?.hostCount ? restored : undefined;
});
