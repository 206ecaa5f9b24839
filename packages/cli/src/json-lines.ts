import { withFlags } from "./flags";

/** Findings and warnings are for people too, so they name flags. */
function respelled(item: unknown): unknown {
  const { message, fix } = Object(item);
  if (typeof message !== "string") return item;
  return { ...Object(item), message: withFlags(message), fix: fix && withFlags(fix) };
}

/** JSON as lines. A list of millions of moves or blocks is more than one string can hold. */
export function* jsonLines(value: unknown, lead = "", end = ""): Generator<string> {
  const isList = Array.isArray(value);
  const entries =
    typeof value === "object" && value !== null ? Object.entries(respelled(value)!) : [];
  const items = entries.filter(([, item]) => item !== undefined);
  if (items.length === 0) {
    yield `${lead}${JSON.stringify(value)}${end}`;
    return;
  }
  const indent = lead.slice(0, lead.length - lead.trimStart().length);
  yield lead + (isList ? "[" : "{");
  for (const [index, [key, item]] of items.entries()) {
    const comma = index < items.length - 1 ? "," : "";
    if (isList) yield `${indent}  ${JSON.stringify(respelled(item))}${comma}`;
    else yield* jsonLines(item, `${indent}  ${JSON.stringify(key)}: `, comma);
  }
  yield indent + (isList ? "]" : "}") + end;
}
