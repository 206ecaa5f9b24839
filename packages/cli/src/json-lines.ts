import { withFlags } from "./flags";

/** Findings and warnings are for people too, so they name flags. */
function respelled(item: unknown): unknown {
  const { message, fix } = Object(item);
  if (typeof message !== "string") return item;
  return { ...Object(item), message: withFlags(message), fix: fix && withFlags(fix) };
}

/** JSON as lines. A list of millions of moves or blocks is more than one string can hold. */
export function* jsonLines(value: unknown, lead = "", end = ""): Generator<string> {
  const indent = lead.slice(0, lead.length - lead.trimStart().length);
  const comma = (index: number, { length }: readonly unknown[]) => (index < length - 1 ? "," : "");
  if (Array.isArray(value) && value.length > 0) {
    yield `${lead}[`;
    for (const [index, item] of value.entries()) {
      yield `${indent}  ${JSON.stringify(respelled(item))}${comma(index, value)}`;
    }
    yield `${indent}]${end}`;
    return;
  }
  const entries = typeof value === "object" && value ? Object.entries(respelled(value)!) : [];
  const fields = entries.filter(([, item]) => item !== undefined);
  if (fields.length === 0) {
    yield `${lead}${JSON.stringify(value)}${end}`;
    return;
  }
  yield `${lead}{`;
  for (const [index, [key, item]] of fields.entries()) {
    yield* jsonLines(item, `${indent}  ${JSON.stringify(key)}: `, comma(index, fields));
  }
  yield `${indent}}${end}`;
}
