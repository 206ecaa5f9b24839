import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { TopoError } from "@topo/core";
import { lineCounter } from "@topo/inventory";

interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Property extends Place {
  readonly name: string;
  /** Absent for an empty `<value>`, which Hadoop takes as no setting at all. */
  readonly value: string | undefined;
  readonly final: boolean;
}

export interface Include extends Place {
  readonly href: string;
  readonly fallback: readonly (Property | Include)[] | undefined;
}

/** The properties and includes of one Hadoop XML file, in order. Entities are never expanded. */
export function parseConfiguration(xml: string, file: string): (Property | Include)[] {
  const lineAt = lineCounter(xml);

  function itemsOf(element: XmlElement): (Property | Include)[] {
    const { name, attributes, start } = element;
    const place = { file, line: lineAt(start) };
    if (localName(name) === "property") return propertyOf(element, place);
    if (localName(name) !== "include") return childrenOf(element).flatMap(itemsOf);
    if (attributes.href === undefined) return [];
    const fallback = childrenOf(element).find((child) => localName(child.name) === "fallback");
    return [{ ...place, href: attributes.href, fallback: fallback && itemsOf(fallback) }];
  }

  try {
    return itemsOf(parseXml(xml, { includeOffsets: true }).root!);
  } catch (cause) {
    throw xmlError(cause, file);
  }
}

function propertyOf(element: XmlElement, place: Place): Property[] {
  // Attributes are Hadoop's short form; an element overrides them.
  let { name, value, final } = element.attributes;
  for (const child of childrenOf(element)) {
    const { text } = child;
    const tag = localName(child.name);
    if (tag === "name" && text) name = text.trim();
    if (tag === "value" && text) value = text;
    if (tag === "final") final = text;
  }
  return name === undefined ? [] : [{ ...place, name, value, final: final === "true" }];
}

function childrenOf(element: XmlElement): XmlElement[] {
  return element.children.filter((child) => child instanceof XmlElement);
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function xmlError(cause: unknown, file: string): unknown {
  // The parser and the walk both recurse, so absurd nesting ends as a stack overflow.
  if (cause instanceof RangeError) {
    return new TopoError("invalid-xml", "Its elements are nested too deeply.", { file, cause });
  }
  if (!(cause instanceof XmlError)) return cause;
  const fault = cause.message.replace(/ \(line \d+, column \d+\)\n.*$/s, "");
  const next = fault.startsWith("Named entity")
    ? "Entities are never expanded; write the text out."
    : "Correct the XML.";
  return new TopoError("invalid-xml", `${fault}. ${next}`, { file, line: cause.line, cause });
}
