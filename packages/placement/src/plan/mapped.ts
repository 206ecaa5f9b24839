/**
 * `items.map(change)`, for the short lists that are made for every set. V8 lays the result of `map`
 * out in another way once the caller is optimised, and then compiles again all code that reads it.
 */
export function mapped<Item, Result>(
  items: readonly Item[],
  change: (item: Item, at: number) => Result,
): Result[] {
  const results = new Array<Result>(items.length);
  for (let at = 0; at < items.length; at++) results[at] = change(items[at]!, at);
  return results;
}
