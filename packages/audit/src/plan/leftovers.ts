import type { BlockName } from "../report";
import type { Leftover } from "./plan";

/** Counts the blocks that a repair leaves with a fault, by reason. */
export class Leftovers<Code extends string> {
  readonly #reasons: Readonly<Record<Code, string>>;
  readonly #found = new Map<Code, Leftover & { blocks: number }>();

  constructor(reasons: Readonly<Record<Code, string>>) {
    this.#reasons = reasons;
  }

  /** `example` is called only for the first block of each reason. */
  add(code: Code, example: () => BlockName, blocks = 1): void {
    const known = this.#found.get(code);
    if (known) known.blocks += blocks;
    else this.#found.set(code, { code, message: this.#reasons[code], blocks, example: example() });
  }

  list(): Leftover[] {
    return [...this.#found.values()];
  }
}
