import type { Random } from "@topo/core";
import { numberOption } from "./arguments";

export const seedOption = {
  seed: { value: "N", help: "Make the random choices repeatable" },
} as const;

/** The random source that `--seed` asks for, if it was given. */
export async function randomOption(values: { seed?: string }): Promise<Random | undefined> {
  const seed = numberOption("seed", values.seed, { min: Number.MIN_SAFE_INTEGER });
  return seed === undefined ? undefined : (await import("@topo/placement")).seededRandom(seed);
}
