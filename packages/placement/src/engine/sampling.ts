import type { Domain, Host } from "@topo/core";
import { domainAt, isInsideAny } from "../domains";
import { draw } from "../random";
import type { BlockDraft } from "./draft";
import { drawPassing } from "./pool";

/** Draws from the tree itself, which need no index and nearly always do. */
const BLIND_DRAWS = 12;
/** A scope this small is cheaper to test whole than to index the tree for. */
const SMALL_SCOPE = 16;
/** Hadoop's defaults: hosts less than five points apart count as equally full. */
const USAGE_TOLERANCE = 0.05;
const EMPTIER_PREFERENCE = 0.6;

type Domains<Data> = readonly Domain<Data>[];

function drawExactly<Data>(draft: BlockDraft<Data>, scope: Domain<Data>, avoid: Domains<Data>) {
  const { cluster, hosts, rules } = draft;
  const isOpen = (host: Host<Data>) => !isInsideAny(host, avoid) && draft.admits(host);
  if (scope.members.length <= SMALL_SCOPE)
    return drawPassing(scope.members, isOpen, cluster.random);
  if (draft.isOutOfUpgradeDomains) return undefined;
  const used = new Set(hosts.map((host) => domainAt(host, rules.depth)));
  const closed = [
    ...avoid,
    ...[...used].filter((domain) => !draft.hasRoomIn(domain)),
    ...(rules.nodeGroups ? hosts.map((host) => host.parent) : []),
    ...(draft.excluded?.domains ?? []),
  ];
  return draft.pool.draw(scope, closed, isOpen, cluster.random);
}

/** Each admitted host is as likely as any other, whichever way it is found. */
function drawHost<Data>(draft: BlockDraft<Data>, scope: Domain<Data>, avoid: Domains<Data>) {
  const { members } = scope;
  for (let draws = Math.min(BLIND_DRAWS, 2 * members.length); draws > 0; draws--) {
    const host = draw(members, draft.cluster.random);
    if (!isInsideAny(host, avoid) && draft.admits(host)) return host;
  }
  return drawExactly(draft, scope, avoid);
}

/** One draw or, when hosts' usage is known, Hadoop's AvailableSpace contest between two. */
export function pickHost<Data>(
  draft: BlockDraft<Data>,
  scope: Domain<Data>,
  avoid: Domains<Data>,
): Host<Data> | undefined {
  const first = drawHost(draft, scope, avoid);
  const { usage, emptierPreference = EMPTIER_PREFERENCE } = draft.cluster.options;
  if (usage === undefined || first === undefined) return first;
  const second = drawHost(draft, scope, avoid) ?? first;
  const gap = usage(first) - usage(second);
  if (!(Math.abs(gap) >= USAGE_TOLERANCE)) return first;
  const [emptier, fuller] = gap < 0 ? [first, second] : [second, first];
  return draft.cluster.random() < emptierPreference ? emptier : fuller;
}
