import { computed, effect, signal } from "@preact/signals";
import type { ReadOptions } from "@topo/inventory";
import { EXAMPLES, type Example } from "../examples";
import type { Content } from "../work/encoding";
import { Job } from "../work/job";
import type { TableText } from "../work/table-jobs";

const TYPING_PAUSE_MS = 150;

let lastId = 0;

/** What a table starts from, and all that is kept of it through a reload. */
export interface TableInit extends Content {
  readonly title: string;
  readonly options?: ReadOptions;
  /** The title is the name of the file that it came from. */
  readonly isFile?: boolean;
  readonly isEdited?: boolean;
}

/** A table with its edits and its own settings, so that neither passes to the next table. */
export class Table {
  readonly id = ++lastId;
  readonly title;
  readonly isFile;
  readonly isLegacy;
  /** As the editor holds it, with `\n` for every line end. */
  readonly text;
  readonly options;
  readonly isEdited;
  /** What jobs read. It follows `text` once typing has paused. */
  readonly input;
  readonly #lineEnd;
  readonly #firstOptions;
  readonly #textAtPause;
  #pause: number | undefined;

  constructor(
    { title, text, isLegacy, options = {}, isFile = false, isEdited = false }: TableInit,
    readonly example?: Example,
  ) {
    this.title = title;
    this.isFile = isFile;
    this.isLegacy = isLegacy;
    this.#lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    this.text = signal(text.replace(/\r\n?/g, "\n"));
    this.options = signal(options);
    this.#firstOptions = example ? JSON.stringify({ nodeGroups: example.nodeGroups }) : "{}";
    const firstText = this.text.peek();
    this.isEdited = computed(() => isEdited || this.text.value !== firstText);
    this.#textAtPause = signal(firstText);
    this.input = computed(
      (): TableText => ({
        id: this.id,
        title,
        text: this.#textAtPause.value,
        isLegacy,
        isEdited: isEdited || this.#textAtPause.value !== firstText,
        options: this.options.value,
      }),
    );
  }

  static of(example: Example): Table {
    const { title, text, nodeGroups } = example;
    return new Table({ title, text: text(), options: { nodeGroups } }, example);
  }

  /** True when it holds work of the user's, in its text or its settings, that no file has. */
  get isChanged(): boolean {
    return this.isEdited.value || JSON.stringify(this.options.value) !== this.#firstOptions;
  }

  /** The text with the line ends that it came with. */
  get fileText(): string {
    return this.text.value.replaceAll("\n", this.#lineEnd);
  }

  get saved(): TableInit {
    const { title, fileText: text, isFile, isLegacy, options, isEdited } = this;
    return { title, text, isFile, isLegacy, options: options.value, isEdited: isEdited.value };
  }

  edit(text: string): void {
    this.text.value = text;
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
