// The user's changed tables last through a reload. Session storage ends with the tab.
import { signal } from "@preact/signals";
import { EXAMPLES } from "../examples";
import { ownTables, shelve, tableLabel } from "./shelf";
import { Table, type TableInit, table } from "./table";

const STORAGE_KEY = "topo.edited-tables";

interface Stored {
  readonly tables: readonly (TableInit & { readonly isOpen: boolean })[];
  /** The names of those that there was no room for. */
  readonly lost: readonly string[];
}

/** The changed tables that the last reload lost, until the user has taken note. */
export const lostTables = signal<readonly string[]>([]);

function store(kept: readonly Table[], lost: readonly Table[]): boolean {
  const stored: Stored = {
    tables: kept.map((own) => ({ ...own.saved, isOpen: own === table.value })),
    lost: lost.map(tableLabel),
  };
  try {
    // An older state must never come back in place of one that did not fit.
    sessionStorage.removeItem(STORAGE_KEY);
    if (kept.length + lost.length > 0) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(stored));
    return true;
  } catch {
    return false;
  }
}

/** Leaves out the largest tables until the rest fit. False when any is left out. */
function save(): boolean {
  const changed = ownTables.value.filter(({ isChanged }) => isChanged);
  const largestFirst = changed.toSorted((a, b) => b.text.value.length - a.text.value.length);
  for (let count = 0; count <= changed.length; count++) {
    const lost = largestFirst.slice(0, count);
    const kept = changed.filter((one) => !lost.includes(one));
    if (store(kept, lost)) return count === 0;
  }
  return changed.length === 0;
}

function load(): Partial<Stored> {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** Brings back this tab's edits, and keeps later ones. */
export function keepEditsThroughReloads(open: (table: Table) => void): void {
  const { tables = [], lost = [] } = load();
  lostTables.value = lost;
  for (const saved of tables) {
    const example = EXAMPLES.find(({ title }) => title === saved.title && !saved.isFile);
    const restored = new Table(saved, example);
    shelve(restored);
    if (saved.isOpen) open(restored);
  }
  // A phone may discard a hidden tab without unloading it.
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    if (!save()) event.preventDefault();
  });
}
