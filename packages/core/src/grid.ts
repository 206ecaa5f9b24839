/**
 * Rows of integers, all of one width, in one flat array. A node that keeps its numbers here costs
 * the garbage collector nothing for them, and reaches them without following a pointer.
 */
export class Grid {
  cells = new Int32Array(64);
  readonly #free: number[] = [];
  #end: number;

  /** The first row is never handed out, so it stays all zeros. */
  constructor(readonly width: number) {
    this.#end = width;
  }

  /** Where an unused row starts in `cells`. It may hold old numbers. */
  take(): number {
    if (this.#free.length > 0) return this.#free.pop()!;
    const row = this.#end;
    this.#end += this.width;
    if (this.#end > this.cells.length) {
      const cells = new Int32Array(this.#end * 2);
      cells.set(this.cells);
      this.cells = cells;
    }
    return row;
  }

  release(row: number): void {
    this.#free.push(row);
  }

  /** The columns in which two rows differ. It counts without branches, which would be mispredicted. */
  differences(a: number, b: number): number {
    const { cells, width } = this;
    let count = 0;
    for (let column = 0; column < width; column++) {
      const difference = cells[a + column]! ^ cells[b + column]!;
      count += (0 - difference) >>> 31;
    }
    return count;
  }
}
