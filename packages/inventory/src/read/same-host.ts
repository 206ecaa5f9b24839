// Many files list a host once for each spelling. These passes join such rows where the file shows
// that they belong together. They change what is counted, never where a spelling resolves to.
import { type Draft, hasName } from "../hosts/record";
import type { Roster } from "./roster";

/** Joins `dn1` and `dn1.example` when they stand together and no other row fits. */
function joinShortNames(roster: Roster): void {
  const isShort = (host: Draft) => !host.name.includes(".");
  if (!roster.hosts.some(isShort) || roster.hosts.every(isShort)) return;
  const { byKey, byShortName } = roster.index;
  for (const short of byShortName.keys()) {
    const [a, b] = [byKey.get(short), byShortName.get(short)];
    if (!a || !b || a === b || a.location !== b.location || a.port !== b.port) continue;
    if (roster.isAbsorbed(b)) continue;
    if (a.addresses.length > 0 && b.addresses.length > 0) continue;
    if (a.line <= b.line) roster.merge(a, b);
    else roster.merge(b, a);
  }
}

type Pair = [Draft, Draft];

const isLoneName = (host: Draft) => host.addresses.length === 0;
const isLoneAddress = (host: Draft) => !hasName(host) && host.aliases.length === 0;

function pairsOf(hosts: readonly Draft[], nameFirst: boolean): Pair[] {
  const [isFirst, isSecond] = nameFirst ? [isLoneName, isLoneAddress] : [isLoneAddress, isLoneName];
  const pairs: Pair[] = [];
  for (let at = 1; at < hosts.length; at++) {
    if (isFirst(hosts[at - 1]!) && isSecond(hosts[at]!)) pairs.push([hosts[at - 1]!, hosts[at]!]);
  }
  return pairs;
}

const standsTogether = ([a, b]: Pair) => a.location === b.location;

/** Ambari and Cloudera write each host's name and then its address. */
export function joinGeneratedRows(roster: Roster): void {
  const { hosts } = roster;
  const pairs = pairsOf(hosts, true);
  const together = pairs.filter(standsTogether).length;
  // In a file that is all pairs, one that disagrees is a host of which only one row was edited.
  const isAllPairs = 2 * pairs.length === hosts.length && 2 * together >= pairs.length;
  for (const pair of pairs) {
    if (standsTogether(pair)) roster.merge(...pair);
    else if (isAllPairs) roster.conflict(pair[1], pair[0]);
  }
  joinShortNames(roster);
}

/** In a hand-kept file, neighbours are a pair only if that is the pattern of most of the file. */
function joinAlternatingRows(roster: Roster): void {
  const { hosts } = roster;
  const startsWithName = isLoneName(hosts[0]!);
  const first = pairsOf(hosts, startsWithName).filter(standsTogether);
  const second = pairsOf(hosts, !startsWithName).filter(standsTogether);
  const pairs = second.length > first.length ? second : first;
  if (pairs.length < 2 || 2 * pairs.length < 0.75 * hosts.length) return;
  for (const pair of pairs) roster.merge(...pair);
}

/** In a file of pairs, neighbours that stand apart may be a host of which one row was edited. */
export function splitPairs(hosts: readonly Draft[]): Pair[] {
  const apart = pairsOf(hosts, true)
    .concat(pairsOf(hosts, false))
    .filter((pair) => !standsTogether(pair));
  const lone = hosts.filter((host) => isLoneName(host) || isLoneAddress(host));
  return lone.length === 2 * apart.length && lone.length < hosts.length ? apart : [];
}

export function joinHandKeptRows(roster: Roster): void {
  if (!roster.hosts.some(isLoneName)) return;
  joinShortNames(roster);
  if (roster.hosts.some(isLoneAddress)) joinAlternatingRows(roster);
}
