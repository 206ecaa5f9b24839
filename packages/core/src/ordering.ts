import type { DomainNode } from "./domain-node";
import type { HostNode } from "./host-node";
import type { Random, SortOptions } from "./types";

/** Up to this length an insertion sort beats dealing the hosts into tiers. */
const SHORT_LIST = 12;
/** Scratch space of the insertion sort, which runs for every read of a block. */
const sortedTiers = new Uint8Array(SHORT_LIST);

/**
 * Ranks hosts as their distance from a reader does: 0 for the reader itself, then rising.
 * `domain` is the deepest inner node on the reader's path.
 */
function tierOf<Data>(host: HostNode<Data>, domain: DomainNode<Data>, reader: unknown): number {
  if (host === reader) return 0;
  let ancestor = host.parent;
  while (ancestor.depth > domain.depth) ancestor = ancestor.parent!;
  return 1 + ancestor.stepsToMeet(domain);
}

/** Puts a host at a random place from `first` to `last`, whose old holder goes to `last`. */
function shuffleIn<Item>(items: Item[], item: Item, first: number, last: number, random: Random) {
  const place = first === last ? last : first + Math.floor(random() * (last - first + 1));
  items[last] = items[place]!;
  items[place] = item;
}

function dealIntoTiers<Data>(
  hosts: HostNode<Data>[],
  domain: DomainNode<Data>,
  reader: HostNode<Data> | undefined,
  random: Random,
  compareTies: SortOptions<Data>["compareTies"],
): HostNode<Data>[] {
  const tiers = Array.from({ length: domain.depth + 2 }, (): HostNode<Data>[] => []);
  for (const host of hosts) {
    const tier = tiers[tierOf(host, domain, reader)]!;
    shuffleIn(tier, host, 0, tier.length, random);
  }
  return tiers.flatMap((tier) => (compareTies ? tier.sort(compareTies) : tier));
}

/** Sorts nearest first, with ties shuffled. It may reuse the array. */
export function sortNearestFirst<Data>(
  hosts: HostNode<Data>[],
  domain: DomainNode<Data>,
  reader: HostNode<Data> | undefined,
  random: Random,
  compareTies: SortOptions<Data>["compareTies"],
): HostNode<Data>[] {
  if (compareTies || hosts.length > SHORT_LIST)
    return dealIntoTiers(hosts, domain, reader, random, compareTies);
  for (let next = 0; next < hosts.length; next++) {
    const host = hosts[next]!;
    const tier = tierOf(host, domain, reader);
    let last = next;
    for (; last > 0 && sortedTiers[last - 1]! > tier; last--) {
      hosts[last] = hosts[last - 1]!;
      sortedTiers[last] = sortedTiers[last - 1]!;
    }
    sortedTiers[last] = tier;
    let first = last;
    while (first > 0 && sortedTiers[first - 1] === tier) first--;
    shuffleIn(hosts, host, first, last, random);
  }
  return hosts;
}
