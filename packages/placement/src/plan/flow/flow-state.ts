import { groupBy, sum } from "topo-internal";
import { type Buckets, bucketed, gathered } from "../../buckets";
import { mix } from "../../hash";
import { type Fleet, NONE } from "../model/fleet";
import { clamp, type Ranges } from "../model/shares";
import { HostPool } from "./host-pool";
import type { Targets, Units } from "./units";

/**
 * The state of the flow in `evenOut`. Its nodes are the hosts and one extra node, the hub. A host
 * may end anywhere in its range, say on 10 or 11 replicas, and `aim` is its current target. The hub
 * models that freedom: a step to the hub raises a host's aim by one, and a step from the hub lowers
 * a host's aim by one.
 */
export class FlowState {
  readonly hub: number;
  readonly nodes: readonly number[];
  readonly aim: Int32Array;
  /** What a node holds beyond its aim. Below 0, it is a shortage. */
  readonly excess: Int32Array;
  /** Each node's steps from an excess, as last explored; `NONE` if it was not reached. */
  readonly steps: Int32Array;
  readonly price: Int32Array;
  /** The movable units of each host. */
  lists!: Buckets;
  readonly #shuffled: Int32Array;
  readonly #noHosts: HostPool;
  #isPriced = true;

  constructor(
    private readonly fleet: Fleet,
    readonly hosts: readonly number[],
    counts: Float64Array,
    private readonly ranges: Ranges,
    readonly units: Units,
  ) {
    const hub = fleet.hosts.length;
    this.hub = hub;
    this.nodes = [...hosts, hub];
    this.aim = Int32Array.from(counts, (count, host) =>
      clamp(count, ranges.low[host]!, ranges.high[host]!),
    );
    this.excess = new Int32Array(hub + 1);
    for (const host of hosts) this.excess[host] = counts[host]! - this.aim[host]!;
    this.excess[hub] = -sum(this.excess);
    this.steps = new Int32Array(hub + 1);
    this.price = new Int32Array(hub + 1);
    this.#noHosts = new HostPool(fleet, []);
    this.#shuffled = shuffled(units.movable);
    this.listUnits();
  }

  listUnits(): void {
    this.lists = bucketed(this.#shuffled, gathered(this.units.hostOf, this.#shuffled), this.hub);
  }

  sources(): number[] {
    return this.nodes.filter((node) => this.excess[node]! > 0);
  }

  totalExcess(): number {
    return sum(this.sources().map((node) => this.excess[node]!));
  }

  reached(): number[] {
    return this.hosts.filter((host) => this.steps[host] !== NONE);
  }

  leadsToHub(host: number): boolean {
    return this.aim[host]! < this.ranges.high[host]! && this.price[host] === this.price[this.hub];
  }

  followsHub(host: number): boolean {
    return this.aim[host]! > this.ranges.low[host]! && this.price[host] === this.price[this.hub];
  }

  poolsByPrice(hosts: readonly number[]): Map<number, HostPool> {
    const groups = [...groupBy(hosts, (host) => this.price[host]!)];
    return new Map(groups.map(([price, group]) => [price, new HostPool(this.fleet, group)]));
  }

  targetsOf(from: number, pools: ReadonlyMap<number, HostPool> | undefined): Targets {
    const at = (cost: number) =>
      pools?.get(this.#isPriced ? this.price[from]! + cost : 0) ?? this.#noHosts;
    return [at(-1), at(0), at(1)];
  }

  /** Runs a host's cursor on to a unit that can go, but not past `last`. Gives its target, or `NONE`. */
  findMove(from: number, cursor: Int32Array, last: number, targets: Targets, tier: number): number {
    const { units, lists } = this;
    for (; cursor[from]! < last; cursor[from]!++) {
      const unit = lists.items[cursor[from]!]!;
      const to = units.hostOf[unit] === from ? units.findTarget(unit, targets, tier) : NONE;
      if (to !== NONE) return to;
    }
    return NONE;
  }

  /** Opens further steps out of the nodes that were reached. False when there are none to open. */
  lowerPrices(): boolean {
    if (!this.#isPriced) return false;
    const { price, steps } = this;
    let dearestReached = -Infinity;
    let cheapestBeyond = Infinity;
    for (const node of this.nodes) {
      if (steps[node] === NONE) cheapestBeyond = Math.min(cheapestBeyond, price[node]!);
      else dearestReached = Math.max(dearestReached, price[node]!--);
    }
    // No step costs more than 1, so a wider gap opens nothing. But upgrade domains and lack of room
    // can leave steps that were open at no price, and those are then taken whatever they cost.
    if (cheapestBeyond - dearestReached >= 1) {
      this.#isPriced = false;
      price.fill(0);
    }
    return true;
  }
}

/** In a fixed order that makes the units which move a fair sample. */
function shuffled(units: Int32Array): Int32Array {
  const order = new Int32Array(units.length);
  for (let at = 0; at < units.length; at++) {
    const other = (mix(at + 1) >>> 0) % (at + 1);
    order[at] = order[other]!;
    order[other] = units[at]!;
  }
  return order;
}
