import { batch, computed, effect, signal } from "@preact/signals";
import type { ReadOptions } from "@topo/inventory";
import { EXAMPLES, type Example } from "../examples";
import { Job } from "../work/job";
import type { TableText } from "../work/table-jobs";

const TYPING_PAUSE_MS = 150;

let lastId = 0;

/** A table with its edits and its own settings, so that neither passes to the next table. */
export class Table {
  readonly id = ++lastId;
  readonly text;
  readonly options;
  readonly isEdited = signal(false);
  /** What jobs read. It follows `text` once typing has paused. */
  readonly input;
  readonly #textAtPause;
  #pause: number | undefined;

  constructor(
    readonly title: string,
    text: string,
    options: ReadOptions = {},
    readonly example?: Example,
  ) {
    this.text = signal(text);
    this.options = signal(options);
    this.#textAtPause = signal(text);
    this.input = computed(
      (): TableText => ({
        id: this.id,
        title,
        text: this.#textAtPause.value,
        options: this.options.value,
      }),
    );
  }

  static of(example: Example): Table {
    const { title, text, nodeGroups } = example;
    return new Table(title, text(), { nodeGroups }, example);
  }

  get label(): string {
    return this.isEdited.value ? `${this.title} (edited)` : this.title;
  }

  edit(text: string): void {
    batch(() => {
      this.text.value = text;
      this.isEdited.value = true;
    });
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      this.#textAtPause.value = text;
    }, TYPING_PAUSE_MS);
  }
}

/** The table in the editor. */
export const table = signal(Table.of(EXAMPLES[0]!));

export const tableCheck = new Job("checkTable", () => table.value.input.value);

/** What the check found in the table in the editor, and never in the one before it. */
export const checked = computed(() => {
  const { input, result } = tableCheck.state.value;
  return input?.id === table.value.id ? result : undefined;
});

/** The last table, or the last state of this one, that could be drawn. */
export const lastGood = signal<{ input: TableText; treeText: string } | undefined>(undefined);

effect(() => {
  const { input, result } = tableCheck.state.value;
  if (input && result?.treeText) lastGood.value = { input, treeText: result.treeText };
});
