export const NOTHING: readonly never[] = [];

/** The value at a key, made on first use. */
export function remembered<Key, Value>(
  map: Map<Key, Value>,
  key: Key,
  make: (key: Key) => Value,
): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) remembered(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** `Array.prototype.flatMap` is slow on Node 20. For lists as long as a listing. */
export function flatMap<Item, Result>(
  items: readonly Item[],
  resultsOf: (item: Item, index: number) => readonly Result[],
): Result[] {
  const all: Result[] = [];
  items.forEach((item, index) => {
    for (const result of resultsOf(item, index)) all.push(result);
  });
  return all;
}

/** `includes`, for a set's few hosts. That is a call which the engine cannot inline. */
export function holds<Item>(items: readonly Item[], item: Item): boolean {
  for (let at = 0; at < items.length; at++) if (items[at] === item) return true;
  return false;
}

/**
 * `map`, for a set's few hosts. That makes arrays of another kind once it is compiled, and the engine
 * then throws away all the code that reads them.
 */
export function mapFew<Item, Result>(items: readonly Item[], resultOf: (item: Item) => Result) {
  const results = new Array<Result>(items.length);
  for (let at = 0; at < items.length; at++) results[at] = resultOf(items[at]!);
  return results;
}

/** A stable sort in place, for a set's few hosts. `sort` takes longer than this to start. */
export function sortFew<Item>(items: Item[], rankOf: (item: Item) => number): Item[] {
  for (let next = 1; next < items.length; next++) {
    const item = items[next]!;
    let at = next;
    for (; at > 0 && rankOf(items[at - 1]!) > rankOf(item); at--) items[at] = items[at - 1]!;
    items[at] = item;
  }
  return items;
}

/** How many items pass a test, in a list where those that do come first. */
export function countLeading<Item>(
  items: ArrayLike<Item>,
  passes: (item: Item) => boolean,
): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at]!;
  return total;
}

/** A uniform choice. `random` gives numbers in [0, 1). */
export function draw<Item>(items: readonly Item[], random: () => number): Item {
  return items[Math.floor(random() * items.length)]!;
}

/** The deepest node of a tree that a path of names leads to. */
export function deepestOn<Node extends { readonly children: ReadonlyMap<string, Node> }>(
  root: Node,
  names: readonly string[],
): Node {
  let node = root;
  for (const name of names) {
    const child = node.children.get(name);
    if (!child) break;
    node = child;
  }
  return node;
}
