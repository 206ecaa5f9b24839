// Most rows of a table repeat an earlier one but for the host. Such a row can hold no fault unless
// its name or address is taken, so only that is checked, and its record waits until it is asked for.
import { type Draft, NONE } from "../hosts/record";
import { HashSlots, hashOf } from "./hash-slots";
import { RowOutline, type Span } from "./row-outline";

// What a hash may stand for, besides a waiting row's number.
const TAKEN = -1;
const SEVERAL_ROWS = -2;

const USUAL_CHARS_FOR_A_KEY = 24;
/** One word of ASCII. With neither a digit nor a slash, the same word may end a header. */
const RACK = /^(?=.*[\d/])[!-~]+[ \t]*$/;

/** A row that was read in full. It stands for later ones with its shape, and its text after the keys. */
interface Model extends Span {
  readonly shape: number;
  readonly location: string;
}

/** The rows of a plain table that have no record yet. */
export class WaitingRows {
  readonly #outline: RowOutline;
  readonly #rowsByKey: HashSlots;
  #rowsByLabel: HashSlots | undefined;
  readonly #modelsByRack = new HashSlots();
  /** Models and rows are numbered from 1. */
  readonly #models: (Model | undefined)[] = [undefined];
  /** By row. One that waits no longer has the start -1. */
  readonly #starts = [-1];
  readonly #lines = [0];
  readonly #locations = [""];
  #firstWaiting = 1;
  /** The last row that lacked a model, and so may become one. */
  #candidate = { start: 0, end: 0, line: 0 };
  /** Keys of rows that were read in full. They are hashed only if a later row may wait. */
  readonly #takenKeys = ["default"];

  constructor(text: string) {
    this.#outline = new RowOutline(text);
    this.#rowsByKey = new HashSlots(text.length / USUAL_CHARS_FOR_A_KEY);
  }

  /** Takes the row between two offsets, unless it has to be read in full. */
  takes(start: number, end: number, line: number): boolean {
    const outline = this.#outline;
    if (!outline.measureKeys(start) || !outline.measureRest(end)) return false;
    const model = this.#models[this.#modelsByRack.get(outline.hashOf(outline.rest))];
    if (model?.shape !== outline.shape || !outline.restEquals(model)) {
      this.#candidate = { start, end, line };
      return false;
    }
    const rows = this.#rowsByKey;
    while (this.#takenKeys.length > 0) rows.add(hashOf(this.#takenKeys.pop()!), TAKEN);
    const { name, address } = outline;
    const hasBoth = name.end > name.start && address.end > address.start;
    const hash = outline.hashOf(name.end > name.start ? name : address);
    const addressHash = hasBoth ? outline.hashOf(address) : 0;
    const row = this.#starts.length;
    if ((hasBoth && rows.get(addressHash) !== 0) || rows.add(hash, row) !== 0) return false;
    if (hasBoth) rows.add(addressHash, row);
    this.#starts.push(start);
    this.#lines.push(line);
    this.#locations.push(model.location);
    return true;
  }

  /** Hears of each host that was read in full, and whose keys were all free. */
  noteHost({ name, addresses, location, line }: Draft, keys: readonly string[]): void {
    for (const key of keys) this.#takenKeys.push(key);
    const candidate = this.#candidate;
    if (line !== candidate.line) return;
    const outline = this.#outline;
    const own = this.#record(candidate.start, line, location);
    outline.measureRest(candidate.end);
    const { shape, rest } = outline;
    const isReadAlike = own.name === name && own.addresses[0] === addresses[0];
    if (!isReadAlike || !RACK.test(outline.textOf(rest))) return;
    const { length } = this.#models;
    const at = this.#modelsByRack.add(outline.hashOf(rest), length) || length;
    this.#models[at] = { start: rest.start, end: rest.end, shape, location };
  }

  /** Makes the records of the rows that `HostIndex` asks for. A hash may bring one more. */
  wake(key: string | undefined, add: (host: Draft) => void): void {
    const count = this.#starts.length;
    if (this.#firstWaiting === count) return;
    const rows = key?.endsWith(".") ? this.#labels() : this.#rowsByKey;
    const row = key === undefined ? SEVERAL_ROWS : rows.get(hashOf(key));
    if (row > 0) this.#wakeRow(row, add);
    while (row === SEVERAL_ROWS && this.#firstWaiting < count)
      this.#wakeRow(this.#firstWaiting++, add);
  }

  #labels(): HashSlots {
    if (this.#rowsByLabel) return this.#rowsByLabel;
    const rows = new HashSlots(this.#starts.length);
    const outline = this.#outline;
    const { label } = outline;
    this.#starts.forEach((start, row) => {
      if (start < 0 || !outline.measureKeys(start) || label.end === label.start) return;
      const hash = outline.hashOf(label);
      if (rows.add(hash, row) !== 0) rows.replace(hash, SEVERAL_ROWS);
    });
    this.#rowsByLabel = rows;
    return rows;
  }

  #wakeRow(row: number, add: (host: Draft) => void): void {
    const start = this.#starts[row]!;
    if (start < 0) return;
    this.#starts[row] = -1;
    add(this.#record(start, this.#lines[row]!, this.#locations[row]!));
  }

  #record(start: number, line: number, location: string): Draft {
    const outline = this.#outline;
    outline.measureKeys(start);
    const address = outline.textOf(outline.address);
    const name = outline.textOf(outline.name) || address;
    return { name, location, addresses: address ? [address] : NONE, aliases: NONE, line };
  }
}
