import type { Command } from "./command";

export interface Entry {
  readonly summary: string;
  /** Loaded on use, so that a command starts without the code of the others. */
  load(): Promise<{ command: Command }>;
}

const entry = (summary: string, load: Entry["load"]): Entry => ({ summary, load });

export const commands = new Map(
  Object.entries({
    print: entry("Show the tree of racks and hosts", () => import("./commands/print")),
    resolve: entry("Give the rack of each host", () => import("./commands/resolve")),
    distance: entry(
      "Count the network hops between two hosts",
      () => import("./commands/distance"),
    ),
    nearest: entry(
      "Order hosts by their distance from a reader",
      () => import("./commands/nearest"),
    ),
    script: entry(
      "Write a topology script and dfs.hosts file for a NameNode",
      () => import("./commands/script"),
    ),
    check: entry(
      "Find what is wrong with a table before it is deployed",
      () => import("./commands/check"),
    ),
    diff: entry("Compare the hosts and racks of two sources", () => import("./commands/diff")),
    convert: entry(
      "Write the hosts in another system's format",
      () => import("./commands/convert"),
    ),
    audit: entry(
      "Show what a failure would cost an HDFS or Kafka cluster",
      () => import("./commands/audit"),
    ),
    repair: entry(
      "Plan the fewest replica moves that restore the placement policy",
      () => import("./commands/repair"),
    ),
    plan: entry(
      "Plan a change: add or drain hosts, rebalance, or change replication",
      () => import("./commands/plan"),
    ),
    restart: entry("Plan a rolling restart in safe batches", () => import("./commands/restart")),
    place: entry("Choose hosts for the replicas of blocks", () => import("./commands/place")),
    simulate: entry(
      "Compare placement policies on a workload",
      () => import("./commands/simulate"),
    ),
    nameservice: entry(
      "List all the servers behind a service name",
      () => import("./commands/nameservice"),
    ),
  }),
);
