// The output of `kubectl get nodes -o json`. A location is the values of some labels.

import { someOf } from "topo-internal";
import { REGION_LABEL, ROOK_LABELS, ZONE_LABEL } from "../../syntax/kubernetes-labels";
import { isObject, type JsonObject, parseJson } from "../json-document";
import { joinLevels } from "../row-text";
import type { Reader, Rows } from "../rows";

const OLD_LABELS = new Map([
  [REGION_LABEL, "failure-domain.beta.kubernetes.io/region"],
  [ZONE_LABEL, "failure-domain.beta.kubernetes.io/zone"],
]);
const EXPORT = "Export it with: kubectl get nodes -o json";

const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
const listOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.map(objectOf) : []);
const textOf = (value: unknown) => (typeof value === "string" ? value : "");

function nodeOf(item: JsonObject, line: number) {
  const [metadata, status] = [objectOf(item.metadata), objectOf(item.status)];
  const labels = objectOf(metadata.labels);
  const label = (key: string) => textOf(labels[key]) || textOf(labels[OLD_LABELS.get(key) ?? key]);
  const ofType = (pattern: RegExp) =>
    listOf(status.addresses)
      .filter(({ type }) => pattern.test(textOf(type)))
      .map(({ address }) => textOf(address));
  const ready = listOf(status.conditions).find(({ type }) => type === "Ready")?.status ?? "True";
  return {
    name: textOf(metadata.name),
    line,
    labels,
    label,
    addresses: ofType(/IP$/).filter(Boolean),
    aliases: [label("kubernetes.io/hostname"), ...ofType(/^Hostname$|DNS$/)].filter(Boolean),
    inService: ready === "True" && objectOf(item.spec).unschedulable !== true,
  };
}

type Node = ReturnType<typeof nodeOf>;

/** Kubernetes has no standard label for a rack, so Rook's or any `…/rack` is taken. */
function usualLevels(nodes: readonly Node[], rows: Rows): string[] {
  const keys = new Set(nodes.flatMap(({ labels }) => Object.keys(labels)));
  const racks = [...keys].filter((key) => /(?:^|\/)rack$/.test(key));
  const choose = "Name the labels, widest first, with --levels.";
  if (racks.length > 1) {
    throw rows.findings.unreadable(undefined, `The rack may be any of ${someOf(racks)}. ${choose}`);
  }
  const wider = [REGION_LABEL, ZONE_LABEL, ...ROOK_LABELS.slice(0, -1)];
  const levels = [...wider, ...racks].filter((key) => nodes.some((node) => node.label(key)));
  if (levels.length > 0 || nodes.length === 0) return levels;
  throw rows.findings.unreadable(undefined, `No node has a zone or rack label. ${choose}`);
}

/** Nodes behind one gateway share an address, and clones a host name. Those identify none. */
function unsharedOf(nodes: readonly Node[]): (spelling: string) => boolean {
  const owners = new Map<string, string | null>();
  for (const { name, addresses, aliases } of nodes) {
    for (const text of [name, ...addresses, ...aliases]) {
      owners.set(text, owners.has(text) && owners.get(text) !== name ? null : name);
    }
  }
  return (spelling) => owners.get(spelling) !== null;
}

function nodesOf(text: string, rows: Rows): Node[] {
  if (!text.trimStart().startsWith("{")) {
    throw rows.findings.unreadable(undefined, `A node list must be JSON. ${EXPORT}`);
  }
  const { document, lines } = parseJson(text, "items", rows.findings);
  const top = objectOf(document);
  const items = top.kind === "Node" ? [top] : listOf(top.items);
  const isList = Array.isArray(top.items) && /^(?:Node)?List$/.test(textOf(top.kind) || "List");
  if (top.kind !== "Node" && (!isList || items.some(({ kind = "Node" }) => kind !== "Node"))) {
    throw rows.findings.unreadable(undefined, `This is not a list of nodes. ${EXPORT}`);
  }
  const wanted = Object.entries(rows.options.where ?? {});
  return items
    .map((item, index) => nodeOf(item, lines[index] ?? 1))
    .filter((node) =>
      wanted.every(([key, values]) => {
        const value = node.label(key);
        return (value !== "" || Object.hasOwn(node.labels, key)) && values.includes(value);
      }),
    );
}

export const read: Reader = (text, rows) => {
  const nodes = nodesOf(text, rows);
  const levels = rows.options.levels ?? usualLevels(nodes, rows);
  const isUnshared = unsharedOf(nodes);
  for (const { name, line, label, addresses, aliases, inService } of nodes) {
    const missing = levels.filter((key) => label(key) === "");
    if (missing.length > 0) {
      rows.unracked(name, line, `Give it the label ${missing.join(" and ")}.`);
      continue;
    }
    rows.host({
      name,
      location: joinLevels(levels.map(label)),
      addresses: addresses.filter(isUnshared),
      aliases: aliases.filter(isUnshared),
      line,
      ...(!inService && { inService }),
    });
  }
};
