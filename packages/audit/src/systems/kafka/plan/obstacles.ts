import { someOf } from "topo-internal";
import { type BlockName, Problems } from "../../../model/problem";
import type { Brokers } from "./brokers";
import { type Partition, type PartitionObstacle, REASONS } from "./partitions";

/** One problem for each reason why some of the partitions stay as they are. */
export function obstaclesOf(partitions: readonly Partition[], { byName }: Brokers) {
  const obstacles = new Problems<PartitionObstacle>();
  for (const each of partitions) {
    if (each.obstacle === undefined) continue;
    const example = () => exampleOf(each);
    const tally = obstacles.add(each.obstacle, example);
    tally.addFile(each.topic);
    for (const name of each.lagging) tally.addHost(byName.get(name)!.id, example);
  }
  const names = [...byName.keys()];
  return obstacles.list((code, { count, examples, files, hosts }) => ({
    message: REASONS[code](someOf(Array.from(hosts.keys(), (id) => names[id]!))),
    blocks: count,
    examples,
    files,
  }));
}

export const exampleOf = ({ topic, partition }: Partition): BlockName => ({
  file: topic,
  block: String(partition),
});
