import { type Block, READABLE } from "../listing/block";

/** Too few replicas or parts can be read. A Kafka partition with no leader has none. */
export function isMissing(block: Block): boolean {
  return block.countIn(READABLE) < block.needed;
}
