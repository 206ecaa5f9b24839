import type { Command } from "./command";

export interface Entry {
  readonly summary: string;
  /** Loaded on use, so that a command starts without the code of the others. */
  load(): Promise<{ command: Command }>;
}

export const commands = new Map<string, Entry>([
  ["print", { summary: "Show the tree", load: () => import("./commands/print") }],
  [
    "resolve",
    { summary: "Give the location of each host", load: () => import("./commands/resolve") },
  ],
  [
    "distance",
    { summary: "Count the hops between two hosts", load: () => import("./commands/distance") },
  ],
  [
    "nearest",
    {
      summary: "Order hosts by their distance from a reader",
      load: () => import("./commands/nearest"),
    },
  ],
  [
    "check",
    {
      summary: "Find what is wrong with a table before it is deployed",
      load: () => import("./commands/check"),
    },
  ],
  [
    "script",
    {
      summary: "Write a topology script and dfs.hosts file for a NameNode",
      load: () => import("./commands/script"),
    },
  ],
  [
    "nameservice",
    {
      summary: "Expand a service name to all its servers",
      load: () => import("./commands/nameservice"),
    },
  ],
  [
    "place",
    { summary: "Choose hosts for the replicas of blocks", load: () => import("./commands/place") },
  ],
  [
    "simulate",
    {
      summary: "Compare placement policies on a workload",
      load: () => import("./commands/simulate"),
    },
  ],
  [
    "audit",
    {
      summary: "Show what a failure would cost a real cluster",
      load: () => import("./commands/audit"),
    },
  ],
  [
    "repair",
    {
      summary: "Plan the fewest replica moves that restore the policy",
      load: () => import("./commands/repair"),
    },
  ],
  [
    "restart",
    { summary: "Plan a rolling restart in safe batches", load: () => import("./commands/restart") },
  ],
  ["diff", { summary: "Compare the hosts of two sources", load: () => import("./commands/diff") }],
  [
    "convert",
    {
      summary: "Write the hosts in another system's format",
      load: () => import("./commands/convert"),
    },
  ],
]);
