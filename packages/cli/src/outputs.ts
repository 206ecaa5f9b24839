import { existsSync, realpathSync, statSync } from "node:fs";
import { usageError } from "./arguments";
import type { Context } from "./context";

type Files = readonly (string | undefined)[];

/** Refuses to write over a file that the same run reads or writes, under whatever name. */
export function refuseOverlap(context: Context, inputs: Files, outputs: Files): void {
  const isFile = (file: string | undefined): file is string => file !== undefined && file !== "-";
  const real = (file: string) => {
    const path = context.path(file);
    return existsSync(path) && statSync(path).isFile() ? realpathSync(path) : path;
  };
  const taken = new Set(inputs.filter(isFile).map(real));
  for (const file of outputs.filter(isFile)) {
    if (taken.has(real(file))) {
      throw usageError(`${file} is already an input or output. Write to another file.`);
    }
    taken.add(real(file));
  }
}
