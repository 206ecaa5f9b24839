import { TopoError } from "@topo/core";
import { someOf } from "topo-internal";
import { excerpt } from "../syntax/text";
import type { Rows } from "./rows";

/**
 * The test for one column or label of `where`. A value that no row has is refused: it is most likely
 * mistyped, and would leave hosts out without a word.
 */
export function whereFilter(
  key: string,
  values: readonly string[],
  present: readonly (string | undefined)[],
  { options }: Rows,
): (value: string | undefined) => boolean {
  const known = [...new Set(present)].filter((value) => value !== undefined);
  const wanted = values.map((value) => value.toLowerCase());
  const stray = values.find(
    (value) => !known.some((own) => own.toLowerCase() === value.toLowerCase()),
  );
  if (stray !== undefined) {
    const choices = known.length > 0 ? ` It has ${someOf(known.map(excerpt), 10)}.` : "";
    const message = `\`where\` asks for ${key}=${stray}, which is nowhere in the file.${choices}`;
    throw new TopoError("invalid-option", message, { file: options.file });
  }
  return (value) => value !== undefined && wanted.includes(value.toLowerCase());
}
