// The answers of `stable` are a stored format. What fixes them is spelled out in
// docs/placement.md, and test/stable-reference.ts computes them the plain way.
import type { Host } from "@topo/core";
import { GOLDEN_RATIO, hashText, mix } from "../../hash";

const LANES = 128;
const LAP = 2 ** 31;
/** A key notices a host on one lap in 32, which evens out the gaps between hosts. */
const NOTICE_SHIFT = 27;
const HOSTS_PER_BUCKET = 4;

/** The hosts sorted by position, and where each of some equal stretches of the lap starts. */
interface Lane {
  readonly positions: Int32Array;
  readonly indexes: Int32Array;
  readonly buckets: Int32Array;
}

const bucketOf = (position: number, buckets: Int32Array) =>
  Math.floor((position / LAP) * (buckets.length - 1));

/** Hosts on circular lanes, with one position on each. A lane is sorted when a key first uses it. */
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
    const turned = mix(this.#hashes[2 * host]! + Math.imul(lane, GOLDEN_RATIO));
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

/** One key's way round its lane, lap after lap, stopping at the hosts that it notices. */
export class Walk<Data> {
  /** How far the key had come at the host that `next` gave last. */
  distance = 0;
  /** No host still to come is nearer than this. */
  horizon = 0;
  /** The hosts given so far. */
  steps = 0;
  readonly #hosts: readonly Host<Data>[];
  readonly #lane: Lane;
  readonly #origin: number;
  readonly #seed: number;
  readonly #start: number;
  #at: number;
  #lap = 0;

  constructor(ring: Ring<Data>, high: number, low: number) {
    this.#hosts = ring.hosts;
    this.#lane = ring.lane(high & (LANES - 1));
    this.#origin = low >>> 1;
    this.#seed = high ^ mix(low);
    const { positions, buckets } = this.#lane;
    let start = buckets[bucketOf(this.#origin, buckets)]!;
    while (start < positions.length && positions[start]! < this.#origin) start++;
    this.#start = start === positions.length ? 0 : start;
    this.#at = this.#start;
  }

  next(): Host<Data> {
    const { positions, indexes } = this.#lane;
    for (;;) {
      const offset = mix(this.#seed + Math.imul(this.#lap, GOLDEN_RATIO));
      const factor = mix(offset) | 1;
      const end = this.#at < this.#start ? this.#start : positions.length;
      let at = this.#at;
      while (at < end && (Math.imul(positions[at]!, factor) + offset) >>> NOTICE_SHIFT !== 0) at++;
      if (at === end) {
        this.#moveTo(end);
        continue;
      }
      this.distance = this.#distanceTo(at);
      this.#moveTo(at + 1);
      this.horizon = this.#distanceTo(this.#at);
      this.steps++;
      return this.#hosts[indexes[at]!]!;
    }
  }

  #moveTo(at: number): void {
    this.#at = at === this.#hosts.length ? 0 : at;
    if (this.#at === this.#start) this.#lap++;
  }

  #distanceTo(at: number): number {
    return this.#lap * LAP + ((this.#lane.positions[at]! - this.#origin) & (LAP - 1));
  }
}
