import { type Buckets, bucketed, indexes } from "../buckets";
import { GOLDEN_RATIO, mix } from "../hash";
import { replicasOf, type Workload } from "./workload";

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

/** The distinct replica sets of a workload, each as one block that has it, by their lowest host. */
export function distinctReplicaSets(workload: Workload): Buckets {
  const all = indexes(workload.blocks);
  const lowest = all.map((block) =>
    Math.min(workload.hosts.length, ...replicasOf(workload, block)),
  );
  const { items: blocks, starts } = bucketed(all, lowest, workload.hosts.length);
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
  return { items: blocks.subarray(0, kept), starts };
}
