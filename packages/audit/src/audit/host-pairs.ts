/** Pairs of hosts that must not restart together, at one bit a pair. */
export class HostPairs {
  /** Row `a` has a bit for each host below `a`, so a new host changes no earlier row. */
  readonly #rows: Int32Array[] = [];

  add(a: number, b: number): void {
    const low = Math.min(a, b);
    const row = this.#row(Math.max(a, b));
    row[low >> 5]! |= 1 << low;
  }

  /** Puts each host, in the order given, into the first batch that holds none of its partners. */
  split(hosts: readonly number[]): number[][] {
    const size = hosts.reduce((most, host) => Math.max(most, host + 1), this.#rows.length);
    const batchOf = new Int32Array(size).fill(-1);
    const batches: { members: number[]; lowerPartners: Int32Array; closedTo: number }[] = [];
    for (const host of hosts) {
      const row = this.#row(host);
      for (let word = 0; word < row.length; word++) {
        for (let bits = row[word]!; bits !== 0; bits &= bits - 1) {
          const index = batchOf[(word << 5) + 31 - Math.clz32(bits & -bits)]!;
          if (index >= 0) batches[index]!.closedTo = host;
        }
      }
      let index = batches.findIndex(
        ({ lowerPartners, closedTo }) =>
          closedTo !== host && (lowerPartners[host >> 5]! & (1 << host)) === 0,
      );
      if (index < 0) {
        index = batches.length;
        batches.push({ members: [], lowerPartners: new Int32Array((size >> 5) + 1), closedTo: -1 });
      }
      const { members, lowerPartners } = batches[index]!;
      members.push(host);
      batchOf[host] = index;
      for (let word = 0; word < row.length; word++) lowerPartners[word]! |= row[word]!;
    }
    return batches.map(({ members }) => members);
  }

  #row(host: number): Int32Array {
    const rows = this.#rows;
    while (rows.length <= host) rows.push(new Int32Array((rows.length >> 5) + 1));
    return rows[host]!;
  }
}
