import type { Command } from "./command";

const SUMMARIES = {
  print: "Show the tree of racks and hosts",
  resolve: "Give the rack of each host",
  distance: "Count the network hops between two hosts",
  nearest: "Order hosts by their distance from a reader",
  script: "Write a topology script and dfs.hosts file for a NameNode",
  check: "Find what is wrong with a table before it is deployed",
  diff: "Compare the hosts and racks of two sources",
  convert: "Write the hosts in another system's format",
  audit: "Show what a failure would cost an HDFS or Kafka cluster",
  repair: "Plan the fewest replica moves that restore the placement policy",
  plan: "Plan a change: add or drain hosts, rebalance, or change replication",
  apply: "Carry out a plan, and check that it holds",
  restart: "Plan a rolling restart in safe batches",
  place: "Choose hosts for the replicas of blocks",
  simulate: "Compare placement policies on a workload",
  nameservice: "List all the servers behind a service name",
};

export const commands = new Map(
  Object.entries(SUMMARIES).map(([name, summary]) => {
    // Loaded on use, so that a command starts without the code of the others.
    const load = (): Promise<{ command: Command }> => import(`./commands/${name}.ts`);
    return [name, { summary, load }];
  }),
);
