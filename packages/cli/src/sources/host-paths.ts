import { joinPath, parsePath } from "@topo/core";
import { hostKey } from "@topo/inventory";
import type { Context } from "../context";
import { openSource, type SourceValues } from "./source";

/**
 * The full path of each operand. A path stands for itself; a name goes to the source, and two
 * spellings of one host get one path. A guessed rack would give a wrong distance, so an unknown
 * host is an error unless a default is stated or it is the `client`, which may well be unlisted.
 */
export async function hostPaths(
  context: Context,
  values: SourceValues,
  operands: readonly string[],
  client?: string,
): Promise<string[]> {
  // Java prints an address as `/192.0.2.5:9866`, and its key has no slash.
  const names = [...new Set(operands.filter((operand) => !hostKey(operand).startsWith("/")))];
  const paths = new Map<string, string>();
  if (names.length > 0) {
    const source = await openSource(context, { ...values, onlyLooksUp: true });
    const hasDefault = (source.inventory?.default ?? values.default) !== undefined;
    const strict = names.filter((name) => !hasDefault && name !== client);
    const lenient = names.filter((name) => hasDefault || name === client);
    const answers = [
      ...(await source.resolve(strict, { strict: true })),
      ...(await source.resolve(lenient)),
    ];
    for (const { name, location } of answers) {
      paths.set(name, joinPath(location, source.inventory?.find(name)?.name ?? hostKey(name)));
    }
  }
  return operands.map((operand) => paths.get(operand) ?? parsePath(operand).path);
}
