import type { Fleet } from "../cluster/fleet";
import type { Place } from "../cluster/member";
import { type Block, READABLE } from "../listing/block";
import type { Footprint } from "./footprint";
import type { ListingPosition } from "./loss";

/** Adds each block to the loss of every host and domain whose failure alone would lose it. */
export class Exposure {
  readonly #fleet: Fleet;
  /**
   * Blocks that cannot do without the hosts of unknown rack, and so may be lost with any domain.
   */
  #onUnknownRacks = 0;

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  /** Takes a block that can be read now. */
  add(block: Block, footprint: Footprint, position: ListingPosition): void {
    const { readable, crowded, crowdedCount } = footprint;
    // A part may have a second copy in another domain, so counting the parts in this one is not
    // enough.
    const hasTwins = block.striped && block.count > readable;
    for (let index = 0; index < crowdedCount; index++) {
      const domain = crowded[index]!;
      if (!hasTwins || this.#survives(block, domain) === "no") domain.loss.add(block, position);
    }
    // One host holds one replica at most, but may hold several parts.
    if (readable === 1 || block.striped) this.#addToHosts(block, readable - block.needed, position);
    if (footprint.hasUnknownRack) this.#addDoubts(block);
  }

  mayAlsoLose(domain: Place): number {
    return this.#onUnknownRacks + domain.mayAlsoLose;
  }

  #addToHosts(block: Block, spare: number, position: ListingPosition): void {
    const { members } = this.#fleet;
    const { count, hosts, states } = block;
    for (let index = 0; index < count; index++) {
      if ((states[index]! & READABLE) === 0) continue;
      const host = hosts[index]!;
      let earlier = 0;
      for (let other = 0; other < index; other++) {
        if (hosts[other] === host && states[other]! & READABLE) earlier++;
      }
      if (earlier !== spare) continue;
      const { place } = members[host]!;
      if (this.#survives(block, place) === "no") place.loss.add(block, position);
    }
  }

  /** A domain that holds none of the block is not visited: `#onUnknownRacks` stands for those. */
  #addDoubts(block: Block): void {
    const { parents } = this.#fleet;
    const onKnownRacks = block.countOn(READABLE, (host) => parents[host] !== undefined);
    const anywhere = onKnownRacks < block.needed ? 1 : 0;
    this.#onUnknownRacks += anywhere;
    const domains: Place[] = [];
    for (let index = 0; index < block.count; index++) {
      let place = parents[block.hosts[index]!];
      for (; place && !domains.includes(place); place = place.parent) domains.push(place);
    }
    for (const domain of domains) {
      domain.mayAlsoLose += (this.#survives(block, domain) === "maybe" ? 1 : 0) - anywhere;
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
