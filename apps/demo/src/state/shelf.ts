// The user's own tables stay within reach while another is in the editor.
import { batch, computed, signal } from "@preact/signals";
import { type Table, table } from "./table";

const isWorthKeeping = (one: Table) => (one.isChanged || !one.example) && /\S/.test(one.text.value);

const shelved = signal<readonly Table[]>([]);

/** Every table that the user has opened, pasted or edited, oldest first. */
export const ownTables = computed(() =>
  [...new Set([...shelved.value, table.value])].filter(isWorthKeeping),
);

export function shelve(one: Table): void {
  shelved.value = [...shelved.value, one];
}

export function putInEditor(next: Table): void {
  batch(() => {
    shelved.value = ownTables.value;
    table.value = next;
  });
}

const plainLabel = (one: Table) =>
  one.isEdited.value || (one.example && one.isChanged) ? `${one.title} (edited)` : one.title;

/** What the page calls a table. Namesakes are numbered, so that the menu tells them apart. */
export function tableLabel(one: Table): string {
  const label = plainLabel(one);
  const earlier = ownTables.value.filter((other) => plainLabel(other) === label).indexOf(one);
  return earlier > 0 ? `${label} #${earlier + 1}` : label;
}
