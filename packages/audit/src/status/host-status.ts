/** What the NameNode knows of one DataNode. */
export type { DataNodeStatus as HostStatus } from "@topo/inventory";
