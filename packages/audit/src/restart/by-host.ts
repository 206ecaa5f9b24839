/**
 * Stores a host's number, and returns the array that now holds them all. Every replica is looked up
 * in such arrays, and typed ones take half as much of the processor's cache as plain ones.
 */
export function withEntry(byHost: Int32Array, host: number, value: number): Int32Array {
  let entries = byHost;
  if (host >= entries.length) {
    entries = new Int32Array(host * 2 + 1);
    entries.set(byHost);
  }
  entries[host] = value;
  return entries;
}
