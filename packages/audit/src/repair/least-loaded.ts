import { inTreeOrder, type Member, type Place } from "../cluster/member";

const NONE = -1;

/**
 * Finds the least loaded host outside a few domains in logarithmic time. The hosts stand in tree
 * order, so a domain is a range of them, and a tournament tree knows the winner of any range.
 */
export class LeastLoaded {
  readonly #hosts: readonly Member[];
  readonly #ranges = new Map<Place, { start: number; end: number }>();
  /** What one byte adds to each host's load: with capacities, the load is the share in use. */
  readonly #weights: Float64Array;
  readonly #loads: Float64Array;
  readonly #room: Float64Array;
  readonly #winners: Int32Array;

  constructor(targets: readonly Member[]) {
    const hosts = inTreeOrder(targets);
    const hasSpace = hosts.every(
      ({ status }) => status?.capacity !== undefined && status.used !== undefined,
    );
    this.#hosts = hosts;
    this.#weights = Float64Array.from(hosts, ({ status }) =>
      hasSpace ? 1 / (status!.capacity! || 1) : 1,
    );
    // Each replica also counts as one byte, which is all there is to go by in Kafka.
    this.#loads = Float64Array.from(hosts, ({ status, bytes, replicas }, index) => {
      return (hasSpace ? status!.used! : bytes + replicas) * this.#weights[index]!;
    });
    this.#room = Float64Array.from(hosts, ({ status }) => status?.remaining ?? Infinity);
    this.#winners = new Int32Array(hosts.length * 2).fill(NONE);
    for (const [index, host] of hosts.entries()) {
      for (let place: Place | undefined = host.place; place; place = place.parent) {
        this.#ranges.set(place, { start: this.#ranges.get(place)?.start ?? index, end: index + 1 });
      }
      this.#winners[hosts.length + index] = index;
      this.#replay(index);
    }
  }

  /** A host with room for `bytes`, in none of the places. */
  pick(excluded: readonly Place[], bytes: number): Member | undefined {
    const ranges = excluded.flatMap((place) => this.#ranges.get(place) ?? []);
    ranges.sort((a, b) => a.start - b.start);
    for (;;) {
      let best = NONE;
      let from = 0;
      for (const { start, end } of ranges) {
        best = this.#lighter(best, this.#winnerOf(from, start));
        from = Math.max(from, end);
      }
      best = this.#lighter(best, this.#winnerOf(from, this.#hosts.length));
      if (best === NONE || this.#room[best]! >= bytes) return this.#hosts[best];
      // As in HDFS, a host that cannot take one block is taken to be full.
      this.#winners[this.#hosts.length + best] = NONE;
      this.#replay(best);
    }
  }

  /** Notes that a host gains a replica, or with a negative `replicas` loses one. */
  change(host: Member, replicas: 1 | -1, bytes: number): void {
    const index = this.#ranges.get(host.place)?.start;
    if (index === undefined) return;
    this.#loads[index]! += replicas * (bytes + 1) * this.#weights[index]!;
    this.#room[index]! -= replicas * bytes;
    this.#replay(index);
  }

  /** Orders hosts lightest first. One that can take no replica counts as heaviest. */
  compare(a: Member, b: Member): number {
    const loadOf = ({ place }: Member) =>
      this.#loads[this.#ranges.get(place)?.start ?? NONE] ?? Number.MAX_VALUE;
    return loadOf(a) - loadOf(b);
  }

  #lighter(a: number, b: number): number {
    if (a === NONE || b === NONE) return Math.max(a, b);
    return (this.#loads[a]! - this.#loads[b]! || a - b) < 0 ? a : b;
  }

  #replay(index: number): void {
    const winners = this.#winners;
    for (let node = (this.#hosts.length + index) >> 1; node > 0; node >>= 1) {
      winners[node] = this.#lighter(winners[node * 2]!, winners[node * 2 + 1]!);
    }
  }

  #winnerOf(start: number, end: number): number {
    const { length } = this.#hosts;
    let best = NONE;
    for (let low = start + length, high = end + length; low < high; low >>= 1, high >>= 1) {
      if (low & 1) best = this.#lighter(best, this.#winners[low++]!);
      if (high & 1) best = this.#lighter(best, this.#winners[--high]!);
    }
    return best;
  }
}
