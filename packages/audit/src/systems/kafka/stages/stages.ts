import { countLeading, groupBy } from "topo-internal";
import { arrivalsOf, departuresOf, type Transfer, writesSent } from "./transfer";

export interface StageLimits {
  /** The most new replicas in a stage. */
  readonly moves: number;
  /** The most that a stage copies, in the unit of `size`. */
  readonly size: number;
  /** The most partitions in a stage that copies nothing. */
  readonly freeSteps: number;
  /** The share by which a broker that both gains and loses replicas may be overfull for a while. */
  readonly headroom: number;
  /** The most of a broker's throttle that new writes may take up, unless one partition needs more. */
  readonly writes?: number;
  /** The most new replicas in the first of several stages, which is a trial. */
  readonly trial?: number;
}

/** How many of a broker's waiting steps are compared, to find one with an idle sender. */
const LOOKAHEAD = 24;

export interface Queued extends Transfer {
  readonly arrivals: readonly number[];
  readonly departures: readonly number[];
  /** The next part of the same partition's change. */
  readonly next?: Queued;
}

function queue(parts: readonly Transfer[], at: number): Queued {
  const step = parts[at]!;
  const next = at + 1 < parts.length ? queue(parts, at + 1) : undefined;
  // Field by field, as a spread is slow for the steps of a large plan.
  const { subject, size, rate, sender, before, after } = step;
  const arrivals = arrivalsOf(step);
  const departures = departuresOf(step);
  return { subject, size, rate, sender, before, after, arrivals, departures, next };
}

export function shift(loads: Float64Array, brokers: readonly number[], amount: number): void {
  for (let at = 0; at < brokers.length; at++) loads[brokers[at]!]! += amount;
}

function* inBatches<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/**
 * Orders changes, each of one or more steps, into stages. Those that only drop replicas come first, since they make room, and
 * those that only change the leader come last.
 */
export function planStages(
  changes: readonly (readonly Transfer[])[],
  loads: readonly number[],
  limits: StageLimits,
): Queued[][] {
  const steps = changes.map((parts) => queue(parts, 0));
  const free = steps.filter(({ arrivals }) => arrivals.length === 0);
  const drops = free.filter(({ departures }) => departures.length > 0);
  const reorders = free.filter(({ departures }) => departures.length === 0);
  const copying = new CopyStages(steps, loads, limits);
  for (const queued of drops) copying.release(queued);
  copying.enqueue(steps.sort((a, b) => a.size - b.size));
  return [
    ...inBatches(drops, limits.freeSteps),
    ...copying.stages(),
    ...inBatches(reorders, limits.freeSteps),
  ];
}

/** Kafka deletes an old replica only once the new one is whole, so a stage needs room for both. */
class CopyStages {
  readonly #limits: StageLimits;
  readonly #loads: Float64Array;
  /** The larger of each broker's loads before and after the plan. */
  readonly #ceilings: Float64Array;
  /** With some headroom: without it, two full brokers could never swap replicas. */
  readonly #hardCeilings: Float64Array;
  readonly #steps: Queued[] = [];
  /** Places in `#steps`, by the broker that gains a replica; smallest first. Only a typed array closes a gap quickly. */
  readonly #queues = new Map<number, Int32Array>();
  #stage: Queued[] = [];
  #moves = 0;
  #size = 0;
  readonly #sent: Float64Array;
  /** The new writes that each broker sends and receives under its throttle. */
  readonly #writes: Record<"sent" | "received", Float64Array>;
  /** What is still to be copied, and this stage's part of it. */
  readonly #left = { moves: 0, size: 0 };
  #aim = { moves: 0, size: 0 };

