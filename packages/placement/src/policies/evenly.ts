import { type Domain, type Host, type NetworkTopology, TopoError } from "@topo/core";
import { groupBy } from "../collections";
import { domainAt, isInside } from "../domains";
import type { Draft, PolicyOptions, Spread } from "../types";

/** Where hosts come from: the draft's random choice, or a key's ranking. */
export type Picker<Data> = Pick<Draft<Data>, "pick">;

/** A domain of its own for each replica, as far as there are domains. */
export function widest<Data>(
  topology: NetworkTopology<Data>,
  options: PolicyOptions<Data>,
  replication: number,
): Spread {
  const { rackDepth } = topology;
  const { spreadDepth = rackDepth } = options;
  if (spreadDepth > rackDepth && topology.hostCount > 0) {
    throw new TopoError(
      "invalid-option",
      `Cannot spread over level ${spreadDepth}: the racks are level ${rackDepth}. Choose that or a lower number.`,
    );
  }
  return { depth: spreadDepth, distinct: replication };
}

function isUsed<Data>({ hosts }: Draft<Data>, domain: Domain<Data>): boolean {
  for (let at = 0; at < hosts.length; at++) if (isInside(hosts[at]!, domain)) return true;
  return false;
}

/** A host in `scope` from those domains at `depth` that hold the fewest replicas and have one. */
function pickLeastUsed<Data>(
  draft: Draft<Data>,
  picker: Picker<Data>,
  scope: Domain<Data>,
  depth: number,
): Host<Data> | undefined {
  const used = groupBy(draft.hosts, (host) => domainAt(host, depth));
  for (let avoid = [...used.keys()]; ; ) {
    const host = picker.pick(scope, avoid);
    if (host || avoid.length === 0) return host;
    const fewest = Math.min(...avoid.map((domain) => used.get(domain)!.length));
    avoid = avoid.filter((domain) => used.get(domain)!.length > fewest);
  }
}

/** Fills the least used domain at `spreadDepth`, and in it the least used one of each level below. */
export function fillEvenly<Data>(
  { root, rackDepth }: NetworkTopology<Data>,
  draft: Draft<Data>,
  picker: Picker<Data>,
  spreadDepth = rackDepth,
): void {
  while (draft.missing > 0) {
    let host = picker.pick(root);
    let scope = root;
    for (let depth = spreadDepth; host && depth <= rackDepth; depth++) {
      if (!isUsed(draft, domainAt(host, depth))) break;
      host = pickLeastUsed(draft, picker, scope, depth) ?? host;
      scope = domainAt(host, depth);
    }
    if (!draft.add(host)) return;
  }
}
