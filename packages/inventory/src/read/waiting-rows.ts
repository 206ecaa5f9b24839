// Most rows of a table repeat an earlier one but for the host. Such a row can hold no fault unless
// its name or address is taken, so only that is checked, and its record waits until it is asked for.
import { type Draft, NONE } from "../hosts/record";
import { HashSlots, hashOf } from "./hash-slots";
import { RowOutline } from "./row-outline";

// What a hash may stand for, besides a waiting row's number.
const TAKEN = -1;
const SEVERAL_ROWS = -2;

const USUAL_CHARS_FOR_A_KEY = 24;

/** A row that was read in full, and stands for later ones with its shape and its last word. */
interface Model {
  readonly shape: number;
  readonly rackStart: number;
  readonly rackEnd: number;
  readonly location: string;
}

/** The rows of a plain table that have no record yet. */
export class WaitingRows {
  readonly #text: string;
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
  /** The row that was measured last, if it lacked a model. */
  #candidateStart = 0;
  #candidateLine = 0;
  /** Keys of rows that were read in full. They are hashed only if a later row may wait. */
  readonly #takenKeys = ["default"];

  constructor(text: string) {
    this.#text = text;
    this.#outline = new RowOutline(text);
    this.#rowsByKey = new HashSlots(text.length / USUAL_CHARS_FOR_A_KEY);
  }

  /** Takes the row at an offset, unless it has to be read in full. */
  takes(start: number, line: number): boolean {
    const outline = this.#outline;
    if (!outline.measure(start)) return false;
    const model = this.#models[this.#modelsByRack.get(outline.rackHash)];
    if (model?.shape !== outline.shape || !outline.hasRackAt(model.rackStart, model.rackEnd)) {
      this.#candidateStart = start;
      this.#candidateLine = line;
      return false;
    }
    const rows = this.#rowsByKey;
    const { keyHash, firstKeyHash } = outline;
    while (this.#takenKeys.length > 0) rows.add(hashOf(this.#takenKeys.pop()!), TAKEN);
    const row = this.#starts.length;
    if (firstKeyHash !== keyHash && rows.get(firstKeyHash) !== 0) return false;
    if (rows.add(keyHash, row) !== 0) return false;
    if (firstKeyHash !== keyHash) rows.add(firstKeyHash, row);
    this.#starts.push(start);
    this.#lines.push(line);
    this.#locations.push(model.location);
    return true;
  }

  /** Hears of each host that was read in full, and whose keys were all free. */
  noteHost(host: Draft, keys: readonly string[]): void {
    for (const key of keys) this.#takenKeys.push(key);
    if (host.line !== this.#candidateLine) return;
    const { shape, rackHash, rackStart, rackEnd } = this.#outline;
    // With neither a digit nor a slash, the same last word may end a header.
    if (!/[\d/]/.test(this.#text.slice(rackStart, rackEnd))) return;
    const { name, address } = this.#outline.keysAt(this.#candidateStart);
    if (name !== host.name || address !== host.addresses[0]) return;
    const at = this.#modelsByRack.add(rackHash, this.#models.length) || this.#models.length;
    this.#models[at] = { shape, rackStart, rackEnd, location: host.location };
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
    this.#starts.forEach((start, row) => {
      if (start < 0 || !outline.measure(start) || outline.labelHash === 0) return;
      if (rows.add(outline.labelHash, row) !== 0) rows.replace(outline.labelHash, SEVERAL_ROWS);
    });
    this.#rowsByLabel = rows;
    return rows;
  }

  #wakeRow(row: number, add: (host: Draft) => void): void {
    const start = this.#starts[row]!;
    if (start < 0) return;
    this.#starts[row] = -1;
    const { name, address } = this.#outline.keysAt(start);
    const addresses = address === undefined ? NONE : [address];
    add({
      name,
      location: this.#locations[row]!,
      addresses,
      aliases: NONE,
      line: this.#lines[row]!,
    });
  }
}
