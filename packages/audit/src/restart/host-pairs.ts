const MAX_QUEUE_LENGTH = 2 ** 19;

/** Rows come in sets of 32, each a word longer than the set before. */
function rowStart(host: number): number {
  const set = host >> 5;
  return (set + 1) * (16 * set + (host & 31));
}

/** Pairs of hosts that must not restart together, at one bit a pair. */
export class HostPairs {
  /** Row `a` has a bit for each host below `a`, so a new host changes no earlier row. */
  #words = new Int32Array(0);
  #hosts = 0;
  /** Bits are set in bursts: set one by one, they would push everything else out of the cache. */
  #queue = new Uint16Array(128);
  #queued = 0;

  add(a: number, b: number): void {
    this.#queue[this.#queued++] = a;
    this.#queue[this.#queued++] = b;
    if (this.#queued === this.#queue.length) this.#flush();
  }

  /** Puts each host, in the order given, into the first batch that holds none of its partners. */
  split(hosts: readonly number[]): number[][] {
    this.#flush();
    const size = hosts.reduce((most, host) => Math.max(most, host + 1), this.#hosts);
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

  #flush(): void {
    const queue = this.#queue;
    for (let at = 0; at < this.#queued; at += 2) {
      // The smaller of the two without a branch, which would go wrong half the time.
      const gap = queue[at]! - queue[at + 1]!;
      const low = queue[at + 1]! + (gap & (gap >> 31));
      const high = queue[at]! + queue[at + 1]! - low;
      this.#makeRoom(high);
      this.#words[rowStart(high) + (low >> 5)]! |= 1 << low;
    }
    this.#queued = 0;
    if (queue.length < MAX_QUEUE_LENGTH) this.#queue = new Uint16Array(queue.length * 4);
  }

  #row(host: number): Int32Array {
    this.#makeRoom(host);
    return this.#words.subarray(rowStart(host), rowStart(host + 1));
  }

  #makeRoom(host: number): void {
    if (host < this.#hosts) return;
    this.#hosts = Math.ceil((host + 1) * 1.2);
    const words = new Int32Array(rowStart(this.#hosts));
    words.set(this.#words);
    this.#words = words;
  }
}
