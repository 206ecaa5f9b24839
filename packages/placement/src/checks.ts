import { TopoError } from "@topo/core";

/** Twice Hadoop's `dfs.replication.max`. Work on one block grows with the square of its replicas. */
export const MAX_REPLICAS = 1024;

export function checkWhole(name: string, value: number, min: number, max = Infinity): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
  throw new TopoError("invalid-option", `${name} must be a whole number ${range}; got ${value}.`);
}

export function checkAmount(name: string, value: number): void {
  if (Number.isFinite(value) && value >= 0) return;
  throw new TopoError("invalid-option", `${name} must be a number of 0 or more; got ${value}.`);
}

export function checkFraction(name: string, value: number): void {
  if (value >= 0 && value <= 1) return;
  throw new TopoError("invalid-option", `${name} must be from 0 to 1; got ${value}.`);
}
