import type { Domain, Host } from "@topo/core";
import { remembered } from "./collections";
import { domainAt } from "./domains";
import { FlowNetwork, SINK, SOURCE } from "./flow";

/** More than a task can send, so that a cut never runs between a task and its host. */
const AMPLE = 2;

/** An edge of the network, and the task or host that it stands for. */
type Link<Item> = readonly [edge: number, item: Item];

/**
 * The host of each task, or none, with the most tasks on a replica and then the most on its rack.
 * The second round may reroute the first, but only inside the parts of the first round's minimum
 * cuts, where no node-local task can be lost (rank-maximal matching, Irving et al., 2006).
 */
export function matchTasks<Data>(
  tasks: readonly (readonly Host<Data>[])[],
  slots: ReadonlyMap<Host<Data>, number>,
  rackDepth: number,
): (Host<Data> | undefined)[] {
  const network = new FlowNetwork();
  const hostNodes = new Map<Host<Data>, number>();
  for (const [host, count] of slots) {
    hostNodes.set(host, network.addNode());
    network.addEdge(hostNodes.get(host)!, SINK, Math.min(count, tasks.length));
  }
  const local: { task: number; host: Host<Data>; to: number; edge: number }[] = [];
  const taskNodes = tasks.map((replicas, task) => {
    const node = network.addNode();
    network.addEdge(SOURCE, node, 1);
    for (const host of replicas) {
      const to = hostNodes.get(host);
      if (to !== undefined) local.push({ task, host, to, edge: network.addEdge(node, to, AMPLE) });
    }
    return node;
  });
  const sides = network.maximize();

  for (const { task, to, edge } of local) {
    if (sides[taskNodes[task]!] !== sides[to]) network.close(edge);
  }
  const racks = new Map<
    Domain<Data>,
    { node: number; in: Link<number>[]; out: Link<Host<Data>>[] }
  >();
  for (const [host, node] of hostNodes) {
    if (sides[node] !== -1) continue;
    const newRack = () => ({ node: network.addNode(), in: [], out: [] });
    const rack = remembered(racks, domainAt(host, rackDepth), newRack);
    rack.out.push([network.addEdge(rack.node, node, tasks.length), host]);
  }
  taskNodes.forEach((node, task) => {
    if (sides[node] !== 1) return;
    for (const host of tasks[task]!) {
      const rack = racks.get(domainAt(host, rackDepth));
      rack?.in.push([network.addEdge(node, rack.node, 1), task]);
    }
  });
  if (racks.size > 0) network.maximize();

  const matched = new Array<Host<Data> | undefined>(tasks.length).fill(undefined);
  for (const { task, host, edge } of local) if (network.flowOn(edge) > 0) matched[task] = host;
  const carried = <Item>(links: Link<Item>[]) =>
    links.flatMap(([edge, item]) => new Array<Item>(network.flowOn(edge)).fill(item));
  for (const rack of racks.values()) {
    const hosts = carried(rack.out);
    for (const task of carried(rack.in)) matched[task] = hosts.pop();
  }
  return matched;
}
