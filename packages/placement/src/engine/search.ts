import type { Host } from "@topo/core";
import { groupBy, remembered } from "topo-internal";
import { domainAt, upgradeDomainOf } from "../domains";
import { FlowNetwork, SINK, SOURCE } from "../flow";
import { hashText, inHashOrder } from "../hash";
import type { BlockDraft } from "./draft";

type Link = (outer: number, inner: number, capacity: number) => void;

/**
 * Racks and upgrade domains cut across each other, so a greedy choice can block a placement that
 * exists. This finds the largest one as a flow in which each host is an edge from its rack to its
 * upgrade domain. The hosts already chosen go in first, and stay unless they are in the way.
 */
export function searchPlacement<Data>(draft: BlockDraft<Data>): Host<Data>[] {
  const { rules, existing } = draft;
  const network = new FlowNetwork();
  const rackOf = (host: Host<Data>) => domainAt(host, rules.depth);

  /** The node of each unit. A new unit passes one replica freely; repeats share what is spare. */
  function side(end: number, unitOf: (host: Host<Data>) => unknown, distinct: number, cap: number) {
    const link: Link = (outer, inner, capacity) =>
      end === SINK
        ? network.addEdge(inner, outer, capacity)
        : network.addEdge(outer, inner, capacity);
    const nodeBehind = (outer: number, capacity: number) => {
      const node = network.addNode();
      link(outer, node, Math.max(0, capacity));
      return node;
    };
    const held = groupBy(existing, unitOf);
    const wanted = rules.replication - existing.length;
    const all = nodeBehind(end, wanted);
    const repeats = nodeBehind(all, wanted - (distinct - held.size));
    const nodes = new Map<unknown, number>();
    return (host: Host<Data>) =>
      remembered(nodes, unitOf(host), () => {
        const count = held.get(unitOf(host))?.length ?? 0;
        const entry = nodeBehind(repeats, wanted);
        if (count === 0) link(all, entry, 1);
        return nodeBehind(entry, cap - count);
      });
  }

  const rackNode = side(SOURCE, rackOf, rules.distinct, rules.cap);
  const upgradeNode = side(SINK, upgradeDomainOf, rules.upgradeDomains, rules.replication);
  const groupNodes = new Map<unknown, number>();
  const groupNode = (host: Host<Data>) =>
    remembered(groupNodes, host.parent, () => {
      const node = network.addNode();
      const isTaken = existing.some((other) => other.parent === host.parent);
      network.addEdge(rackNode(host), node, isTaken ? 0 : 1);
      return node;
    });

  const edges = new Map<Host<Data>, number>();
  for (const hosts of [draft.hosts.slice(existing.length), otherHosts(draft)]) {
    for (const host of hosts) {
      const from = rules.nodeGroups ? groupNode(host) : rackNode(host);
      edges.set(host, network.addEdge(from, upgradeNode(host), 1));
    }
    network.maximize();
  }
  return [...edges.keys()].filter((host) => network.flowOn(edges.get(host)!) > 0);
}

/** In an order that favours no host and, given a key, depends on nothing else. */
function otherHosts<Data>(draft: BlockDraft<Data>): Host<Data>[] {
  const seed = hashText(draft.key ?? `${draft.context.random()}`, 0);
  const others = draft.candidates.filter(
    (host) => !draft.unfitness(host) && !draft.hosts.includes(host) && !draft.isUnknown(host),
  );
  return inHashOrder(others, seed);
}
