/** A set whose items can be read by position, for a uniform draw in constant time. */
export class IndexedSet<Item> {
  readonly items: Item[] = [];
  readonly #positions = new Map<Item, number>();

  add(item: Item): void {
    this.#positions.set(item, this.items.push(item) - 1);
  }

  delete(item: Item): void {
    const position = this.#positions.get(item);
    if (position === undefined) return;
    this.#positions.delete(item);
    const last = this.items.pop()!;
    if (last === item) return;
    this.items[position] = last;
    this.#positions.set(last, position);
  }
}
