// The answers of `stable` are a stored format. What fixes them is spelled out in
// docs/stable.md, and test/stable-reference.ts computes them the plain way.
import type { Host } from "@topo/core";
import { GOLDEN_RATIO, hashText, mix } from "../../hash";

const LANES = 128;
const LAP = 2 ** 31;
const PER_LAP = 1 / LAP;
const HOSTS_PER_BUCKET = 4;

/** The hosts sorted by position, and where each of some equal stretches of the lap starts. */
interface Lane {
  readonly positions: Int32Array;
  readonly indexes: Int32Array;
  readonly buckets: Int32Array;
}

const bucketOf = (position: number, buckets: Int32Array) =>
  Math.floor(position * (buckets.length - 1) * PER_LAP);

/**
 * The hash rings, called lanes here. A host has one position on each. A lane is sorted on first
 * use.
 */
export class Ring<Data> {
  readonly #hashes: Int32Array;
  readonly #lanes = new Array<Lane | undefined>(LANES).fill(undefined);

  constructor(readonly hosts: readonly Host<Data>[]) {
    this.#hashes = new Int32Array(2 * hosts.length);
    hosts.forEach(({ name }, index) => {
      this.#hashes[2 * index] = hashText(name, 1);
      this.#hashes[2 * index + 1] = hashText(name, 2);
    });
  }

  lane(index: number): Lane {
    this.#lanes[index] ??= this.#sortLane(index);
    return this.#lanes[index];
  }

  #position(host: number, lane: number): number {
    const turned = mix((this.#hashes[2 * host]! + Math.imul(lane, GOLDEN_RATIO)) | 0);
    return mix(turned ^ this.#hashes[2 * host + 1]!) >>> 1;
  }

  // Positions are uniform, so a counting sort leaves only a few steps of insertion for each.
  #sortLane(lane: number): Lane {
    const count = this.hosts.length;
    const buckets = new Int32Array(Math.ceil(count / HOSTS_PER_BUCKET) + 1);
    const positions = new Int32Array(count);
    const indexes = new Int32Array(count);
    for (let host = 0; host < count; host++)
      buckets[bucketOf(this.#position(host, lane), buckets) + 1]!++;
    for (let at = 1; at < buckets.length; at++) buckets[at]! += buckets[at - 1]!;
    const ends = buckets.slice();
    for (let host = 0; host < count; host++) {
      const position = this.#position(host, lane);
      const bucket = bucketOf(position, buckets);
      let at = ends[bucket]!++;
      for (; at > buckets[bucket]! && positions[at - 1]! > position; at--) {
        positions[at] = positions[at - 1]!;
        indexes[at] = indexes[at - 1]!;
      }
      positions[at] = position;
      indexes[at] = host;
    }
    return { positions, indexes, buckets };
  }
}

/** On each lap a hash skips 31 hosts in 32, which evens out the unequal gaps between them. */
function firstNoticed(positions: Int32Array, from: number, end: number, offset: number): number {
  const factor = mix(offset) | 1;
  let at = from;
  while (at < end && (Math.imul(positions[at]!, factor) + offset) >>> 27 !== 0) at++;
  return at;
}

/** Walks round a key's ring, lap after lap, and yields the hosts that the hash does not skip. */
export class Walk {
  /** The hosts given so far. */
  steps = 0;
  /** The distance walked. Every host still to come is at least this far. */
  distance = Infinity;
  private readonly lane: Lane;
  private readonly origin: number;
  private readonly start: number;
  /** Decides which hosts are skipped on this lap. */
  private seed: number;
  private lap = 0;
  private at = 0;

  constructor(ring: Ring<unknown>, high: number, low: number) {
    this.lane = ring.lane(high & (LANES - 1));
    this.origin = low >>> 1;
    this.seed = high ^ mix(low);
    const { positions, buckets } = this.lane;
    let start = buckets[bucketOf(this.origin, buckets)]!;
    while (start < positions.length && positions[start]! < this.origin) start++;
    this.start = start === positions.length ? 0 : start;
    this.standAt(this.start);
  }

  /** Advances to the next host that is not skipped, gives its index, and stays until `pass` is called. */
  seek(): number {
    const { positions, indexes } = this.lane;
    for (;;) {
      const end = this.at < this.start ? this.start : positions.length;
      const at = firstNoticed(positions, this.at, end, mix(this.seed));
      if (at < end) {
        this.standAt(at);
        return indexes[at]!;
      }
      this.moveTo(end);
    }
  }

  pass(): void {
    this.steps++;
    this.moveTo(this.at + 1);
  }

  private moveTo(at: number): void {
    const next = at === this.lane.positions.length ? 0 : at;
    if (next === this.start) {
      this.lap++;
      this.seed = (this.seed + GOLDEN_RATIO) | 0;
    }
    this.standAt(next);
  }

  private standAt(at: number): void {
    this.at = at;
    this.distance = this.lap * LAP + ((this.lane.positions[at]! - this.origin) & 0x7fffffff);
  }
}
