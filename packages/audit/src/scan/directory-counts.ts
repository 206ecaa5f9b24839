import { remembered } from "topo-internal";
import { type Phrase, phrase, sameBytes, textIn } from "../bytes/bytes";
import { SLASH } from "../bytes/cursor";
import type { FileName } from "../model/block";

/** Deeper directories come and go with each job, so they count for the one above, as `/user/etl`. */
const LEVELS = 2;
/** Further ones count for `/`, so that memory does not grow with the listing. */
const MOST_DIRECTORIES = 250_000;

interface Counter {
  readonly blocks: number;
}

/**
 * Splits running counts by directory. It notes how far each has risen whenever the listing leaves
 * a directory, and so costs nothing for each block.
 */
export class DirectoryCounts {
  /** By directory, each counter that rose in it, and by how much. */
  readonly #rises = new Map<string, [Counter, number][]>();
  readonly #noted = new Map<Counter, number>();
  readonly #counters: () => Iterable<Counter>;
  #path = "";
  #bytes: Phrase = phrase("");

  constructor(counters: () => Iterable<Counter>) {
    this.#counters = counters;
  }

  enter({ view, start, directoryEnd }: FileName): void {
    let end = start;
    for (let slashes = 0; end < directoryEnd; end++) {
      if (view.getUint8(end) === SLASH && ++slashes > LEVELS) break;
    }
    const { length } = this.#bytes;
    if (end - start === length && sameBytes(view, start, this.#bytes.view, 0, length)) return;
    this.leave();
    this.#path = textIn(view, start, end);
    this.#bytes = phrase(this.#path);
  }

  leave(): void {
    const hasRoom = this.#rises.size < MOST_DIRECTORIES || this.#rises.has(this.#path);
    const path = (hasRoom && this.#path) || "/";
    for (const counter of this.#counters()) {
      const rise = counter.blocks - (this.#noted.get(counter) ?? 0);
      if (rise === 0) continue;
      this.#noted.set(counter, counter.blocks);
      const rises = remembered(this.#rises, path, () => []);
      const earlier = rises.find(([other]) => other === counter);
      if (earlier) earlier[1] += rise;
      else rises.push([counter, rise]);
    }
  }

  /** The sum of some counters in each directory where it is above 0. */
  of(counters: readonly Counter[]): Record<string, number> {
    const wanted = new Set(counters);
    const sums = new Map<string, number>();
    for (const [path, rises] of wanted.size > 0 ? this.#rises : []) {
      for (const [counter, rise] of rises) {
        if (wanted.has(counter)) sums.set(path, (sums.get(path) ?? 0) + rise);
      }
    }
    return Object.fromEntries(sums);
  }
}
