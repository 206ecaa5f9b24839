import { groupBy } from "topo-internal";
import { NONE } from "../model/fleet";
import type { FlowState } from "./flow-state";
import type { HostPool } from "./host-pool";
import { isAnyOpen, type Targets } from "./units";

/**
 * A tier that is only a preference is given up after this many tries for each unit that is to be
 * sent.
 */
const PATIENCE = 50;

/** Moves as many units as it can along the paths that `explore` found, using one tier's moves. */
export class BlockingFlow {
  readonly #pools: Map<number, Map<number, HostPool>>;
  readonly #targets: Targets[] = [];
  readonly #cursor: Int32Array;
  readonly #afterHub: number[];
  #isHubOpen = true;
  #tries: number;

  constructor(
    private readonly flow: FlowState,
    private readonly tier: number,
  ) {
    const { hosts, steps, hub, units } = flow;
    const layers = groupBy(hosts, (host) => steps[host]!);
    this.#pools = new Map([...layers].map(([step, layer]) => [step, flow.poolsByPrice(layer)]));
    for (const host of hosts) {
      this.#targets[host] = flow.targetsOf(host, this.#pools.get(steps[host]! + 1));
    }
    this.#cursor = flow.lists.starts.slice();
    this.#afterHub = layers.get(steps[hub]! + 1) ?? [];
    this.#tries = tier < units.softTiers ? PATIENCE * flow.totalExcess() : Infinity;
  }

  /** Each source sends one unit in turn, so that they share the preferred targets. */
  send(): void {
    const { excess } = this.flow;
    for (let sources = this.flow.sources(); sources.length > 0; ) {
      sources = sources.filter((source) => this.#passOn(source) && --excess[source]! > 0);
    }
  }

  #absorb(node: number): boolean {
    const { excess } = this.flow;
    if (excess[node]! >= 0) return this.#passOn(node);
    excess[node]!++;
    return true;
  }

  #passOn(from: number): boolean {
    const { flow } = this;
    const { hub, steps, lists, units } = flow;
    if (from === hub) return this.#passThroughHub();
    const isBeforeHub = this.#isHubOpen && steps[hub] === steps[from]! + 1;
    if (isBeforeHub && flow.leadsToHub(from) && this.#absorb(hub)) {
      flow.aim[from]!++;
      return true;
    }
    const targets = this.#targets[from]!;
    const cursor = this.#cursor;
    const end = lists.starts[from + 1]!;
    while (cursor[from]! < end && isAnyOpen(targets) && this.#tries > 0) {
      const first = cursor[from]!;
      const to = flow.findMove(
        from,
        cursor,
        Math.min(end, first + this.#tries),
        targets,
        this.tier,
      );
      this.#tries -= cursor[from]! - first + Number(to !== NONE);
      if (to === NONE) break;
      const unit = lists.items[cursor[from]!]!;
      // Moving first lets the later steps of the path see this one, should they share a set.
      units.move(unit, to);
      if (this.#absorb(to)) return true;
      units.move(unit, from);
      this.#pools.get(steps[to]!)!.get(flow.price[to]!)!.delete(to);
    }
    return false;
  }

  #passThroughHub(): boolean {
    const waiting = this.#afterHub;
    for (; waiting.length > 0; waiting.pop()) {
      const to = waiting.at(-1)!;
      if (!this.flow.followsHub(to) || !this.#absorb(to)) continue;
      this.flow.aim[to]!--;
      return true;
    }
    this.#isHubOpen = false;
    return false;
  }
}
