import { batch, effect, signal } from "@preact/signals";
import type { ReadOptions } from "@topo/inventory";
import { EXAMPLES, type Example } from "../examples";
import { Job } from "../work/job";

/** The table as it was opened. `tableText` follows the edits. */
export const opened = signal<{ title: string; text: string; example?: Example }>({
  title: "",
  text: "",
});
export const tableText = signal("");
export const readOptions = signal<ReadOptions>({});

export function openTable(title: string, text: string, example?: Example): void {
  batch(() => {
    opened.value = { title, text, example };
    tableText.value = text;
    readOptions.value = { nodeGroups: example?.nodeGroups };
  });
}

openTable(EXAMPLES[0]!.title, EXAMPLES[0]!.text(), EXAMPLES[0]);

export const tableCheck = new Job("checkTable", () => ({
  text: tableText.value,
  options: readOptions.value,
}));

export const lastGood = signal<{ title: string; treeText: string } | undefined>(undefined);

effect(() => {
  const treeText = tableCheck.state.value.result?.treeText;
  if (treeText) lastGood.value = { title: opened.peek().title, treeText };
});
