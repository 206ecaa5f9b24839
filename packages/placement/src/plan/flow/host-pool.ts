import { groupBy } from "topo-internal";
import { type Fleet, NONE } from "../model/fleet";

/** Hosts that may still receive, by rack, so that a search can pass over a whole rack at once. */
export class HostPool {
  isEmpty: boolean;
  readonly #fleet: Fleet;
  readonly #racks: number[][];
  /** By host, the list that it is in. */
  readonly #rackOf: (number[] | undefined)[];

  constructor(fleet: Fleet, hosts: readonly number[]) {
    this.#fleet = fleet;
    this.isEmpty = hosts.length === 0;
    this.#racks = [...groupBy(hosts, (host) => fleet.firstInRack[host]!).values()];
    this.#rackOf = fleet.hosts.map(() => undefined);
    for (const rack of this.#racks) for (const host of rack) this.#rackOf[host] = rack;
  }

  has(host: number): boolean {
    return host !== NONE && this.#rackOf[host] !== undefined;
  }

  delete(host: number): void {
    const rack = this.#rackOf[host]!;
    this.#rackOf[host] = undefined;
    rack.splice(rack.indexOf(host), 1);
    if (rack.length === 0) this.#racks.splice(this.#racks.indexOf(rack), 1);
    this.isEmpty = this.#racks.length === 0;
  }

  /** A host that passes, in a rack that does. It goes to the back, so that hosts take turns. */
  find(
    rackPasses: (first: number, last: number) => boolean,
    passes: (host: number) => boolean,
  ): number {
    const racks = this.#racks;
    for (let at = 0; at < racks.length; at++) {
      const rack = racks[at]!;
      if (!rackPasses(this.#fleet.firstInRack[rack[0]!]!, this.#fleet.lastInRack[rack[0]!]!))
        continue;
      const found = rack.findIndex(passes);
      if (found < 0) continue;
      toBack(racks, at);
      return toBack(rack, found);
    }
    return NONE;
  }
}

function toBack<Item>(items: Item[], from: number): Item {
  const item = items[from]!;
  for (let at = from + 1; at < items.length; at++) items[at - 1] = items[at]!;
  items[items.length - 1] = item;
  return item;
}
