import type { Domain, Host, HostRef, NetworkTopology } from "@topo/core";

function domainNamed<Data>(topology: NetworkTopology<Data>, ref: HostRef) {
  return typeof ref === "string" && ref[0] === "/" ? topology.domain(ref) : undefined;
}

/** Hosts named one by one or by the path of an inner node above them. */
export class HostSet<Data> {
  readonly domains = new Set<Domain<Data>>();
  readonly #hosts = new Set<Host<Data>>();

  constructor(topology: NetworkTopology<Data>, refs: Iterable<HostRef>) {
    for (const ref of listOf(refs)) {
      const domain = domainNamed(topology, ref);
      const host = domain ? undefined : topology.get(ref);
      if (domain) this.domains.add(domain);
      if (host) this.#hosts.add(host);
    }
  }

  /** For a list where a mistyped name would give a wrong answer: each entry must be in the tree. */
  static ofPresent<Data>(topology: NetworkTopology<Data>, refs: Iterable<HostRef>): HostSet<Data> {
    const listed = [...listOf(refs)];
    for (const ref of listed) if (!domainNamed(topology, ref)) topology.require(ref);
    return new HostSet(topology, listed);
  }

  has(host: Host<Data>): boolean {
    if (this.#hosts.has(host)) return true;
    if (this.domains.size === 0) return false;
    for (let domain: Domain<Data> | undefined = host.parent; domain; domain = domain.parent) {
      if (this.domains.has(domain)) return true;
    }
    return false;
  }
}

/** A string is iterable too, and would otherwise be read as a list of characters. */
export function listOf(refs: Iterable<HostRef>): Iterable<HostRef> {
  return typeof refs === "string" ? [refs] : refs;
}

/** The hosts of a replica list, each once. One that is not in the tree is an error. */
export function distinctHosts<Data>(topology: NetworkTopology<Data>, refs: readonly HostRef[]) {
  const hosts = [...listOf(refs)].map((ref) => topology.require(ref));
  return withoutRepeats(hosts);
}

/** For short lists. It gives the list itself when nothing repeats. */
export function withoutRepeats<Item>(items: Item[]): Item[] {
  for (let at = 1; at < items.length; at++) {
    if (items.indexOf(items[at]!) < at) return [...new Set(items)];
  }
  return items;
}
