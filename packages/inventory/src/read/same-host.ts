// Many files list a host once for each spelling. These passes join such rows where the file shows
// that they belong together. They change what is counted, never where a spelling resolves to.
import { groupBy } from "topo-internal";
import { type Draft, hasName } from "../hosts/record";
import type { Roster } from "./roster";

/** Joins `dn1` and `dn1.example` when they are in the same rack and no other row matches. */
function joinShortNames(roster: Roster): void {
  const isShort = (host: Draft) => !host.name.includes(".");
  if (!roster.samples.some(isShort) || roster.samples.every(isShort)) return;
  const { index } = roster;
  for (const [short, b] of index.shortNames()) {
    const a = index.get(short);
    if (!a || !b || a === b || a.location !== b.location || a.port !== b.port) continue;
    if (roster.isAbsorbed(b)) continue;
    if (a.addresses.length > 0 && b.addresses.length > 0) continue;
    if (a.line <= b.line) roster.merge(a, b);
    else roster.merge(b, a);
  }
}

type Pair = [name: Draft, address: Draft];

const isLoneName = (host: Draft) => host.addresses.length === 0;
const isLoneAddress = (host: Draft) => !hasName(host) && host.aliases.length === 0;

/** Each name with the address next to it: the one after it, or else the one before. */
function pairsOf(hosts: readonly Draft[], nameFirst: boolean): Pair[] {
  const pairs: Pair[] = [];
  for (let at = 0; at < hosts.length; at++) {
    const next = isLoneName(hosts[at]!) ? hosts[nameFirst ? at + 1 : at - 1] : undefined;
    if (next && isLoneAddress(next)) pairs.push([hosts[at]!, next]);
  }
  return pairs;
}

const standsTogether = (pair: Pair) => pair[0].location === pair[1].location;

/** Rows are paired on a guess only when the pairs make up this share of the file. */
const isPattern = (pairs: number, hosts: readonly Draft[]) =>
  pairs >= 2 && 2 * pairs >= 0.75 * hosts.length;

/** Joins a file in which each name is next to its address. */
function joinAlternatingRows(roster: Roster): boolean {
  const { hosts } = roster;
  const startsWithName = isLoneName(hosts[0]!);
  const first = pairsOf(hosts, startsWithName).filter(standsTogether);
  const second = pairsOf(hosts, !startsWithName).filter(standsTogether);
  const pairs = second.length > first.length ? second : first;
  if (!isPattern(pairs.length, hosts)) return false;
  for (const pair of pairs) roster.pair(pair[0], pair[1]);
  return true;
}

/** How many of the names could each be one of the addresses, going by their racks. */
function possiblePairs(names: readonly Draft[], addresses: readonly Draft[]): number {
  const racks = groupBy(addresses, ({ location }) => location);
  return names.filter(({ location }) => racks.get(location)?.pop()).length;
}

/** Joins a file that lists its hosts by name and again by address, or reports that it cannot. */
function joinBlocks(roster: Roster): boolean {
  const { hosts, findings } = roster;
  const [names, addresses] = [hosts.filter(isLoneName), hosts.filter(isLoneAddress)];
  const blocks = hosts.filter((host, at) => at === 0 || hasName(host) !== hasName(hosts[at - 1]!));
  const isInBlocks = hosts.length >= 1.5 * blocks.length;
  const pairs = isInBlocks ? possiblePairs(names, addresses) : 0;
  if (!isPattern(pairs, hosts)) return false;
  const [name, address] = [names[0]!, addresses[0]!];
  const line = Math.max(name.line, address.line);
  const fix =
    'Give each host one row: "address name /location", with - for a host that has no address.';
  // Two lists may each be sorted in their own way, so only a rack's one name and one address are a
  // sure pair. A wrong pair would have an operator stop the wrong machine.
  const byRack = new Map(addresses.map((host) => [host.location, host]));
  const isSure = names.length === pairs && addresses.length === pairs && byRack.size === pairs;
  if (!isSure) {
    const message = `The file seems to list its hosts twice, by name and by address, but does not say which of the ${names.length} names has which of the ${addresses.length} addresses. The tree holds each host under only one of the two.`;
    findings.add("unpaired-rows", line, message, fix);
    return true;
  }
  const message = `Each rack has one name and one address, which count as one host: ${name.name} is ${byRack.get(name.location)!.name}.`;
  findings.add("paired-rows", line, message, fix);
  for (const own of names) roster.pair(own, byRack.get(own.location)!);
  return true;
}

/** Ambari and Cloudera write each host's name and then its address. */
export function joinGeneratedRows(roster: Roster): void {
  const { hosts } = roster;
  const pairs = pairsOf(hosts, true);
  const together = pairs.filter(standsTogether).length;
  // In a file that is all pairs, one that disagrees is a host of which only one row was edited.
  const isAllPairs = 2 * pairs.length === hosts.length && 2 * together >= pairs.length;
  if (isAllPairs || isPattern(together, hosts) || !joinBlocks(roster)) {
    for (const pair of pairs) {
      if (standsTogether(pair)) roster.pair(pair[0], pair[1]);
      else if (isAllPairs) roster.conflict(pair[1], pair[0]);
    }
  }
  joinShortNames(roster);
}

export function joinHandKeptRows(roster: Roster): void {
  if (!roster.samples.some(isLoneName)) return;
  joinShortNames(roster);
  if (roster.statesPairs || !roster.samples.some(isLoneAddress)) return;
  if (!joinAlternatingRows(roster)) joinBlocks(roster);
}

/**
 * In a file of pairs, adjacent rows in different racks may be one host with only one row updated.
 */
export function splitPairs(hosts: readonly Draft[]): Pair[] {
  const apart = pairsOf(hosts, true)
    .concat(pairsOf(hosts, false))
    .filter((pair) => !standsTogether(pair));
  const lone = hosts.filter((host) => isLoneName(host) || isLoneAddress(host));
  return lone.length === 2 * apart.length && lone.length < hosts.length ? apart : [];
}
