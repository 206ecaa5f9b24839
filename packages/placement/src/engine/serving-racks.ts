import { type Domain, type Host, isUnknownRack, type NetworkTopology } from "@topo/core";
import { groupBy } from "topo-internal";
import { domainAt } from "../domains";

/** The racks that can take replicas: those with a host in service that is not being drained. */
export class ServingRacks<Data> {
  /** Racks whose name is a placeholder, such as `/default-rack`. Their hosts may stand anywhere. */
  readonly unknown = new Set<Domain<Data>>();
  readonly #inService: Domain<Data>[] = [];
  readonly #rackDepth: number;

  constructor(topology: NetworkTopology<Data>, isDrained?: (host: Host<Data>) => boolean) {
    this.#rackDepth = topology.rackDepth;
    const stays = (host: Host<Data>) => host.inService && !isDrained?.(host);
    for (const rack of topology.racks()) {
      if (isUnknownRack(rack.path)) this.unknown.add(rack);
      if (rack.members.some(stays)) this.#inService.push(rack);
    }
  }

  isUnknown(host: Host<Data>): boolean {
    return this.unknown.size > 0 && this.unknown.has(domainAt(host, this.#rackDepth));
  }

  /** The domains in service at a depth. Placeholders count only when asked for. */
  domainsAt(depth: number, { placeholders = false } = {}): Domain<Data>[] {
    const racks = this.#inService.filter((rack) => placeholders || !this.unknown.has(rack));
    if (depth > this.#rackDepth) {
      const groups = racks.flatMap((rack) => [...rack.children.values()]);
      return groups.filter((group) => group.inServiceCount > 0);
    }
    if (depth === this.#rackDepth) return racks;
    return [...new Set(racks.map((rack) => domainAt(rack.members[0]!, depth)))];
  }

  /** The fewest domains in service at `depth` that any one domain of the level above has. */
  fewestChildren(depth: number): number {
    const families = groupBy(this.domainsAt(depth), (domain) => domain.parent);
    return [...families.values()].reduce((least, { length }) => Math.min(least, length), Infinity);
  }
}
