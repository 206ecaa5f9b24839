import { sum } from "topo-internal";
import type { Host } from "../../../model/host";
import type { DrainedBlocks } from "./drained-blocks";
import type { DecommissionStage, HdfsOptions } from "./plan";
import { trackedHosts } from "./settings";

/**
 * Cuts the hosts into stages. Those of later stages are still in service, so they get their share of
 * each earlier stage's copies, which must then be copied once more.
 */
export function stagesOf(
  blocks: DrainedBlocks,
  staying: readonly Host[],
  options: HdfsOptions,
): DecommissionStage[] {
  const { batchMoves = Infinity, batchSize = Infinity, throttle } = options;
  const { batchHosts = trackedHosts(options) } = options;
  const { received, sent } = blocks.nameNode;
  const work = [...blocks.work];
  const busiest = staying.reduce(
    (most, { id }) => Math.max(most, received[id]!.bytes, sent[id]!),
    0,
  );
  // The share of all copying that goes through the busiest of the hosts that stay.
  const busiestShare = busiest / (sum(work.map(([, { bytes }]) => bytes)) || 1);
  const stages: DecommissionStage[] = [];
  const gained = { replicas: 0, bytes: 0 };
  for (let next = 0; next < work.length; ) {
    const hosts: string[] = [];
    let [replicas, bytes, mostSent] = [0, 0, 0];
    for (; next < work.length && hosts.length < batchHosts; next++) {
      const [host, load] = work[next]!;
      const withHost = {
        replicas: replicas + load.replicas + Math.round(gained.replicas),
        bytes: bytes + load.bytes + Math.round(gained.bytes),
      };
      if (hosts.length > 0 && (withHost.replicas > batchMoves || withHost.bytes > batchSize)) break;
      ({ replicas, bytes } = withHost);
      mostSent = Math.max(mostSent, sent[host.id]!);
      hosts.push(host.name);
    }
    const seconds = throttle && Math.ceil(Math.max(mostSent, bytes * busiestShare) / throttle);
    stages.push({ hosts, replicas, bytes, seconds });
    const inService = staying.length + work.length - next;
    gained.replicas += replicas / inService;
    gained.bytes += bytes / inService;
  }
  return stages;
}
