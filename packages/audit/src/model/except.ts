import type { Scope } from "./report";

/** `*` stands for any text. In a topic's name so does `.*`, which is how Kafka's tools spell it. */
export function matches(pattern: string, name: string): boolean {
  const [first, ...rest] = pattern.split(name[0] === "/" ? "*" : /\.?\*/);
  const last = rest.pop();
  if (last === undefined) return name === first;
  let at = first!.length;
  for (const piece of rest) {
    at = name.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return name.startsWith(first!) && name.slice(at).endsWith(last);
}

/** The topics and paths that an answer leaves out. A path stands for all that is below it. */
export class Exceptions {
  /** Sorted and tidied, so that two audits' can be compared. */
  readonly patterns: readonly string[];
  readonly unmatched: Set<string>;
  blocks = 0;
  files = 0;

  constructor(patterns: readonly string[] = []) {
    this.unmatched = new Set(patterns.map((text) => text.trim().replace(/(?<=.)\/+$/, "")).sort());
    this.unmatched.delete("");
    this.patterns = [...this.unmatched];
  }

  takes(name: string): boolean {
    const fitting = this.patterns.filter(
      (pattern) => matches(pattern, name) || (name[0] === "/" && matches(`${pattern}/*`, name)),
    );
    for (const pattern of fitting) this.unmatched.delete(pattern);
    return fitting.length > 0;
  }
}

export const caveatOf = ({ caveat }: Scope) => (caveat ? ` (${caveat})` : "");

/** What an answer holds for, to stand between a noun and its verb: `under /, except /tmp,`. */
export function coverage(
  { description }: Scope,
  {
    except = [],
    ignoreSingleReplica,
  }: { except?: readonly string[]; ignoreSingleReplica?: boolean },
): string {
  const leftOut = [except.join(", "), ignoreSingleReplica && "those with one replica"].filter(
    Boolean,
  );
  return leftOut.length > 0 ? `${description}, except ${leftOut.join(" and ")},` : description;
}
