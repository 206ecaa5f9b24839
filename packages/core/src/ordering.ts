import type { DomainNode } from "./domain-node";
import type { HostNode } from "./host-node";
import type { Random, SortOptions } from "./types";

/** Where a reader stands: the deepest inner node on its path, and its host if it is one. */
export interface Standpoint<Data> {
  readonly domain: DomainNode<Data>;
  readonly host?: HostNode<Data>;
}

/** Up to this length an insertion sort beats the engine's, which calls back for each comparison. */
const SHORT_LIST = 12;

// All hosts stand at one depth, so the more of the reader's path a host shares, the nearer it is.
function nearness<Data>(reader: Standpoint<Data>, host: HostNode<Data>): number {
  return host === reader.host ? host.parent.depth + 1 : reader.domain.sharedDepth(host.parent);
}

function shuffle<Item>(items: Item[], random: Random): void {
  for (let last = items.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    const item = items[other]!;
    items[other] = items[last]!;
    items[last] = item;
  }
}

/** Sorts in place, nearest first. Both sorts are stable, so a shuffle beforehand mixes the ties. */
export function sortNearestFirst<Data>(
  reader: Standpoint<Data>,
  hosts: HostNode<Data>[],
  random: Random,
  compareTies: SortOptions<Data>["compareTies"],
): HostNode<Data>[] {
  shuffle(hosts, random);
  if (compareTies || hosts.length > SHORT_LIST) {
    return hosts.sort(
      (a, b) => nearness(reader, b) - nearness(reader, a) || (compareTies?.(a, b) ?? 0),
    );
  }
  for (let next = 1; next < hosts.length; next++) {
    const host = hosts[next]!;
    const rank = nearness(reader, host);
    let place = next;
    for (; place > 0 && nearness(reader, hosts[place - 1]!) < rank; place--) {
      hosts[place] = hosts[place - 1]!;
    }
    hosts[place] = host;
  }
  return hosts;
}
