import { isTopoError } from "@topo/core";
import type { Findings } from "../hosts/findings";
import { expandHostlist } from "../syntax/hostlist";
import { excerpt } from "../syntax/text";

/**
 * The hosts of a row whose name is a range, such as `dn[01-04]`. An address or an alias in that row
 * must be a range of as many, such as `192.0.2.[11-14]`. A row that is wrong is reported, and has none.
 */
export function* expandRow(
  range: string,
  addressRanges: readonly string[],
  aliasRanges: readonly string[],
  line: number,
  findings: Findings,
) {
  let lists: string[][];
  try {
    lists = [range, ...addressRanges, ...aliasRanges].map((text) => expandHostlist(text));
  } catch (error) {
    if (!isTopoError(error)) throw error;
    return findings.malformed(line, error.message, "Write a range like dn[01-16].");
  }
  const [names = [], ...others] = lists;
  if (others.some((list) => list.length !== names.length)) {
    const message = `${excerpt(range)} stands for ${names.length} hosts, but the row's address or alias does not.`;
    return findings.malformed(line, message, "Give each host a row, or write both as ranges.");
  }
  for (const [index, name] of names.entries()) {
    const own = others.map((list) => list[index]!);
    yield { name, addresses: own.splice(0, addressRanges.length), aliases: own };
  }
}
