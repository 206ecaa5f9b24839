import { NONE } from "../model/fleet";
import type { FlowState } from "./flow-state";
import { isAnyOpen } from "./units";

/** The units of one host that are tried before the next host has its turn. */
const TURN = 16;

/**
 * Breadth-first search from the nodes with too many units. Returns whether it reached one with too
 * few.
 */
export function explore(flow: FlowState): boolean {
  const { hub, hosts, steps, excess, lists, units } = flow;
  let next = flow.sources();
  steps.fill(NONE);
  for (const node of next) steps[node] = 0;
  const pools = flow.poolsByPrice(hosts.filter((host) => steps[host] === NONE));
  const shortages = flow.nodes.filter((node) => excess[node]! < 0).length;
  const cursor = lists.starts.slice();
  let found = 0;

  function visit(node: number, from: number): void {
    steps[node] = steps[from]! + 1;
    next.push(node);
    if (excess[node]! < 0) found++;
    if (node !== hub) pools.get(flow.price[node]!)!.delete(node);
  }

  /** False when the host has nothing more to reach. */
  function takeTurn(from: number): boolean {
    const targets = flow.targetsOf(from, pools);
    const end = lists.starts[from + 1]!;
    const last = Math.min(end, cursor[from]! + TURN);
    while (cursor[from]! < last && isAnyOpen(targets)) {
      const to = flow.findMove(from, cursor, last, targets, units.tiers - 1);
      if (to !== NONE) visit(to, from);
    }
    return cursor[from]! < end && isAnyOpen(targets);
  }

  while (next.length > 0 && found < shortages) {
    const layer = next;
    next = [];
    for (const from of layer) {
      if (from === hub) {
        for (const to of hosts) if (steps[to] === NONE && flow.followsHub(to)) visit(to, hub);
      } else if (steps[hub] === NONE && flow.leadsToHub(from)) visit(hub, from);
    }
    // In turns, since a few units of every host reach more than all the units of one.
    let busy = layer.filter((node) => node !== hub);
    while (busy.length > 0 && found < shortages) busy = busy.filter(takeTurn);
  }
  return found > 0;
}
