import type { Host } from "@topo/core";
import { groupBy, remembered } from "topo-internal";
import { domainAt, upgradeDomainOf } from "../domains";
import { FlowNetwork, SINK, SOURCE } from "../flow";
import { hashText, inHashOrder } from "../hash";
import type { BlockDraft } from "./draft";

type Link = (outer: number, inner: number, capacity: number) => void;

/** Replicas must stand in `distinct` units, with at most `cap` in one. */
interface Tier<Data> {
  readonly unitOf: (host: Host<Data>) => unknown;
  readonly distinct: number;
  readonly cap: number;
}

/**
 * Racks and upgrade domains cut across each other, so a greedy choice can block a placement that
 * exists. This finds the largest one as a flow in which each host is an edge from its rack to its
 * upgrade domain. The hosts already chosen go in first, and stay unless they are in the way.
 */
export function searchPlacement<Data>(draft: BlockDraft<Data>): Host<Data>[] {
  const { rules, existing } = draft;
  const network = new FlowNetwork();

  /**
   * The node of each unit of the narrowest tier. A new unit passes one replica freely. Repeats share
   * what is spare, and a repeat in one tier is a repeat in every wider one.
   */
  function side(end: number, tiers: readonly Tier<Data>[]) {
    const link: Link = (outer, inner, capacity) =>
      end === SINK
        ? network.addEdge(inner, outer, capacity)
        : network.addEdge(outer, inner, capacity);
    const nodeBehind = (outer: number, capacity: number) => {
      const node = network.addNode();
      link(outer, node, Math.max(0, capacity));
      return node;
    };
    const wanted = rules.replication - existing.length;
    const all = nodeBehind(end, wanted);
    let repeats = all;
    let nodeOf = (_: Host<Data>) => all;
    for (const { unitOf, distinct, cap } of tiers) {
      const held = groupBy(existing, unitOf);
      const spare = nodeBehind(repeats, wanted - (distinct - held.size));
      const widerNodeOf = nodeOf;
      const nodes = new Map<unknown, number>();
      repeats = spare;
      nodeOf = (host) =>
        remembered(nodes, unitOf(host), () => {
          const count = held.get(unitOf(host))?.length ?? 0;
          const entry = nodeBehind(spare, wanted);
          if (count === 0) link(widerNodeOf(host), entry, 1);
          return nodeBehind(entry, cap - count);
        });
    }
    return nodeOf;
  }

  const levels = [rules, ...rules.otherLevels].sort((a, b) => a.depth - b.depth);
  const rackNode = side(
    SOURCE,
    levels.map(({ depth, distinct }) => ({
      unitOf: (host) => domainAt(host, depth),
      distinct,
      cap: depth === rules.depth ? rules.cap : rules.replication,
    })),
  );
  const upgradeNode = side(SINK, [
    { unitOf: upgradeDomainOf, distinct: rules.upgradeDomains, cap: rules.replication },
  ]);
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
