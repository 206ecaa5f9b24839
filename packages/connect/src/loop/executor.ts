import type { Problem } from "@topo/audit";

/** In milliseconds. */
export interface Timing {
  readonly now: number;
  /** Since the run last made headway. */
  readonly idle: number;
  /** How long this poll's `look` took. */
  readonly lookTook: number;
}

export interface Decision<Memory, Action> {
  /** For the next poll. It is kept whether or not the actions succeed. */
  readonly memory: Memory;
  /** Done in order, up to the first that fails. Only a later look shows what they achieved. */
  readonly actions?: readonly Action[];
  /** What keeps the run from going on or ending. */
  readonly problems?: readonly Problem[];
  /** There is headway, so the limit on waiting starts again. */
  readonly hasAdvanced?: boolean;
  /** Nothing is left to do. The run ends when two polls in a row say so, with no problem. */
  readonly isDone?: boolean;
  /** Work is under way and worth watching, so a lasting problem does not end the run yet. */
  readonly isBusy?: boolean;
  /** Milliseconds until the next poll. Default: as long as this one took, from 1 to 5 seconds. */
  readonly pause?: number;
}

/** One kind of change to a cluster. A `TopoError` from `look` or `act` is a problem of that poll. */
export interface Executor<Seen, Memory, Action> {
  /** Reads, and changes nothing. */
  look(memory: Memory): Promise<Seen>;
  /** A pure function: no I/O, no clock, and no change to its arguments. */
  decide(seen: Seen, memory: Memory, timing: Timing): Decision<Memory, Action>;
  act(action: Action): Promise<unknown> | undefined;
  /** While this is true, a signal does not end the run. The limit on waiting still does. */
  mustFinish?(memory: Memory): boolean;
}
