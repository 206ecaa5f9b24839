import { GOLDEN_RATIO, mix } from "../hash";
import { NO_HOST, type Workload } from "./workload";

/** The distinct replica sets of a workload, each as one block that has it, by their lowest host. */
export interface ReplicaSets {
  readonly blocks: Int32Array;
  /** Host `h` is the lowest of the sets from `starts[h]` up to `starts[h + 1]`. */
  readonly starts: Int32Array;
}

function blocksByLowestHost({ hosts, placements, replicas, blocks }: Workload): ReplicaSets {
  function lowestHost(block: number): number {
    let lowest = hosts.length;
    for (let at = block * replicas; at < (block + 1) * replicas; at++) {
      if (placements[at] !== NO_HOST) lowest = Math.min(lowest, placements[at]!);
    }
    return lowest;
  }
  const starts = new Int32Array(hosts.length + 1);
  for (let block = 0; block < blocks; block++) starts[lowestHost(block)]!++;
  for (let host = 0; host < hosts.length; host++) starts[host + 1]! += starts[host]!;
  const sorted = new Int32Array(blocks);
  for (let block = 0; block < blocks; block++) sorted[--starts[lowestHost(block)]!] = block;
  return { blocks: sorted, starts };
}

/** 53 bits that do not depend on the order of the replicas. */
function fingerprint({ placements, replicas }: Workload, block: number): number {
  let high = 0;
  let low = 0;
  for (let at = block * replicas; at < (block + 1) * replicas; at++) {
    const word = mix(placements[at]! + GOLDEN_RATIO);
    high = (high + word) | 0;
    low = (low + mix(word)) | 0;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

export function distinctReplicaSets(workload: Workload): ReplicaSets {
  const { blocks, starts } = blocksByLowestHost(workload);
  let kept = 0;
  for (let host = 0; host < workload.hosts.length; host++) {
    const seen = new Set<number>();
    const start = starts[host]!;
    starts[host] = kept;
    for (let at = start; at < starts[host + 1]!; at++) {
      const known = seen.size;
      if (seen.add(fingerprint(workload, blocks[at]!)).size > known) blocks[kept++] = blocks[at]!;
    }
  }
  starts[workload.hosts.length] = kept;
  return { blocks: blocks.subarray(0, kept), starts };
}
