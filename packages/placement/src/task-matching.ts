import type { Domain, Host } from "@topo/core";
import { remembered } from "topo-internal";
import { domainAt } from "./domains";
import { FlowNetwork, SINK, SOURCE } from "./flow";

/** More than a task can send, so that a cut never runs between a task and its host. */
const AMPLE = 2;

/** An edge of the network, and the task or host that it stands for. */
type Link<Item> = readonly [edge: number, item: Item];

/** One node between all the tasks and all the hosts of a rack, in place of an edge for each pair. */
interface RackHub<Data> {
  readonly node: number;
  readonly tasks: Link<number>[];
  readonly hosts: Link<Host<Data>>[];
}

/** Flow runs from the source through a task, then a host, to the sink. */
class TaskNetwork<Data> {
  readonly flow = new FlowNetwork();
  readonly #hostNodes = new Map<Host<Data>, number>();
  readonly #taskNodes: number[] = [];
  readonly #local: { task: number; host: Host<Data>; to: number; edge: number }[] = [];
  readonly #hubs = new Map<Domain<Data>, RackHub<Data>>();

  constructor(
    private readonly tasks: readonly (readonly Host<Data>[])[],
    slots: ReadonlyMap<Host<Data>, number>,
  ) {
    const { flow } = this;
    for (const [host, count] of slots) {
      const node = flow.addNode();
      this.#hostNodes.set(host, node);
      flow.addEdge(node, SINK, Math.min(count, tasks.length));
    }
    tasks.forEach((replicas, task) => {
      const node = flow.addNode();
      this.#taskNodes.push(node);
      flow.addEdge(SOURCE, node, 1);
      for (const host of replicas) {
        const to = this.#hostNodes.get(host);
        if (to !== undefined)
          this.#local.push({ task, host, to, edge: flow.addEdge(node, to, AMPLE) });
      }
    });
  }

  /** Closes the edges that no best node-local plan uses. */
  keepLocality(sides: Int8Array): void {
    for (const { task, to, edge } of this.#local) {
      if (sides[this.#taskNodes[task]!] !== sides[to]) this.flow.close(edge);
    }
  }

  /** Joins the tasks that some best plan leaves out to the hosts on which some leaves a slot. */
  addRackEdges(sides: Int8Array, rackDepth: number): void {
    const { flow, tasks } = this;
    const newHub = () => ({ node: flow.addNode(), tasks: [], hosts: [] });
    for (const [host, node] of this.#hostNodes) {
      if (sides[node] !== -1) continue;
      const hub = remembered(this.#hubs, domainAt(host, rackDepth), newHub);
      hub.hosts.push([flow.addEdge(hub.node, node, tasks.length), host]);
    }
    this.#taskNodes.forEach((node, task) => {
      if (sides[node] !== 1) return;
      for (const host of tasks[task]!) {
        const hub = this.#hubs.get(domainAt(host, rackDepth));
        hub?.tasks.push([flow.addEdge(node, hub.node, 1), task]);
      }
    });
  }

  hostsByTask(): (Host<Data> | undefined)[] {
    const { flow } = this;
    const matched = new Array<Host<Data> | undefined>(this.tasks.length).fill(undefined);
    for (const { task, host, edge } of this.#local) if (flow.flowOn(edge) > 0) matched[task] = host;
    const carried = <Item>(links: Link<Item>[]) =>
      links.flatMap(([edge, item]) => new Array<Item>(flow.flowOn(edge)).fill(item));
    for (const hub of this.#hubs.values()) {
      const hosts = carried(hub.hosts);
      for (const task of carried(hub.tasks)) matched[task] = hosts.pop();
    }
    return matched;
  }
}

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
  const network = new TaskNetwork(tasks, slots);
  const sides = network.flow.maximize();
  network.keepLocality(sides);
  network.addRackEdges(sides, rackDepth);
  network.flow.maximize();
  return network.hostsByTask();
}
