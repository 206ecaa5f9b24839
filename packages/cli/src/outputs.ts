import { realpathSync } from "node:fs";
import { usageError } from "./arguments";
import type { Context } from "./context";
import { fileSize } from "./files";

type Files = readonly (string | undefined)[];

/** Refuses to write over a file that the same run reads or writes, under whatever name. */
export function refuseOverlap(context: Context, inputs: Files, outputs: Files): void {
  const isFile = (file: string | undefined): file is string => file !== undefined && file !== "-";
  const real = (file: string) => {
    const path = context.path(file);
    return fileSize(context, file) === undefined ? path : realpathSync(path);
  };
  const taken = new Set(inputs.filter(isFile).map(real));
  for (const file of outputs.filter(isFile)) {
    const path = real(file);
    if (taken.has(path)) {
      throw usageError(`${file} is already an input or output. Write to another file.`);
    }
    taken.add(path);
  }
}
