import { setTimeout as sleep } from "node:timers/promises";

/** In milliseconds. An executor takes one, so that it can run in simulated time. */
export interface Clock {
  now(): number;
  sleep(milliseconds: number): Promise<unknown>;
}

export const REAL_CLOCK: Clock = { now: () => performance.now(), sleep };
