// Cloudera Manager's topology.map: `<topology><node name="…" rack="…"/></topology>`.
import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import type { Findings } from "../../hosts/findings";
import { LIMITS, overLimit } from "../../hosts/limits";
import { lineCounter } from "../../syntax/text";
import type { Reader } from "../rows";
import { joinGeneratedRows } from "../same-host";

function parseRoot(text: string, findings: Findings): XmlElement | null {
  const { file } = findings;
  // The parser holds every element at once, so they are counted first.
  for (let at = text.indexOf("<"), tags = 0; at >= 0; at = text.indexOf("<", at + 1)) {
    if (++tags > LIMITS.rows) throw overLimit(LIMITS.rows, "tags", { file });
  }
  try {
    return parseXml(text, { includeOffsets: true }).root;
  } catch (error) {
    if (error instanceof RangeError) throw overLimit(LIMITS.nesting, "levels of nesting", { file });
    if (!(error instanceof XmlError)) throw error;
    const cause = error.message.split(" (line ")[0]!.slice(0, 200);
    throw findings.unreadable(error.line, `This is not well-formed XML: ${cause}. Correct it.`);
  }
}

export const read: Reader = (whole, rows) => {
  // XML allows nothing before its declaration, but a pasted file often starts with an empty line.
  const text = whole.trimStart();
  const lineAt = lineCounter(whole);
  const root = parseRoot(text, rows.findings);
  if (root?.name !== "topology") {
    throw rows.findings.unreadable(
      undefined,
      "This XML has no <topology> element. For Hadoop's core-site.xml, name its folder with --conf.",
    );
  }
  for (const node of root.children) {
    if (!(node instanceof XmlElement)) continue;
    const line = lineAt(node.start + whole.length - text.length);
    const { name = "", rack = "" } = node.attributes;
    if (node.name === "node" && !node.children.some((child) => child instanceof XmlElement)) {
      rows.entry(name.trim(), rack.trim(), line);
    } else {
      const fix = 'Write <node name="host" rack="/location"/>.';
      rows.findings.malformed(line, "This element is not a plain <node>.", fix);
    }
  }
  joinGeneratedRows(rows.roster);
};
