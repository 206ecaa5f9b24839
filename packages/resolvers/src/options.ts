import { TopoError } from "@topo/core";

/** The longest delay that Node's timers take; a longer one fires at once. */
const MAX_VALUE = 2 ** 31 - 1;

/** Refuses a size or a duration that would stall a look-up or switch a bound off. */
export function checkPositive(options: Readonly<Record<string, number>>): void {
  for (const [name, value] of Object.entries(options)) {
    if (Number.isInteger(value) && value >= 1 && value <= MAX_VALUE) continue;
    throw new TopoError(
      "invalid-option",
      `${name} must be a whole number from 1 to ${MAX_VALUE}, not ${value}.`,
    );
  }
}
