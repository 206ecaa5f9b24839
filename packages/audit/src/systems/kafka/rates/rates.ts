/** How fast producers write. A partition with no row, of its own or of its topic, is unknown. */
export interface WriteRates {
  /** A row with no partition is for the whole topic. */
  readonly rates: readonly { topic: string; partition?: number; bytesPerSecond: number }[];
  /** When they were measured, in words: `the 10 s from 09:30:00 UTC`. */
  readonly period?: string;
}