  constructor(steps: readonly Queued[], loads: readonly number[], limits: StageLimits) {
    const after = Float64Array.from(loads);
    const largest = new Float64Array(loads.length);
    const apply = ({ size, arrivals, departures, next }: Queued) => {
      shift(after, departures, -size);
      shift(after, arrivals, size);
      this.#left.moves += arrivals.length;
      this.#left.size += arrivals.length * size;
      for (let at = 0; at < arrivals.length; at++)
        largest[arrivals[at]!] = Math.max(largest[arrivals[at]!]!, size);
      if (next) apply(next);
    };
    steps.forEach(apply);
    this.#limits = limits;
    this.#loads = Float64Array.from(loads);
    this.#sent = new Float64Array(loads.length);
    this.#writes = { sent: this.#sent.slice(), received: this.#sent.slice() };
    this.#ceilings = this.#loads.map((load, id) => Math.max(load, after[id]!));
    this.#hardCeilings = this.#ceilings.map(
      (ceiling, id) => ceiling + Math.max(largest[id]!, ceiling * limits.headroom),
    );
  }

  enqueue(steps: readonly Queued[]): void {
    for (const [receiver, own] of groupBy(steps, ({ arrivals }) => arrivals[0])) {
      if (receiver === undefined) continue;
      const waiting = this.#queues.get(receiver) ?? [];
      const places = new Int32Array(waiting.length + own.length);
      places.set(waiting);
      for (let at = 0; at < own.length; at++)
        places[waiting.length + at] = this.#steps.push(own[at]!) - 1;
      this.#queues.set(receiver, places);
    }
  }

  release({ size, departures }: Queued): void {
    shift(this.#loads, departures, -size);
  }

  *stages(): Generator<Queued[]> {
    const [limits, left] = [this.#limits, this.#left];
    for (let trial = limits.trial; this.#queues.size > 0; trial = undefined) {
      const count = Math.ceil(Math.max(left.moves / limits.moves, left.size / limits.size));
      const moves = Math.ceil(left.moves / count);
      const size = left.size / count;
      this.#aim =
        trial && count > 1
          ? { moves: Math.min(trial, Math.ceil(moves / 10)), size: 0 }
          : { moves, size };
      this.#stage = [];
      this.#moves = this.#size = 0;
      for (const each of [this.#sent, this.#writes.sent, this.#writes.received]) each.fill(0);
      this.#fill(this.#ceilings);
      if (this.#moves < this.#aim.moves / 2 && this.#size < limits.size / 2)
        this.#fill(this.#hardCeilings);
      if (this.#stage.length === 0) this.#force();
      for (const queued of this.#stage) this.release(queued);
      this.enqueue(this.#stage.filter(({ next }) => next).map(({ next }) => next!));
      left.moves -= this.#moves;
      left.size -= this.#size;
      yield this.#stage;
    }
  }

  /** Each broker gets a share of the stage by how much it still has to receive, so all end together. */
  #fill(ceilings: Float64Array): void {
    const { moves } = this.#aim;
    const open = [...this.#queues].map(([id, { length }]) => ({ id, length, turn: 0 }));
    open.sort((a, b) => b.length - a.length);
    while (open.length > 0 && this.#moves < moves) {
      const receiver = open.reduce((first, each) => (each.turn < first.turn ? each : first));
      const index = this.#choose(receiver.id, ceilings);
      if (index < 0) open.splice(open.indexOf(receiver), 1);
      else this.#take(receiver.id, index);
      receiver.turn += 1 / receiver.length;
    }
  }

  /**
   * Of a broker's next steps that fit, the one whose sender has least to do in this stage. Those are
   * its largest while the stage is short of its part of the bytes, and its smallest from then on.
   */
  #choose(receiver: number, ceilings: Float64Array): number {
    const queue = this.#queues.get(receiver);
    if (!queue) return -1;
    const steps = this.#steps;
    // The copies that the stage has yet to take will add to it, however small they are.
    const lacking =
      this.#aim.size - this.#size - (this.#aim.moves - this.#moves - 1) * steps[queue[0]!]!.size;
    // A step too large for any stage's part opens one.
    const opens = this.#moves === 0 && lacking > 0;
    const fitting = opens ? queue.length : countLeading(queue, (at) => steps[at]!.size <= lacking);
    const top = Math.max(0, fitting - 1);
    let best = -1;
    let least = Infinity;
    for (let at = top; at >= 0 && at > top - LOOKAHEAD && least > 0; at--) {
      const queued = steps[queue[at]!]!;
      const sent = this.#sent[queued.sender]!;
      if (sent >= least || !this.#hasRoom(queued) || this.#excess(queued, ceilings) > 0) continue;
      best = at;
      least = sent;
    }
    return best;
  }

  #hasRoom(queued: Queued): boolean {
    const { size, rate, sender, arrivals } = queued;
    const { length } = arrivals;
    const { writes = Infinity } = this.#limits;
    const isSwamped = (held: number, more: number) => held > 0 && held + more > writes;
    if (rate > 0 && isSwamped(this.#writes.sent[sender]!, writesSent(queued, length))) return false;
    if (rate > 0 && arrivals.some((id) => isSwamped(this.#writes.received[id]!, rate)))
      return false;
    // A single replica larger than the limit gets a stage to itself.
    if (this.#stage.length === 0) return true;
    return (
      this.#moves + length <= this.#limits.moves && this.#size + length * size <= this.#limits.size
    );
  }

  #excess({ size, arrivals }: Queued, ceilings: Float64Array): number {
    let most = 0;
    for (let at = 0; at < arrivals.length; at++)
      most = Math.max(most, this.#loads[arrivals[at]!]! + size - ceilings[arrivals[at]!]!);
    return most;
  }

  /** When nothing nearby fits, takes the step that overfills a broker least. */
  #force(): void {
    let best = { receiver: 0, index: 0, excess: Infinity };
    for (const [receiver, queue] of this.#queues) {
      for (const [index, place] of queue.entries()) {
        const excess = this.#excess(this.#steps[place]!, this.#hardCeilings);
        if (excess < best.excess) best = { receiver, index, excess };
      }
    }
    this.#take(best.receiver, best.index);
  }

  #take(receiver: number, index: number): void {
    const queue = this.#queues.get(receiver)!;
    const queued = this.#steps[queue[index]!]!;
    if (queue.length === 1) this.#queues.delete(receiver);
    else this.#queues.set(receiver, queue.copyWithin(index, index + 1).subarray(0, -1));
    const { size, sender, arrivals } = queued;
    shift(this.#loads, arrivals, size);
    shift(this.#writes.received, arrivals, queued.rate);
    this.#writes.sent[sender]! += writesSent(queued, arrivals.length);
    this.#stage.push(queued);
    this.#moves += arrivals.length;
    this.#size += arrivals.length * size;
    this.#sent[sender]! += arrivals.length * size;
  }
}
