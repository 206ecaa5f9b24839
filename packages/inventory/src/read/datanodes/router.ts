// A Router's report merges those of several NameNodes, and puts the name service before each
// location: `/ns0/rack1` and `/ns1/rack1` are one rack. Nothing else in the text marks it as a Router's.
import { isUnknownRack, locationSegments } from "@topo/core";
import { groupBy } from "topo-internal";
import { type DataNodeStatus, isRetired } from "./status";

const USUAL_NAME_SERVICE = /^(?:ns|name-?service|subcluster)[-_]?\d*$/i;

/** The first level of the location, if another follows it. */
function firstLevel({ location, nameService }: DataNodeStatus): string | undefined {
  const [first, second] = locationSegments(location ?? "");
  return second === undefined || nameService !== undefined ? undefined : first;
}

/** True when the first levels are named like name services, or one DataNode appears under two. */
export function looksFederated(nodes: readonly DataNodeStatus[]): boolean {
  const located = nodes.filter(({ location }) => location !== undefined);
  if (located.every((node) => USUAL_NAME_SERVICE.test(firstLevel(node) ?? ""))) return true;
  return [...groupBy(located, ({ address }) => address).values()].some(
    (twins) => new Set(twins.map(firstLevel).filter(Boolean)).size > 1,
  );
}

/** A DataNode that one name service doubts is in doubt, and so is a rack that they disagree on. */
function merged<Node extends DataNodeStatus>(twins: Node[]): Node {
  const stated =
    twins.find(({ state }) => state === "dead") ??
    twins.find(({ state }) => state === "decommissioned");
  const worst = stated ?? twins.find(({ state }) => state !== "live") ?? twins[0]!;
  // It has left only when every name service has let it go.
  const isHeld =
    worst.state === "decommissioned" && twins.some(({ state }) => state !== worst.state);
  const exit = twins.every(isRetired) ? {} : { excluded: true, decommissioning: true };
  const [rack, other] = new Set(
    twins.map((node) => node.location).filter((at) => !isUnknownRack(at)),
  );
  return {
    ...worst,
    ...(twins.some(({ excluded }) => excluded) && exit),
    state: isHeld ? "leaving" : worst.state,
    location: other === undefined ? (rack ?? worst.location) : undefined,
  };
}

/**
 * The DataNodes of a Router's report, each once, with the name service taken off its location.
 * If `names` are given, only those are taken off, so a NameNode's report passes unchanged.
 */
export function withoutNameServices<Node extends DataNodeStatus>(
  nodes: readonly Node[],
  names?: readonly string[],
): Node[] {
  const stripped = nodes.map((node): Node => {
    const nameService = firstLevel(node);
    if (nameService === undefined || names?.includes(nameService) === false) return node;
    const location = `/${locationSegments(node.location!).slice(1).join("/")}`;
    return { ...node, nameService, location };
  });
  return [...groupBy(stripped, ({ address }) => address).values()].map(merged);
}
