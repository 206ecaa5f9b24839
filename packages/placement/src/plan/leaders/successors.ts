import { mayLead } from "../model/block";
import { NONE } from "../model/cluster";
import { PairCounts } from "../model/pair-counts";
import type { Leaders } from "./leaders";

/**
 * Puts second, in each of `orders`, a host that succeeds its leader in few other sets: Kafka hands a
 * stopped leader's partition to the next replica listed. A set that is not changed anyway is
 * reordered only with `mayReorder`, and only to break up a pile.
 */
export function spreadSuccessors(
  { assignment, counts }: Leaders,
  orders: (readonly number[])[],
  mayReorder: boolean,
): void {
  const { cluster, blocks } = assignment;
  const succeeds = new PairCounts(counts.length, counts.length, orders.length);
  for (const order of orders) if (order.length > 1) succeeds.add(order[0]!, order[1]!, 1);
  for (let isSettled = false; !isSettled; ) {
    isSettled = true;
    for (let set = 0; set < blocks.length; set++) {
      const block = blocks[set]!;
      for (let at = 2; at < orders[set]!.length && block.leader !== NONE; at++) {
        const order = orders[set]!;
        const leader = order[0]!;
        const second = order[1]!;
        const other = order[at]!;
        const rival = succeeds.get(leader, other);
        const most = order !== block.was ? rival + 1 : mayReorder ? 2 * rival + 3 : Infinity;
        if (succeeds.get(leader, second) <= most || !mayLead(cluster, block, other)) continue;
        succeeds.add(leader, second, -1);
        succeeds.add(leader, other, 1);
        orders[set] = order.with(1, other).with(at, second);
        isSettled = false;
      }
    }
  }
}
