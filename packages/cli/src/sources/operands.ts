import { existsSync, statSync } from "node:fs";
import { hostsOption } from "../arguments";
import type { Context } from "../context";
import { namesLiveCluster } from "./options";

export function namesFile(context: Context, word: string): boolean {
  const path = context.path(word);
  return word === "-" || (existsSync(path) && !statSync(path).isDirectory());
}

/**
 * In `LISTING --fail /r1 /r2`, all but the first name arrive as operands. This tells them from the
 * listings; `given` is the flag's own value. A mistyped listing is taken for such a name, and then
 * is an error because it matches no host.
 */
export function splitOperands(
  context: Context,
  operands: readonly string[],
  given: readonly string[] | undefined,
  values: Readonly<Record<string, unknown>> = {},
): { files: readonly string[]; names?: string[] } {
  if (!given) return { files: operands };
  const isListing = (operand: string) => namesFile(context, operand);
  const isLive = namesLiveCluster(values);
  const files =
    isLive || operands.some(isListing) ? operands.filter(isListing) : operands.slice(0, 1);
  const others = operands.filter((operand) => !files.includes(operand));
  return { files, names: hostsOption([...given, ...others]) };
}
