import type { Fleet } from "../cluster/fleet";
import type { Place } from "../cluster/member";
import { type Block, READABLE } from "../listing/block";
import type { ListingPosition } from "./loss";

/** Adds each block to the loss of every host and domain whose failure alone would take it. */
export class Exposure {
  readonly #fleet: Fleet;
  /** Blocks that cannot do without the hosts of unknown rack, and so may go with any domain. */
  #onUnknownRacks = 0;

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  /** Takes a block that has `readable` replicas or parts, which is enough to read it. */
  add(block: Block, readable: number, position: ListingPosition): void {
    const { members, parents } = this.#fleet;
    const walk = this.#fleet.newWalk();
    const fatal = readable - block.needed + 1;
    // One host holds one replica at most, but may hold several parts.
    const hostMayBeFatal = fatal === 1 || block.striped;
    // A part that is held twice may have its twin elsewhere, so visits alone do not decide.
    const hasSpares = block.striped && block.count > readable;
    let hasUnknownRack = false;
    for (let index = 0; index < block.count; index++) {
      if ((block.states[index]! & READABLE) === 0) continue;
      const host = block.hosts[index]!;
      const parent = parents[host];
      if (parent === undefined) hasUnknownRack = true;
      for (
        let place = hostMayBeFatal ? members[host]!.place : parent;
        place;
        place = place.parent
      ) {
        place.visits = place.lastWalk === walk ? place.visits + 1 : 1;
        place.lastWalk = walk;
        if (place.visits !== fatal) continue;
        if (!hasSpares || this.#survives(block, place) === "no") place.loss.add(block, position);
      }
    }
    if (hasUnknownRack) this.#addDoubts(block);
  }

  mayAlsoLose(domain: Place): number {
    return this.#onUnknownRacks + domain.mayAlsoLose;
  }

  /** A domain that holds none of the block is not visited: `#onUnknownRacks` stands for those. */
  #addDoubts(block: Block): void {
    const { parents } = this.#fleet;
    const onKnownRacks = block.countOn(READABLE, (host) => parents[host] !== undefined);
    const anywhere = onKnownRacks < block.needed ? 1 : 0;
    this.#onUnknownRacks += anywhere;
    const walk = this.#fleet.newWalk();
    for (let index = 0; index < block.count; index++) {
      let place = parents[block.hosts[index]!];
      for (; place && place.lastWalk !== walk; place = place.parent) {
        place.lastWalk = walk;
        place.mayAlsoLose += (this.#survives(block, place) === "maybe" ? 1 : 0) - anywhere;
      }
    }
  }

  #survives(block: Block, failed: Place): "yes" | "no" | "maybe" {
    const { members, parents } = this.#fleet;
    const isOutside = (host: number) => !failed.contains(members[host]!.place);
    if (block.countOn(READABLE, isOutside) < block.needed) return "no";
    const sure = block.countOn(READABLE, (host) => parents[host] !== undefined && isOutside(host));
    return sure < block.needed ? "maybe" : "yes";
  }
}
