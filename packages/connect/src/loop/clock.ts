import { setTimeout as sleep } from "node:timers/promises";

/** In milliseconds. An executor takes one, so that it can run in simulated time. */
export interface Clock {
  now(): number;
  /** The signal may end it early, which is no failure. */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<unknown>;
}

export const REAL_CLOCK: Clock = {
  now: () => performance.now(),
  sleep: (milliseconds, signal) => sleep(milliseconds, undefined, { signal }).catch(() => {}),
};
