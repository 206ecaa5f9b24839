import type { Member, Place } from "../cluster/member";
import { type Block, COPY, PLACED, READABLE } from "../listing/block";
import type { LeastLoaded } from "./least-loaded";

interface Requirement {
  readonly depth: number;
  readonly distinct: number;
}

/** A new replica on `to`; once it is whole, the one on `from` goes. */
export interface Step {
  readonly to: Member;
  readonly from?: Member;
  readonly part?: number;
}

interface Replica {
  host: Member;
  readonly part: number | undefined;
  readonly isReadable: boolean;
}

function placeAt({ place }: Member, depth: number): Place {
  let at = place;
  while (at.depth > depth) at = at.parent!;
  return at;
}

/**
 * Mends one block in the fewest steps.
 *
 * Domains nest, so a replica in a new domain at the widest level that falls short is in a new one at
 * every level below. Each step thus narrows every shortfall by one, which is the most a step can do.
 * A replica leaves only a domain that keeps another, so the block never spans fewer at any level.
 */
export class BlockRepair {
  readonly steps: Step[] = [];
  /** What the policy sees, in the listing's order. */
  readonly replicas: Replica[] = [];
  readonly #block: Block;
  readonly #requirements: readonly Requirement[];
  readonly #loads: LeastLoaded;
  /** Hosts with a replica in any state, even corrupt, can take no other. */
  readonly #holders: Place[] = [];

  /** `requirements` are widest first. */
  constructor(
    block: Block,
    members: readonly Member[],
    requirements: readonly Requirement[],
    loads: LeastLoaded,
  ) {
    this.#block = block;
    this.#requirements = requirements;
    this.#loads = loads;
    for (let index = 0; index < block.count; index++) {
      const host = members[block.hosts[index]!]!;
      const state = block.states[index]!;
      this.#holders.push(host.place);
      if ((state & PLACED) === 0) continue;
      const part = block.striped ? block.parts[index] : undefined;
      this.replicas.push({ host, part, isReadable: (state & READABLE) !== 0 });
    }
  }

  /** False when the hosts run out. */
  addCopies(count: number): boolean {
    const parts = this.#absentParts();
    for (let added = 0; added < count; added++) {
      const to = this.#firstPick(this.#exclusionsForCopy());
      if (!to) return false;
      this.#apply({ to, part: parts[added] });
    }
    return true;
  }

  /** False when the policy is still broken. The first `fixed` replicas stay where they are. */
  spread(fixed: number): boolean {
    for (let depths = this.#shortDepths(); depths.length > 0; depths = this.#shortDepths()) {
      if (!depths.some((depth) => this.#reachNewDomain(depth, fixed))) return false;
    }
    return true;
  }

  #reachNewDomain(depth: number, fixed: number): boolean {
    const occupied = this.#domainsAt(depth);
    const sources = this.replicas
      .slice(fixed)
      .map((replica) => ({ replica, crowding: this.#crowdingOf(replica) }))
      .filter(({ crowding }) => crowding.depth >= depth)
      .sort(
        (a, b) =>
          b.crowding.depth - a.crowding.depth ||
          b.crowding.count - a.crowding.count ||
          Number(a.replica.isReadable) - Number(b.replica.isReadable) ||
          this.#loads.compare(b.replica.host, a.replica.host),
      );
    for (const { replica } of sources) {
      const to = this.#firstPick([[...occupied, ...this.#domainsAtTheirLimit(replica)]]);
      if (to) return this.#apply({ to, from: replica.host, part: replica.part });
    }
    // No two replicas share a domain where some are in maintenance, hidden from the policy.
    const to = sources.length === 0 && this.#firstPick([occupied]);
    return to ? this.#apply({ to, part: this.#absentParts(PLACED)[0] }) : false;
  }

  /** The narrowest domain that a replica shares, and with how many. */
  #crowdingOf({ host }: Replica): { depth: number; count: number } {
    for (let place: Place | undefined = host.place; place; place = place.parent) {
      const count = this.#countIn(place);
      if (count > 1) return { depth: place.depth, count };
    }
    return { depth: 0, count: 0 };
  }

  /** Domains whose failure a striped group survives now, but would not with one more part there. */
  #domainsAtTheirLimit(source: Replica): Place[] {
    if (!this.#block.striped) return [];
    const others = this.replicas.filter((replica) => replica !== source);
    const partsOutside = (replicas: readonly Replica[], place: Place) => {
      const outside = replicas.filter(({ host }) => placeAt(host, place.depth) !== place);
      return new Set(outside.filter(({ isReadable }) => isReadable).map(({ part }) => part)).size;
    };
    const { needed } = this.#block;
    const wide = Array.from({ length: source.host.place.depth - 2 }, (_, at) =>
      this.#domainsAt(at + 1),
    );
    return wide.flat().filter((place) => {
      return partsOutside(this.replicas, place) >= needed && partsOutside(others, place) < needed;
    });
  }

  /** From the best place for a copy to the least: a new domain, an uncrowded rack, any other host. */
  *#exclusionsForCopy(): Generator<Place[]> {
    for (const depth of this.#shortDepths()) yield this.#domainsAt(depth);
    if (this.#block.striped) {
      const racks = this.replicas.flatMap(({ host }) => host.rack ?? []);
      for (let most = 1; most <= racks.length; most++) {
        yield racks.filter((rack) => this.#countIn(rack) >= most);
      }
    }
    yield [];
  }

  #firstPick(exclusions: Iterable<readonly Place[]>): Member | undefined {
    for (const excluded of exclusions) {
      const host = this.#loads.pick([...excluded, ...this.#holders], this.#block.replicaBytes());
      if (host) return host;
    }
    return undefined;
  }

  #apply(step: Step): true {
    const { to, from, part } = step;
    const bytes = this.#block.replicaBytes();
    const moved = this.replicas.find((replica) => replica.host === from && replica.part === part);
    if (moved) moved.host = to;
    else this.replicas.push({ host: to, part, isReadable: true });
    if (from) this.#loads.change(from, -1, bytes);
    this.#loads.change(to, 1, bytes);
    this.#holders.push(to.place);
    this.steps.push(step);
    return true;
  }

  #absentParts(state = COPY): number[] {
    const block = this.#block;
    if (!block.striped) return [];
    const held = new Set(this.steps.map(({ part }) => part));
    for (let index = 0; index < block.count; index++) {
      if (block.states[index]! & state) held.add(block.parts[index]);
    }
    // A short group skips the data parts that it has no bytes for.
    const skipped = block.firstParityPart - block.needed;
    return Array.from({ length: block.target }, (_, at) =>
      at < block.needed ? at : at + skipped,
    ).filter((part) => !held.has(part));
  }

  #shortDepths(): number[] {
    return this.#requirements
      .filter(({ depth, distinct }) => this.#domainsAt(depth).length < distinct)
      .map(({ depth }) => depth);
  }

  #domainsAt(depth: number): Place[] {
    return [...new Set(this.replicas.map(({ host }) => placeAt(host, depth)))];
  }

  #countIn(place: Place): number {
    return this.replicas.filter(({ host }) => placeAt(host, place.depth) === place).length;
  }
}
