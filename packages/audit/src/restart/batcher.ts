import { seededRandom } from "@topo/placement";
import { type Conflicts, HOSTS, SPARE } from "./conflicts";

/** Host ids. */
export type Batches = number[][];

export interface SearchLimits {
  readonly maxHosts: number;
  /** The tries to make however large the problem is. */
  readonly leastTries: number;
}

/** A problem smaller than this many words gets more tries, in proportion. A host counts as ten. */
const SMALL = 200_000;
const MAX_TRIES = 30;

/** Splits hosts into few batches that break no conflict. This is graph colouring, done greedily. */
export class Batcher {
  readonly #conflicts: Conflicts;
  readonly #conflictsOf: (host: number) => Int32Array;
  readonly #maxHosts: number;
  readonly #tries: number;
  readonly #random = seededRandom(1);
  readonly #isWaiting: Uint8Array;
  /** By host, the last batch that was found to have no room for it. */
  readonly #refusedBy: Int32Array;
  #batchNumber = 0;

  constructor(conflicts: Conflicts, hostCount: number, { maxHosts, leastTries }: SearchLimits) {
    this.#conflicts = conflicts;
    this.#conflictsOf = conflicts.byHost(hostCount);
    this.#maxHosts = maxHosts;
    const smallness = Math.max(1, SMALL / (conflicts.length + 10 * hostCount));
    this.#tries = Math.min(MAX_TRIES, leastTries * smallness);
    this.#isWaiting = new Uint8Array(hostCount);
    this.#refusedBy = new Int32Array(hostCount);
  }

  /**
   * Where the racks are not known, the first two tries find them: the hosts of a rack usually have
   * neighbouring addresses, and HDFS puts two replicas of each block in one rack. The third finds
   * batches with a host from each rack.
   */
  split(hostsByName: readonly number[]): Batches {
    let best = this.#fill(hostsByName);
    const fewest = Math.max(2, Math.ceil(hostsByName.length / this.#maxHosts));
    for (let attempt = 2; attempt <= this.#tries && best.length > fewest; attempt++) {
      const batches =
        attempt <= 3
          ? this.#fill(attempt === 2 ? hostsByName : this.#shuffled(hostsByName), attempt === 2)
          : this.#refill(best, attempt % 2 === 0);
      if (batches.length <= best.length) best = batches;
    }
    return best;
  }

  /** Culberson's iterated greedy: taking the hosts batch by batch never needs more batches. */
  #refill(batches: Batches, largestFirst: boolean): Batches {
    const order = this.#shuffled(batches);
    if (largestFirst) order.sort((a, b) => b.length - a.length);
    return this.#fill(order.flat());
  }

  /** Fills one batch at a time with the first waiting hosts that fit. */
  #fill(order: readonly number[], partnersFirst = false): Batches {
    const isWaiting = this.#isWaiting;
    for (const host of order) isWaiting[host] = 1;
    const stack = order.toReversed();
    const batches: Batches = [];
    while (stack.length > 0) {
      const batch: number[] = [];
      const refused: number[] = [];
      this.#batchNumber++;
      while (stack.length > 0 && batch.length < this.#maxHosts) {
        const host = stack.pop()!;
        if (!isWaiting[host]) continue;
        if (!this.#offer(host, batch)) refused.push(host);
        else if (partnersFirst && batch.length === 1) this.#offerPartners(host, batch);
      }
      while (refused.length > 0) stack.push(refused.pop()!);
      for (const host of batch) this.#bringUp(host);
      if (batch.length > 0) batches.push(batch);
    }
    return batches;
  }

  /** Offers the hosts that share the most blocks with `host` first. */
  #offerPartners(host: number, batch: number[]): void {
    const shared = new Map<number, number>();
    for (const conflict of this.#conflictsOf(host)) {
      for (const other of this.#conflicts.hostsAt(conflict)) {
        if (this.#isWaiting[other]) shared.set(other, (shared.get(other) ?? 0) + 1);
      }
    }
    for (const [partner] of [...shared].sort((a, b) => b[1] - a[1])) {
      if (batch.length < this.#maxHosts) this.#offer(partner, batch);
    }
  }

  /** Adds the host if it fits. While it is in the batch, each of its conflicts has one less spare. */
  #offer(host: number, batch: number[]): boolean {
    const refusedBy = this.#refusedBy;
    const batchNumber = this.#batchNumber;
    if (refusedBy[host] === batchNumber) return false;
    const { words } = this.#conflicts;
    const conflicts = this.#conflictsOf(host);
    let fits = true;
    for (let index = 0; index < conflicts.length; index++) {
      const at = conflicts[index]!;
      const spare = words[at + SPARE]!--;
      // Only a host that a conflict names twice can find the last spare taken.
      if (spare === 0) fits = false;
      if (spare !== 1) continue;
      for (let slot = at + HOSTS, end = this.#conflicts.after(at); slot < end; slot++) {
        refusedBy[words[slot]!] = batchNumber;
      }
    }
    if (fits) {
      batch.push(host);
      this.#isWaiting[host] = 0;
    } else this.#bringUp(host);
    return fits;
  }

  #bringUp(host: number): void {
    const { words } = this.#conflicts;
    const conflicts = this.#conflictsOf(host);
    for (let index = 0; index < conflicts.length; index++) words[conflicts[index]! + SPARE]!++;
  }

  #shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, key: this.#random() }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  }
}
