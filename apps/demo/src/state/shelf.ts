// The user's own tables stay within reach while another is in the editor, and through a reload.
import { batch, computed, signal } from "@preact/signals";
import type { ReadOptions } from "@topo/inventory";
import { EXAMPLES } from "../examples";
import { Table, table } from "./table";

const STORAGE_KEY = "topo.edited-tables";

interface Saved {
  readonly title: string;
  readonly text: string;
  readonly options: ReadOptions;
  readonly isOpen: boolean;
}

const isWorthKeeping = ({ example, isEdited, text }: Table) =>
  (isEdited.value || !example) && /\S/.test(text.value);

const shelved = signal<readonly Table[]>([]);

/** Every table that the user has opened, pasted or edited, oldest first. */
export const ownTables = computed(() =>
  [...new Set([...shelved.value, table.value])].filter(isWorthKeeping),
);

export function putInEditor(next: Table): void {
  batch(() => {
    shelved.value = ownTables.value;
    table.value = next;
  });
}

/** `hosts.csv 2` when `hosts.csv` is taken, so that the menu tells the two apart. */
export function unusedTitle(wanted: string): string {
  const taken = new Set(ownTables.value.map(({ title }) => title));
  let title = wanted;
  for (let copy = 2; taken.has(title); copy++) title = `${wanted} ${copy}`;
  return title;
}

/** False when the browser has no room for the edits, or allows no storage. */
function save(): boolean {
  const edited = ownTables.value.filter(({ isEdited }) => isEdited.value);
  const saved = edited.map(
    (own): Saved => ({
      title: own.title,
      text: own.text.value,
      options: own.options.value,
      isOpen: own === table.value,
    }),
  );
  try {
    if (saved.length > 0) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(saved));
    else sessionStorage.removeItem(STORAGE_KEY);
    return true;
  } catch {
    return saved.length === 0;
  }
}

function load(): Saved[] {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    return [];
  }
}

/** Brings back this tab's edits, and keeps later ones. Session storage ends with the tab. */
export function keepEditsThroughReloads(open: (table: Table) => void): void {
  for (const { title, text, options, isOpen } of load()) {
    const restored = new Table(
      title,
      text,
      options,
      EXAMPLES.find((one) => one.title === title),
    );
    restored.isEdited.value = true;
    shelved.value = [...shelved.value, restored];
    if (isOpen) open(restored);
  }
  // A phone may discard a hidden tab without unloading it.
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    if (!save()) event.preventDefault();
  });
}
