// What the user has chosen on the map. Hosts are kept by name, so a choice follows a host that moves.
import { computed, signal } from "@preact/signals";
import { type Item, itemAt, lineage, referenceTo } from "../items/item";
import { tree, treeSource } from "./drawn";

export type StepName = "distance" | "write" | "read" | "fail" | "compare" | "plan";

export const step = signal<StepName>("distance");

const hasTree = computed(() => tree.value !== undefined);

/** Edits do not change these, so a stand-in stays the same host. */
const hostsWhenOpened = computed(() =>
  hasTree.value && treeSource.value ? tree.peek()!.root.members : [],
);

/** The host that plays one role, such as the writer. */
export class PickedHost {
  readonly chosen = signal<string | undefined>(undefined);
  readonly #standIn;
  readonly name = computed(() => this.chosen.value ?? this.#standIn.value);
  /** Undefined once the host has left the table: no other takes its place unasked. */
  readonly host = computed(() => tree.value?.get(this.name.value));

  /** Until the user picks, the host at `share` of the way through the table plays the role. */
  constructor(
    readonly role: string,
    share: number,
  ) {
    this.#standIn = computed((): string => {
      const hosts = hostsWhenOpened.value;
      return hosts[Math.round(share * (hosts.length - 1))]?.name ?? "";
    });
  }
}

/** Hosts and failure domains that are marked alike: as failed, or for a role in a plan. */
export class Marked {
  readonly #references = signal<readonly string[]>([]);
  readonly items = computed(() => this.#references.value.flatMap((one) => this.#find(one) ?? []));
  /** Those that an edit has taken off the map. */
  readonly gone = computed(() => this.#references.value.filter((one) => !this.#find(one)));
  readonly isEmpty = computed(() => this.#references.value.length === 0);
  /** As the libraries take them: hosts by name, and domains by path. */
  readonly names = computed(() => this.items.value.map(referenceTo));

  /** Marks an item, or clears its mark along with that of any domain it is in. */
  toggle(item: Item): void {
    const items = this.items.value;
    const above = lineage(item);
    const next = items.some((other) => above.includes(other))
      ? items.filter((other) => !above.includes(other))
      : [...items.filter((other) => !lineage(other).includes(item)), item];
    this.#references.value = [...this.gone.value, ...next.map(referenceTo)];
  }

  forget(reference: string): void {
    this.#references.value = this.#references.value.filter((one) => one !== reference);
  }

  clear(): void {
    this.#references.value = [];
  }

  #find(reference: string): Item | undefined {
    return tree.value && itemAt(tree.value, reference);
  }
}

export const ends = { A: new PickedHost("A", 0.04), B: new PickedHost("B", 0.75) };
export const writer = new PickedHost("the writer", 0.04);
export const reader = new PickedHost("the reader", 0.2);
export const failed = new Marked();
export const retiring = new Marked();
export const maintained = new Marked();
export const demoted = new Marked();
export const targets = new Marked();

export function forgetPicks(): void {
  for (const { chosen } of [ends.A, ends.B, writer, reader]) chosen.value = undefined;
  for (const marked of [failed, retiring, maintained, demoted, targets]) marked.clear();
}
