import type { Cluster } from "../cluster/cluster";
import type { Place } from "../cluster/member";
import { type Block, READABLE } from "../listing/block";
import type { ListingPosition } from "./loss";

function isAt(place: Place, host: Place): boolean {
  let at: Place | undefined = host;
  while (at && at.depth > place.depth) at = at.parent;
  return at === place;
}

/** Adds a block to the loss of every host and domain whose failure alone would take it. */
export function addExposure(
  cluster: Cluster,
  block: Block,
  readable: number,
  position: ListingPosition,
): void {
  const { members, parents } = cluster;
  const walk = cluster.newWalk();
  const fatal = readable - block.needed + 1;
  // One host holds one replica at most, but may hold several parts.
  const hostMayBeFatal = fatal === 1 || block.striped;
  for (let index = 0; index < block.count; index++) {
    if ((block.states[index]! & READABLE) === 0) continue;
    const host = block.hosts[index]!;
    let place: Place | undefined = hostMayBeFatal ? members[host]!.place : parents[host];
    for (; place; place = place.parent) {
      place.visits = place.lastWalk === walk ? place.visits + 1 : 1;
      place.lastWalk = walk;
      if (place.visits !== fatal) continue;
      const hasSpares = block.striped && block.count > readable;
      if (!hasSpares || !survives(cluster, block, place)) place.loss.add(block, position);
    }
  }
}

/** A part that is held twice may have its twin elsewhere, so visits alone do not decide. */
function survives({ members }: Cluster, block: Block, place: Place): boolean {
  return block.countOn(READABLE, (host) => !isAt(place, members[host]!.place)) >= block.needed;
}
