/** Bucket `n` is `items` from `starts[n]` up to `starts[n + 1]`. */
export interface Buckets {
  readonly items: Int32Array;
  readonly starts: Int32Array;
}

/** A counting sort, in which `given[at]` goes to `buckets[at]`. Within one, the order is reversed. */
export function bucketed(given: Int32Array, buckets: Int32Array, bucketCount: number): Buckets {
  const sorted = { items: new Int32Array(given.length), starts: endsOf(buckets, bucketCount) };
  const { items, starts } = sorted;
  for (let at = 0; at < given.length; at++) items[--starts[buckets[at]!]!] = given[at]!;
  return sorted;
}

function endsOf(buckets: Int32Array, bucketCount: number): Int32Array {
  const ends = new Int32Array(bucketCount + 1);
  for (let at = 0; at < buckets.length; at++) ends[buckets[at]!]!++;
  for (let bucket = 0; bucket < bucketCount; bucket++) ends[bucket + 1]! += ends[bucket]!;
  return ends;
}

/** `table[index]` for each of the indexes. */
export function gathered(table: Int32Array, indexes: Int32Array): Int32Array {
  const values = new Int32Array(indexes.length);
  for (let at = 0; at < indexes.length; at++) values[at] = table[indexes[at]!]!;
  return values;
}

/** The numbers below a count. */
export function indexes(count: number): Int32Array {
  const all = new Int32Array(count);
  for (let at = 0; at < count; at++) all[at] = at;
  return all;
}
