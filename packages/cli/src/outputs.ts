import { realpathSync } from "node:fs";
import { usageError } from "./arguments";
import type { Context } from "./context";
import { fileSize, replaceFile } from "./files";

type Files = readonly (string | undefined)[];

/** False for `-`, which is standard input or output, and for a flag that was not given. */
export function isFile(file: string | undefined): file is string {
  return file !== undefined && file !== "-";
}

function realPath(context: Context, file: string): string {
  const path = context.path(file);
  return fileSize(context, file) === undefined ? path : realpathSync(path);
}

export function isSameFile(context: Context, a: string | undefined, b: string | undefined) {
  return isFile(a) && isFile(b) && realPath(context, a) === realPath(context, b);
}

/** Refuses to write over a file that the same run reads or writes, under whatever name. */
export function refuseOverlap(context: Context, inputs: Files, outputs: Files): void {
  const real = (file: string) => realPath(context, file);
  const taken = new Set(inputs.filter(isFile).map(real));
  for (const file of outputs.filter(isFile)) {
    const path = real(file);
    if (taken.has(path)) {
      throw usageError(`${file} is already an input or output. Write to another file.`);
    }
    taken.add(path);
  }
}

/** With no file, or `-`, the text goes to standard output. A file is replaced in one step. */
export async function writeOutput(
  context: Context,
  file: string | undefined,
  text: Iterable<string>,
  options?: { mode?: number },
): Promise<void> {
  if (isFile(file)) return replaceFile(context, file, text, options);
  for (const piece of typeof text === "string" ? [text] : text) await context.write(piece);
}
